/*
 * validate.c
 *	  Finds what makes a shape invalid under the OGC's rules, and where, as
 *	  JTS's IsValidOp does.
 *
 * The checks go from each ring's vertices, to the places where rings
 * intersect, to the way that they nest.  A polygon or multipolygon whose rings
 * cross or overlap has no inside or outside, so its nesting is not checked.
 */
#include "valid/validate.h"

#include "geometry/order.h"
#include "prepared/segment_intersector.h"
#include "geometry/exact_point.h"
#include "relate/node_topology.h"
#include "valid/nesting.h"

/* Counts vertices that differ from the one before, but no more than enough. */
static size_t
count_distinct(const Shape *shape, const double *ordinates, size_t count,
			   size_t enough)
{
	size_t distinct = 1;

	for (size_t i = 1; i < count && distinct < enough; i++)
		distinct += !vertex_equal(shape_vertex(shape, ordinates, i - 1),
								  shape_vertex(shape, ordinates, i));
	return distinct;
}

static void
check_ring_vertices(Validation *validation, const Shape *shape,
					const Element *polygon)
{
	const double *ordinates = polygon->ordinates;

	for (uint32_t ring = 0; ring < polygon->count; ring++)
	{
		const size_t count = polygon->ring_sizes[ring];
		Vertex first;
		bool closed;

		host_poll_at(validation->host, ring);
		if (count == 0)
			continue;
		first = shape_vertex(shape, ordinates, 0);
		closed =
			vertex_equal(first, shape_vertex(shape, ordinates, count - 1));
		if (!closed)
			report_fault(validation, INVALID_UNCLOSED_RING, first);
		if (count_distinct(shape, ordinates, count, 4) + !closed < 4)
			report_fault(validation, INVALID_SHORT_RING, first);
		if (polygon->ring_sizes[0] == 0)
			report_fault(validation, INVALID_HOLE_OUTSIDE_SHELL, first);
		ordinates += count * (size_t) shape->stride;
	}
}

static void
check_vertices(Validation *validation, const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	for (size_t step = 0; shape_next(&cursor, &element); step++)
	{
		host_poll_at(validation->host, step);
		if (element.type == SHAPE_POLYGON)
			check_ring_vertices(validation, shape, &element);
		else if (element.type == SHAPE_LINESTRING && element.count > 0 &&
				 count_distinct(shape, element.ordinates, element.count, 2) <
					 2)
			report_fault(validation, INVALID_SHORT_LINE,
						 shape_vertex(shape, element.ordinates, 0));
	}
}

/* Finds what the linear twin of a shape would hide. */
static void
check_curves(Validation *validation, const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	uint64_t after_compound = UINT64_MAX;
	bool continues = false;
	Vertex end = {0, 0};

	for (size_t step = 0; shape_next(&cursor, &element); step++)
	{
		const size_t count = element.vertex_count;

		host_poll_at(validation->host, step);
		if (element.type == SHAPE_COMPOUNDCURVE &&
			after_compound == UINT64_MAX)
			after_compound = shape_pending_after(&cursor, &element);
		if (count > 0)
		{
			if (continues &&
				!vertex_equal(end, shape_vertex(shape, element.ordinates, 0)))
				report_fault(validation, INVALID_BROKEN_CURVE, end);
			end = shape_vertex(shape, element.ordinates, count - 1);
			continues = after_compound != UINT64_MAX;
			if (element.type == SHAPE_CIRCULARSTRING && count % 2 == 0)
				report_fault(validation, INVALID_PARTIAL_ARC, end);
		}
		if (cursor.pending == after_compound)
		{
			after_compound = UINT64_MAX;
			continues = false;
		}
	}
}

static void
check_elements(Validation *validation, const Shape *shape,
			   const Prepared *prepared)
{
	const Shape linear = prepared_linear_shape(prepared, shape);

	if (linear.body != shape->body)
		check_curves(validation, shape);
	check_vertices(validation, &linear);
}

static bool
are_consecutive(Segment a, Segment b)
{
	const ptrdiff_t gap = a.ends < b.ends ? b.ends - a.ends : a.ends - b.ends;

	return gap == 1 || gap == (ptrdiff_t) a.chain->segments - 1;
}

static void
report_intersection(Validation *validation, const Chain *ring,
					ValidityFaultKind kind, Vertex place)
{
	if (validation->self_intersecting.count == 0 ||
		validation->self_intersecting
				.items[validation->self_intersecting.count - 1] !=
			ring->member)
		*ARRAY_PUSH(validation->host, validation->self_intersecting) =
			ring->member;
	report_fault(validation, kind, place);
}

/* Neither segment ends at the vertex, so each passage counts once. */
static void
check_touch(Validation *validation, Segment a, Segment b, Vertex vertex)
{
	const Matrix both_sides = MATRIX_OF(CELL_BI, 1) | MATRIX_OF(CELL_BE, 1);
	const bool same_ring = a.chain == b.chain;
	const Matrix evidence = node_topology(a, b, vertex);

	/* A shared stretch is reported as such. */
	if (matrix_cell(evidence, CELL_BB) == 1)
		return;
	if ((evidence & both_sides) == both_sides)
		report_intersection(validation, a.chain,
							same_ring ? INVALID_RING_CROSSES_ITSELF
									  : INVALID_RINGS_CROSS,
							vertex);
	else if (same_ring)
		report_intersection(validation, a.chain, INVALID_RING_TOUCHES_ITSELF,
							vertex);
	else if (a.chain->element == b.chain->element)
	{
		*ARRAY_PUSH(validation->host, validation->touches) =
			(Touch){vertex, a.chain};
		*ARRAY_PUSH(validation->host, validation->touches) =
			(Touch){vertex, b.chain};
	}
}

