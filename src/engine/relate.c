/*
 * relate.c
 *	  Gathers the matrix of two shapes from evidence, the cheapest first.
 *
 * Along a line or a ring, the cell that it lies in changes only where it meets
 * something.  So the whole matrix can be seen from those meetings, the points
 * and line ends, and one vertex of each ring.  What lies outside the other
 * shape's box is known from the boxes alone.
 */
#include "engine/relate.h"

#include "engine/inquiry.h"
#include "engine/probe.h"

#define ROW_B                                                                 \
	(MATRIX_OF(CELL_BI, 2) | MATRIX_OF(CELL_BB, 2) | MATRIX_OF(CELL_BE, 2))

/* What is outside a shape that covers no ring of the second, an area. */
#define ROW_E_OF_AREA                                                         \
	(MATRIX_OF(CELL_EI, 2) | MATRIX_OF(CELL_EB, 1) | MATRIX_OF(CELL_EE, 2))

/* Rows that hold each region's own dimension, which no cell can exceed. */
static Matrix
row_limits(const Prepared *shape, BoundaryRule rule)
{
	const Matrix each_column = 0111;
	const int boundary = shape->dimension == 2						   ? 1
						 : box_is_empty(prepared_end_box(shape, rule)) ? -1
																	   : 0;

	return each_column * (MATRIX_OF(CELL_II, shape->dimension) |
						  MATRIX_OF(CELL_BI, boundary) |
						  MATRIX_OF(CELL_EI, 2));
}

/* What the other shape is too small, or too thin, to cover. */
static Matrix
uncovered(const Prepared *shape, const Prepared *other, BoundaryRule rule)
{
	Matrix evidence = 0;

	if (shape->dimension > other->dimension)
		evidence |= MATRIX_OF(CELL_IE, shape->dimension);
	if (shape->dimension == 2)
	{
		if (other->dimension < 1 || !box_covers(other->box, shape->area_box))
			evidence |= MATRIX_OF(CELL_IE, 2) | MATRIX_OF(CELL_BE, 1);
		if (!shape->layered)
			return evidence;
	}

	/* If its own area hides any of these, that area is uncovered too. */
	if (!box_covers(other->box, shape->line_box))
		evidence |= MATRIX_OF(CELL_IE, 1);
	if (!box_covers(other->box, shape->point_box))
		evidence |= MATRIX_OF(CELL_IE, 0);
	if (!box_covers(other->box, prepared_end_box(shape, rule)))
		evidence |= MATRIX_OF(CELL_BE, 0);
	return evidence;
}

/*
 * Learns from a vertex of one shape: its mark, or NULL for a vertex of a ring.
 * Away from all segments of the other shape, one probe tells everything.
 */
static void
inquire_at(Inquiry *inquiry, int own, Vertex vertex, const Mark *mark)
{
	Prepared *other = inquiry->shapes[1 - own];
	const Probe probe = probe_vertex(inquiry->host, other, vertex);
	const Region around = probe.depth != 0 ? INTERIOR : EXTERIOR;
	Matrix evidence;

	if (probe.on_segment || inquiry->shapes[own]->layered ||
		(other->mark_count > 0 && prepared_mark_at(other, vertex) != NULL))
	{
		inquiry_visit_vertex(inquiry, vertex);
		return;
	}

	if (mark == NULL)
		evidence = MATRIX_OF(CELL_OF(INTERIOR, around), 2) |
				   MATRIX_OF(CELL_OF(BOUNDARY, around), 1) |
				   MATRIX_OF(CELL_OF(EXTERIOR, around), 2);
	else
	{
		evidence = MATRIX_OF(CELL_OF(INTERIOR, around), mark->ends > 0);
		if (ends_are_boundary(mark->ends, inquiry->rule))
			evidence |= MATRIX_OF(CELL_OF(BOUNDARY, around), 0);
	}
	inquiry_learn(inquiry, seen_from(own, evidence));
}

static void
inquire_at_marks(Inquiry *inquiry, int own)
{
	const Prepared *shape = inquiry->shapes[own];
	const Box window = inquiry->shapes[1 - own]->box;
	const Mark *end = shape->marks + shape->mark_count;

	for (const Mark *mark = prepared_marks_from(shape, window.xmin);
		 mark < end && mark->at.x <= window.xmax && inquiry->wanted != 0;
		 mark++)
	{
		inquiry->host->poll(inquiry->host);
		if (box_has(window, mark->at))
			inquire_at(inquiry, own, mark->at, mark);
	}
}

