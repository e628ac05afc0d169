/*
 * inquiry.h
 *	  The state of one call of relate: what is known, and what is still wanted.
 */
#ifndef DE9IM_INQUIRY_H
#define DE9IM_INQUIRY_H

#include "engine/star.h"
#include "matrix/relation.h"

#define VISITED_SLOTS 64

typedef struct Visit
{
	Vertex at;
	Matrix evidence;
} Visit;

typedef struct Inquiry
{
	Host *host;
	Prepared *shapes[2];
	BoundaryRule rule;
	const PatternSet *relation; /* NULL if the whole matrix is wanted */

	Matrix possible; /* the most that shapes of these dimensions allow */
	Matrix known;	 /* only grows */
	Matrix wanted;	 /* bits not known that could change the answer */

	/* Recent visits, since a busy vertex is met by many pairs of segments. */
	uint64_t slots_used;
	Visit visited[VISITED_SLOTS];
	Star star;
} Inquiry;

/* Evidence is written with one's own shape first, and turned for shape 1. */
static inline Matrix
seen_from(int shape, Matrix evidence)
{
	return shape == 0 ? evidence : matrix_transpose(evidence);
}

extern void inquiry_update_wanted(Inquiry *inquiry);

static inline void
inquiry_learn(Inquiry *inquiry, Matrix evidence)
{
	if (evidence & inquiry->wanted)
	{
		inquiry->known |= evidence & inquiry->possible;
		inquiry_update_wanted(inquiry);
	}
}

/* Returns all that can be seen at and around the site. */
extern Matrix inquiry_look(Inquiry *inquiry, const Site *site);

static inline void
inquiry_visit_vertex(Inquiry *inquiry, Vertex vertex)
{
	const Site site = site_of_vertex(vertex);

	inquiry_learn(inquiry, inquiry_look(inquiry, &site));
}

/* Learns from the places where segments meet; in meetings.c. */
extern void inquire_at_meetings(Inquiry *inquiry);

#endif /* DE9IM_INQUIRY_H */