/* A stretch of many segments is reported once, not at each. */
static void
report_shared_edge(Validation *validation, Segment a, Segment b,
				   const Vertex common[2])
{
	SharedEdge *last = &validation->last_shared;
	bool continues = false;

	for (int i = 0; i < 4 && last->member == a.chain->member; i++)
		continues |= vertex_equal(common[i / 2], last->ends[i % 2]);
	if (!continues)
		report_intersection(validation, a.chain,
							a.chain == b.chain ? INVALID_RING_RETRACES_ITSELF
											   : INVALID_RINGS_SHARE_EDGE,
							common[0]);
	*last = (SharedEdge){a.chain->member, {common[0], common[1]}};
}

static bool
check_intersection(void *context, Segment a, Segment b,
				   Intersection intersection)
{
	Validation *validation = context;
	const bool same_ring = a.chain == b.chain;
	Vertex common[2];

	if (a.chain->member != b.chain->member || !is_proper_ring(a.chain) ||
		!is_proper_ring(b.chain))
		return true;

	/* The usual case: one segment ends where the next begins, and no more. */
	if (same_ring && are_consecutive(a, b) &&
		(intersection == (INTERSECT_A_END | INTERSECT_B_START) ||
		 intersection == (INTERSECT_A_START | INTERSECT_B_END)))
		return true;

	if (intersection == INTERSECT_CROSSING)
		report_intersection(validation, a.chain,
							same_ring ? INVALID_RING_CROSSES_ITSELF
									  : INVALID_RINGS_CROSS,
							exact_point_of_crossing(a.ends, b.ends).rounded);
	else
	{
		segments_common(a.ends, b.ends, intersection, common);
		if (!vertex_equal(common[0], common[1]))
			report_shared_edge(validation, a, b, common);
		else if (!(intersection & (INTERSECT_A_END | INTERSECT_B_END)))
			check_touch(validation, a, b, common[0]);
	}
	return validation->faults.count < validation->limit;
}

static int
compare_faults(const void *a, const void *b, void *context)
{
	const ValidityFault *first = a;
	const ValidityFault *second = b;

	return first->kind != second->kind
			   ? (int) first->kind - (int) second->kind
			   : vertex_compare(first->place, second->place);
}

static void
check_rings(Validation *validation)
{
	const SegmentIntersector intersector = {check_intersection, NULL,
											validation};
	const Box everywhere = {-DBL_MAX, -DBL_MAX, DBL_MAX, DBL_MAX};

	find_intersections(validation->host, validation->shape, NULL, everywhere,
					   &intersector);
	if (validation->shape->chain_count > 1 &&
		validation->faults.count < validation->limit)
		check_nesting(validation);
	host_release(validation->host, validation->self_intersecting.items);
	host_release(validation->host, validation->touches.items);
}

ValidityFault
fault_of_unrelatable(const ShapeError *fault)
{
	switch (fault->kind)
	{
		case SHAPE_ERROR_ARC_TOO_LARGE:
			return (ValidityFault){INVALID_ARC_TOO_LARGE, true, fault->vertex};
		case SHAPE_ERROR_TOO_MANY_CHORDS:
			return (ValidityFault){INVALID_TOO_MANY_CHORDS};
		case SHAPE_ERROR_LATITUDE:
			return (ValidityFault){INVALID_LATITUDE, true, fault->vertex};
		case SHAPE_ERROR_ANTIPODAL_EDGE:
			return (ValidityFault){INVALID_ANTIPODAL_EDGE, true,
								   fault->vertex};
		case SHAPE_ERROR_FULL_TURN_EDGE:
			return (ValidityFault){INVALID_FULL_TURN_EDGE, true,
								   fault->vertex};
		case SHAPE_ERROR_HALVING_RING:
			return (ValidityFault){INVALID_HALVING_RING, true, fault->vertex};
		default:
			return (ValidityFault){INVALID_NOT_FINITE};
	}
}

ValidityFaultList
validate_vertices(Host *host, const Shape *shape, const Prepared *prepared)
{
	Validation validation = {.host = host, .limit = SIZE_MAX};

	check_elements(&validation, shape, prepared);
	ARRAY_SORT_DISTINCT(host, validation.faults, compare_faults);
	return validation.faults;
}

ValidityFaultList
validate_shape(Host *host, const Shape *shape, Prepared *prepared,
			   size_t limit)
{
	Validation validation = {.host = host, .shape = prepared, .limit = limit};
	ShapeError fault;

	if (prepared == NULL)
		validation.shape = prepare_shape(host, shape, &fault);
	if (validation.shape == NULL)
	{
		*ARRAY_PUSH(host, validation.faults) = fault_of_unrelatable(&fault);
		return validation.faults;
	}

	check_elements(&validation, shape, validation.shape);
	if (validation.shape->dimension == 2 && validation.faults.count < limit)
		check_rings(&validation);
	if (prepared == NULL)
		prepared_free(validation.shape);
	ARRAY_SORT_DISTINCT(host, validation.faults, compare_faults);
	return validation.faults;
}