/* A ring that leaves the other's box, and meets nothing, is known already. */
static void
inquire_at_rings(Inquiry *inquiry, int own)
{
	const Prepared *shape = inquiry->shapes[own];
	const Box window = inquiry->shapes[1 - own]->box;
	BoxSearch search;
	uint32_t item;

	if (shape->chain_count == 1 && !box_covers(window, shape->area_box))
		return;
	boxtree_search(&shape->tree, window, &search);
	while (inquiry->wanted != 0 && boxtree_next(&search, &item))
	{
		const Run *run = &shape->runs[item];
		const Chain *chain = &shape->chains[run->chain];

		if (run->vertices == chain->vertices && chain->winding != 0 &&
			box_covers(window, chain->box) &&
			box_has(shape->box, chain->vertices[0]))
		{
			inquiry->host->poll(inquiry->host);
			inquire_at(inquiry, own, chain->vertices[0], NULL);
		}
	}
}

/* The boundary of lines is all marks, so meetings add nothing to it. */
static bool
meetings_matter(const Inquiry *inquiry)
{
	Matrix wanted = inquiry->wanted;

	for (int i = 0; i < 2; i++)
	{
		if (inquiry->shapes[i]->dimension < 1)
			return false;
		if (inquiry->shapes[i]->dimension == 1)
			wanted &= ~seen_from(i, ROW_B);
	}
	return wanted != 0;
}

static void
gather_evidence(Inquiry *inquiry)
{
	for (int i = 0; i < 2; i++)
	{
		if (inquiry->shapes[i]->mark_count > 0)
			inquire_at_marks(inquiry, i);
	}
	for (int i = 0; i < 2; i++)
	{
		if (inquiry->shapes[i]->dimension == 2 && meetings_matter(inquiry))
			inquire_at_rings(inquiry, i);
	}
	if (meetings_matter(inquiry))
		inquire_at_meetings(inquiry);
}

static bool
is_point_and_area(const Prepared *point, const Prepared *area)
{
	return point->dimension == 0 && point->mark_count == 1 &&
		   area->dimension == 2 && !area->layered;
}

/* The commonest question of all needs no inquiry. */
static inline Matrix
relate_point_and_area(Host *host, const Prepared *point, Prepared *area)
{
	const Probe probe = probe_vertex(host, area, point->marks[0].at);
	const Region region = probe.on_segment	 ? BOUNDARY
						  : probe.depth != 0 ? INTERIOR
											 : EXTERIOR;

	return MATRIX_OF(CELL_OF(INTERIOR, region), 0) | ROW_E_OF_AREA;
}

/* The matrix of a shape that no ring of the area comes near; otherwise 0. */
static inline Matrix
relate_clear_of_rings(Host *host, const Prepared *shape, Prepared *area,
					  BoundaryRule rule)
{
	const Matrix column_i = MATRIX_OF(CELL_II, 2) | MATRIX_OF(CELL_BI, 2);
	const Matrix column_e = MATRIX_OF(CELL_IE, 2) | MATRIX_OF(CELL_BE, 2);
	int depth;

	if (shape->layered || area->layered || shape->dimension < 0 ||
		!box_covers(area->area_box, shape->box) ||
		!probe_box(host, area, shape->box, &depth))
		return 0;
	return (row_limits(shape, rule) & (depth != 0 ? column_i : column_e)) |
		   ROW_E_OF_AREA;
}

/* The matrix is complete only in the bits that the relation depends on. */
static Matrix
inquire(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
		const PatternSet *relation)
{
	Inquiry inquiry;

	inquiry.known = MATRIX_OF(CELL_EE, 2) | uncovered(a, b, rule) |
					matrix_transpose(uncovered(b, a, rule));
	if (!box_meets(a->box, b->box))
		return inquiry.known;

	inquiry.host = host;
	inquiry.shapes[0] = a;
	inquiry.shapes[1] = b;
	inquiry.rule = rule;
	inquiry.relation = relation;
	inquiry.possible =
		row_limits(a, rule) & matrix_transpose(row_limits(b, rule));
	inquiry.slots_used = 0;
	inquiry_update_wanted(&inquiry);
	if (inquiry.wanted != 0)
	{
		star_start(&inquiry.star, host);
		gather_evidence(&inquiry);
		star_free(&inquiry.star);
	}
	return inquiry.known;
}

static inline Matrix
relate(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
	   const PatternSet *relation)
{
	Matrix matrix;

	if (is_point_and_area(a, b))
		return relate_point_and_area(host, a, b);
	if (is_point_and_area(b, a))
		return matrix_transpose(relate_point_and_area(host, b, a));

	matrix = relate_clear_of_rings(host, a, b, rule);
	if (matrix == 0)
		matrix = matrix_transpose(relate_clear_of_rings(host, b, a, rule));
	return matrix != 0 ? matrix : inquire(host, a, b, rule, relation);
}

Matrix
relate_matrix(Host *host, Prepared *a, Prepared *b, BoundaryRule rule)
{
	return relate(host, a, b, rule, NULL);
}

bool
relate_holds(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			 const PatternSet *relation)
{
	return relation_evaluate(relation, relate(host, a, b, rule, relation),
							 a->dimension, b->dimension);
}
