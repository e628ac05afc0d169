/*
 * relate_state.h
 *	  The state of one call of relate: what is known, and what is still wanted.
 */
#ifndef DE9IM_RELATE_STATE_H
#define DE9IM_RELATE_STATE_H

#include "relate/edge_star.h"
#include "matrix/relation.h"

#define VISITED_SLOTS 64

typedef struct VisitedNode
{
	Vertex at;
	Matrix evidence;
} VisitedNode;

typedef struct RelateState
{
	Host *host;
	Prepared *shapes[2];
	Box boxes[2];	   /* the shapes' own, or what a window leaves of them */
	int dimensions[2]; /* of the shapes before they were clipped */
	BoundaryRule rule;
	const PatternSet *relation; /* NULL if the whole matrix is wanted */

	Matrix possible; /* the most that shapes of these dimensions allow */
	Matrix known;	 /* only grows */
	Matrix wanted;	 /* bits not known that could change the answer */

	int64_t meetings_left; /* of segments, before the walk is given up */

	/* Recent visits, since a busy vertex is met by many pairs of segments. */
	uint64_t slots_used;
	VisitedNode visited[VISITED_SLOTS];
	EdgeStar star;
} RelateState;

/* Evidence has its own shape's regions as rows, so shape 1's is transposed. */
static inline Matrix
seen_from(int shape, Matrix evidence)
{
	return shape == 0 ? evidence : matrix_transpose(evidence);
}

extern void relate_state_update_wanted(RelateState *state);

static inline void
relate_state_learn(RelateState *state, Matrix evidence)
{
	if (evidence & state->wanted)
	{
		state->known |= evidence & state->possible;
		relate_state_update_wanted(state);
	}
}

/*
 * Returns the cells at and around the node.  of_pair is 0, or the cells of two
 * chains through it, which spares the labelling if no third chain is there.
 */
extern Matrix relate_state_look(RelateState *state, const ExactPoint *node,
								Matrix of_pair);

static inline void
relate_state_visit_vertex(RelateState *state, Vertex vertex)
{
	const ExactPoint node = exact_point_of_vertex(vertex);

	relate_state_learn(state, relate_state_look(state, &node, 0));
}

#endif /* DE9IM_RELATE_STATE_H */
