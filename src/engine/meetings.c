/*
 * meetings.c
 *	  Gathers evidence where segments meet.
 *
 * A visit to a site is always right, and costs a search of both shapes.  The
 * rest of this file finds cheap proofs that a visit would add nothing; they
 * hold for shapes that are not layered, and docs/exactness.md gives them.
 */
#include "engine/contact.h"
#include "engine/inquiry.h"

/* A walk along one shape's segments, past the other's. */
typedef struct Passage
{
	Inquiry *inquiry;
	int walked; /* the shape's number */
	bool layered;
	Box window; /* only a hole that strays from its shell meets outside it */
	Matrix at_crossing; /* the most that a plain crossing can show */

	/* The last shared vertex in a shared stretch, and the way it runs. */
	Segment own;
	Segment twin;
	int direction;
	Box skipped;
} Passage;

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

static void
learn_shared(const Passage *passage)
{
	inquiry_learn(
		passage->inquiry,
		seen_from(passage->walked,
				  shared_evidence(passage->own.chain, passage->twin.chain,
								  passage->direction)));
}

/* Passes over a run that continues a shared stretch, in lock step. */
static bool
skip_shared_run(void *context, const Run *run)
{
	Passage *passage = context;
	const Prepared *shape = passage->inquiry->shapes[passage->walked];
	const Chain *twin = passage->twin.chain;
	ptrdiff_t place;

	if (passage->own.chain != &shape->chains[run->chain])
		return false;
	place = (passage->twin.ends - twin->vertices) +
			passage->direction * (run->vertices - passage->own.ends);
	for (uint32_t i = 0; i <= run->segments; i++, place += passage->direction)
	{
		if (place < 0 || place > (ptrdiff_t) twin->segments ||
			!vertex_equal(run->vertices[i], twin->vertices[place]))
			return false;
	}
	passage->skipped =
		box_join(passage->skipped,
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

static bool
is_one_ring(const Prepared *shape)
{
	return shape->chain_count == 1 && shape->dimension == 2;
}

/*
 * Learns no more from a visit than what it was made for.  An invalid shape may
 * show more, and its matrix must not depend on which bits were wanted.
 */
static void
confirm(Inquiry *inquiry, const Site *site, Matrix suggested)
{
	inquiry_learn(inquiry, suggested & inquiry_look(inquiry, site));
}

static void
meet_at_vertex(Passage *passage, Segment own, Segment other, Vertex vertex)
{
	Inquiry *inquiry = passage->inquiry;
	Segment segments[2];
	int direction;

	if (!box_has(passage->window, vertex))
		return;
	if (passage->layered)
	{
		inquiry_visit_vertex(inquiry, vertex);
		return;
	}

	/* Line ends have had their visit. */
	if (starts_line(own, vertex) || starts_line(other, vertex))
		return;

	direction = vertex_equal(own.ends[0], other.ends[0])
					? shared_direction(own, other)
					: 0;
	if (direction != 0)
	{
		passage->own = own;
		passage->twin = other;
		passage->direction = direction;
		learn_shared(passage);
		return;
	}

	/* What is true at a vertex, some pair of chains through it suggests. */
	segments[passage->walked] = own;
	segments[1 - passage->walked] = other;
	star_examine_pair(&inquiry->star, segments, vertex);
	if (is_one_ring(inquiry->shapes[0]) && is_one_ring(inquiry->shapes[1]))
		inquiry_learn(inquiry, inquiry->star.evidence);
	else if (inquiry->star.evidence & inquiry->wanted)
	{
		const Site site = site_of_vertex(vertex);

		confirm(inquiry, &site, inquiry->star.evidence);
	}
}

/* A segment's second end counts as the next segment's first. */
static bool
visit_meeting(void *context, Segment a, Segment b, Meeting meeting)
{
	Passage *passage = context;
	Inquiry *inquiry = passage->inquiry;

	if (meeting == MEET_CROSSING && (passage->at_crossing & inquiry->wanted) &&
		box_meets(passage->window, box_of_segment(a.ends[0], a.ends[1])) &&
		box_meets(passage->window, box_of_segment(b.ends[0], b.ends[1])))
	{
		const Site site = site_of_crossing(a.ends, b.ends);

		confirm(inquiry, &site, passage->at_crossing);
	}
	if ((meeting & MEET_A_START) && !vertex_equal(a.ends[0], b.ends[1]))
		meet_at_vertex(passage, a, b, a.ends[0]);
	if ((meeting & MEET_B_START) && !vertex_equal(b.ends[0], a.ends[0]) &&
		!vertex_equal(b.ends[0], a.ends[1]))
		meet_at_vertex(passage, a, b, b.ends[0]);
	return inquiry->wanted != 0;
}

/* Where the rings of two members meet, their union's boundary may turn. */
static bool
visit_own_meeting(void *context, Segment a, Segment b, Meeting meeting)
{
	if (a.chain->winding == 0 || b.chain->winding == 0 ||
		a.chain->member == b.chain->member)
		return true;
	return visit_meeting(context, a, b, meeting);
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
walk_shape(Inquiry *inquiry, int walked, Box window)
{
	const Prepared *a = inquiry->shapes[0];
	const Prepared *b = inquiry->shapes[1];
	Passage passage = {.inquiry = inquiry,
					   .walked = walked,
					   .layered = a->layered || b->layered,
					   .window = box_common(a->box, b->box),
					   .skipped = EMPTY_BOX};
	const ContactVisitor visitor = {visit_meeting, skip_shared_run, &passage};

	passage.at_crossing = passage.layered
							  ? inquiry->possible
							  : crossing_evidence(a->dimension, b->dimension);
	walk_contacts(inquiry->host, inquiry->shapes[walked],
				  inquiry->shapes[1 - walked], window, &visitor);
	return passage.skipped;
}

static void
walk_own_meetings(Inquiry *inquiry, const Prepared *shape, Box window)
{
	Passage passage = {.inquiry = inquiry,
					   .layered = true,
					   .window = window,
					   .at_crossing = inquiry->possible};
	const ContactVisitor visitor = {visit_own_meeting, NULL, &passage};

	walk_contacts(inquiry->host, shape, NULL, window, &visitor);
}

void
inquire_at_meetings(Inquiry *inquiry)
{
	Prepared *const *shapes = inquiry->shapes;
	const Box window = box_common(shapes[0]->box, shapes[1]->box);
	const int smaller = shapes[1]->tree.count < shapes[0]->tree.count;
	const Box skipped = walk_shape(inquiry, smaller, window);

	/* The other shape may leave a stretch in the middle of a skipped run. */
	if (!box_is_empty(skipped) && inquiry->wanted != 0)
		walk_shape(inquiry, 1 - smaller, skipped);

	for (int i = 0; i < 2; i++)
	{
		if (shapes[i]->layered && inquiry->wanted != 0)
			walk_own_meetings(inquiry, shapes[i], window);
	}
}
