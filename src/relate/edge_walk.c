/*
 * edge_walk.c
 *	  Adds to the matrix what is seen where segments intersect: the job of
 *	  JTS's EdgeSegmentIntersector.
 *
 * Examining the whole edge star at a node, called a visit, is always right,
 * and costs a search of both shapes.  The rest of this file finds cheap proofs
 * that a visit would add nothing.  They hold unless a shape needs_union, and
 * docs/exactness.md gives them.
 */
#include "relate/edge_walk.h"

#include "relate/node_topology.h"
#include "prepared/distinct_segments.h"
#include "prepared/segment_intersector.h"

/* Past this many, a visit is quicker than showing that none is needed. */
#define MAX_THIRD_SEGMENTS 16

/*
 * With more meetings than this for each run, lines may be retracing
 * themselves.
 */
#define MEETINGS_PER_RUN 64
#define FREE_MEETINGS 256

/* A walk along one shape's segments, past the other's. */
typedef struct EdgeWalk
{
	RelateState *state;
	int walked; /* the shape's number */
	bool needs_union;
	bool may_be_equal; /* the boxes are */
	Box window; /* only a hole that strays from its shell meets outside it */
	Matrix at_crossing; /* the most that a plain crossing can show */

	/* The last shared vertex in a shared stretch, and the way it runs. */
	Segment own;
	Segment twin;
	int direction;
	Box skipped;
} EdgeWalk;

/* What a segment shows that both chains have, in this relative direction. */
static Matrix
shared_evidence(const Chain *own, const Chain *twin, int direction)
{
	const Region on_own = own->winding != 0 ? BOUNDARY : INTERIOR;
	const Region on_twin = twin->winding != 0 ? BOUNDARY : INTERIOR;
	Matrix evidence = MATRIX_OF(CELL_OF(on_own, on_twin), 1);

	for (int side = -1; side <= 1; side += 2)
		evidence |= MATRIX_OF(
			CELL_OF(own->winding == side ? INTERIOR : EXTERIOR,
					twin->winding * direction == side ? INTERIOR : EXTERIOR),
			2);
	return evidence;
}

/* Passes over a run that continues a shared stretch, in lock step. */
static bool
skip_shared_run(void *context, const Run *run)
{
	EdgeWalk *walk = context;
	const Prepared *shape = walk->state->shapes[walk->walked];
	const Chain *twin = walk->twin.chain;
	ptrdiff_t place;

	if (walk->own.chain != &shape->chains[run->chain])
		return false;
	place = (walk->twin.ends - twin->vertices) +
			walk->direction * (run->vertices - walk->own.ends);
	for (uint32_t i = 0; i <= run->segments; i++, place += walk->direction)
	{
		if (place < 0 || place > (ptrdiff_t) twin->segments ||
			!vertex_equal(run->vertices[i], twin->vertices[place]))
			return false;
	}
	walk->skipped =
		box_union(walk->skipped,
				  boxtree_item(&shape->tree, (uint32_t) (run - shape->runs)));
	return true;
}

/* 1 or -1 if the chains share both segments at their common start. */
static int
shared_direction(Segment a, Segment b)
{
	const Vertex a_before = *segment_previous(a);
	const Vertex b_before = *segment_previous(b);

	if (vertex_equal(a.ends[1], b.ends[1]) && vertex_equal(a_before, b_before))
		return 1;
	if (vertex_equal(a.ends[1], b_before) && vertex_equal(a_before, b.ends[1]))
		return -1;
	return 0;
}

static bool
starts_line(Segment segment, Vertex vertex)
{
	return segment.chain->winding == 0 && segment_is_first(segment) &&
		   vertex_equal(segment.ends[0], vertex);
}

/* A ring needs five segments to touch itself. */
static bool
is_one_short_ring(const Prepared *shape)
{
	return shape->chain_count == 1 && shape->dimension == 2 &&
		   shape->chains[0].segments < 5;
}

/*
 * Visits a node, but learns only the suggested cells.  An invalid shape may
 * show more there, and its matrix must not depend on which bits were wanted.
 */
static void
confirm(RelateState *state, const ExactPoint *node, Matrix suggested,
		Matrix of_pair)
{
	relate_state_learn(state,
					   suggested & relate_state_look(state, node, of_pair));
}

static void
meet_at_vertex(EdgeWalk *walk, Segment own, Segment other, Vertex vertex)
{
	RelateState *state = walk->state;
	int direction;
	Matrix suggested;
	bool is_certain;

	if (!box_covers_vertex(walk->window, vertex))
		return;
	if (walk->needs_union)
	{
		relate_state_visit_vertex(state, vertex);
		return;
	}

	/* Line ends were visited as points. */
	if (starts_line(own, vertex) || starts_line(other, vertex))
		return;

	direction = vertex_equal(own.ends[0], other.ends[0])
					? shared_direction(own, other)
					: 0;
	if (direction != 0)
	{
		walk->own = own;
		walk->twin = other;
		walk->direction = direction;
		suggested = seen_from(
			walk->walked, shared_evidence(own.chain, other.chain, direction));
		is_certain = true;
	}
	else
	{
		/* Each cell at a vertex shows in some pair of chains through it. */
		suggested = walk->walked == 0 ? node_topology(own, other, vertex)
									  : node_topology(other, own, vertex);
		is_certain = is_one_short_ring(state->shapes[0]) &&
					 is_one_short_ring(state->shapes[1]);
	}

	/*
	 * The shortcut assumes valid rings.  Shapes that may be equal are visited,
	 * so that an invalid one still equals itself.
	 */
	if (is_certain && !walk->may_be_equal)
		relate_state_learn(state, suggested);
	else if (suggested & state->wanted)
	{
		const ExactPoint node = exact_point_of_vertex(vertex);

		confirm(state, &node, suggested, direction == 0 ? suggested : 0);
	}
}

/* True only if no third segment of the shape passes through the crossing. */
static bool
crosses_alone(const Prepared *shape, Segment own, Segment other)
{
	SegmentSearch search;
	Segment third;

	segment_search(
		shape,
		box_intersection(box_of_segment(own.ends[0], own.ends[1]),
						 box_of_segment(other.ends[0], other.ends[1])),
		&search);
	for (int tried = 0; segment_next(&search, &third); tried++)
	{
		if (tried == MAX_THIRD_SEGMENTS ||
			(third.ends != own.ends &&
			 segments_intersect(third.ends, other.ends) != 0))
			return false;
	}
	return true;
}

/* Most crossings are of two segments alone, and need no exact point. */
static void
meet_at_crossing(EdgeWalk *walk, Segment own, Segment other)
{
	RelateState *state = walk->state;
	ExactPoint node;

	if (!walk->needs_union &&
		crosses_alone(state->shapes[walk->walked], own, other) &&
		crosses_alone(state->shapes[1 - walk->walked], other, own))
	{
		relate_state_learn(state, walk->at_crossing);
		return;
	}
	node = exact_point_of_crossing(own.ends, other.ends);
	confirm(state, &node, walk->at_crossing, 0);
}

/* A segment's second end counts as the next segment's first. */
static bool
visit_intersection(void *context, Segment a, Segment b,
				   Intersection intersection)
{
	EdgeWalk *walk = context;
	RelateState *state = walk->state;

	if (intersection == INTERSECT_CROSSING &&
		(walk->at_crossing & state->wanted) &&
		box_intersects(walk->window, box_of_segment(a.ends[0], a.ends[1])) &&
		box_intersects(walk->window, box_of_segment(b.ends[0], b.ends[1])))
		meet_at_crossing(walk, a, b);
	if ((intersection & INTERSECT_A_START) &&
		!vertex_equal(a.ends[0], b.ends[1]))
		meet_at_vertex(walk, a, b, a.ends[0]);
	if ((intersection & INTERSECT_B_START) &&
		!vertex_equal(b.ends[0], a.ends[0]) &&
		!vertex_equal(b.ends[0], a.ends[1]))
		meet_at_vertex(walk, a, b, b.ends[0]);
	return state->wanted != 0 && --state->meetings_left > 0;
}

/* Where the rings of two members meet, their union's boundary may turn. */
static bool
visit_self_intersection(void *context, Segment a, Segment b,
						Intersection intersection)
{
	if (a.chain->winding == 0 || b.chain->winding == 0 ||
		a.chain->member == b.chain->member)
		return true;
	return visit_intersection(context, a, b, intersection);
}

static Matrix
crossing_evidence(int dimension_a, int dimension_b)
{
	const Matrix area_line =
		MATRIX_OF(CELL_II, 1) | MATRIX_OF(CELL_BI, 0) | MATRIX_OF(CELL_EI, 1);

	if (dimension_a == 2 && dimension_b == 2)
		return ~MATRIX_OF(CELL_BB, 2) | MATRIX_OF(CELL_BB, 0);
	if (dimension_a == 2 || dimension_b == 2)
		return seen_from(dimension_b == 2, area_line);
	return MATRIX_OF(CELL_II, 0);
}

/* Returns the box of the runs that were passed over. */
static Box
walk_shape(RelateState *state, int walked, Box window)
{
	const Prepared *a = state->shapes[0];
	const Prepared *b = state->shapes[1];
	EdgeWalk walk = {
		.state = state,
		.walked = walked,
		.needs_union = a->needs_union || b->needs_union,
		.may_be_equal = box_equal(state->boxes[0], state->boxes[1]),
		.window = box_intersection(state->boxes[0], state->boxes[1]),
		.skipped = EMPTY_BOX};
	const SegmentIntersector intersector = {visit_intersection,
											skip_shared_run, &walk};

	walk.at_crossing =
		walk.needs_union
			? state->possible
			: crossing_evidence(state->dimensions[0], state->dimensions[1]);
	find_intersections(state->host, state->shapes[walked],
					   state->shapes[1 - walked], window, &intersector);
	return walk.skipped;
}

static void
walk_self_intersections(RelateState *state, Prepared *shape, Box window)
{
	EdgeWalk walk = {.state = state,
					 .needs_union = true,
					 .window = window,
					 .at_crossing = state->possible};
	const SegmentIntersector intersector = {visit_self_intersection, NULL,
											&walk};

	find_intersections(state->host, shape, NULL, window, &intersector);
}

/* False if it was given up. */
static bool
walk_shapes(RelateState *state, int64_t meetings)
{
	Prepared *const *shapes = state->shapes;
	const Box window = box_intersection(state->boxes[0], state->boxes[1]);
	const int smaller = shapes[1]->tree.count < shapes[0]->tree.count;
	Box skipped;

	state->meetings_left = meetings;
	skipped = walk_shape(state, smaller, window);

	/* The other shape may leave a stretch in the middle of a skipped run. */
	if (!box_is_empty(skipped) && state->wanted != 0)
		walk_shape(state, 1 - smaller, skipped);

	for (int i = 0; i < 2; i++)
	{
		if (shapes[i]->needs_union && state->wanted != 0)
			walk_self_intersections(state, shapes[i], window);
	}
	return state->meetings_left > 0;
}

/* The walk takes the ends of chains to have been visited. */
static void
visit_chain_ends(RelateState *state, const Prepared *shape)
{
	const Box window = box_intersection(state->boxes[0], state->boxes[1]);

	for (uint32_t i = 0; i < shape->chain_count && state->wanted != 0; i++)
	{
		for (int end = 0; end < 2; end++)
		{
			if (box_covers_vertex(window, shape->chains[i].vertices[end]))
				relate_state_visit_vertex(state,
										  shape->chains[i].vertices[end]);
		}
	}
}

/* A track that stays on a few places would meet another one quadratically. */
static void
walk_distinct_segments(RelateState *state)
{
	Prepared *originals[2] = {state->shapes[0], state->shapes[1]};

	for (int i = 0; i < 2; i++)
	{
		Prepared *distinct =
			originals[i]->dimension == 1
				? prepare_distinct_segments(state->host, originals[i])
				: NULL;

		state->shapes[i] = distinct != NULL ? distinct : originals[i];
	}
	for (int i = 0; i < 2; i++)
	{
		if (state->shapes[i] != originals[i])
			visit_chain_ends(state, state->shapes[i]);
	}
	if (state->wanted != 0)
		walk_shapes(state, INT64_MAX);
	for (int i = 0; i < 2; i++)
	{
		if (state->shapes[i] != originals[i])
			prepared_free(state->shapes[i]);
		state->shapes[i] = originals[i];
	}
}

void
relate_at_intersections(RelateState *state)
{
	const Prepared *a = state->shapes[0];
	const Prepared *b = state->shapes[1];
	const int64_t runs = (int64_t) a->tree.count + b->tree.count;

	if (!walk_shapes(state, a->dimension == 1 || b->dimension == 1
								? FREE_MEETINGS + MEETINGS_PER_RUN * runs
								: INT64_MAX))
		walk_distinct_segments(state);
}
