/*
 * weld_shape.c
 *	  Writes a row with its welded vertices, and measures the change.
 */
#include "repair/weld.h"

#include "measure/nearest.h"

static const RingCorner *
row_corners(const Welder *welder, const WeldRow *row)
{
	return &welder->corners.items[row->first_corner];
}

/* The chain of a stored ring, or NULL.  A valid area has no edge twice. */
static const Chain *
chain_of_ring(const WeldRow *row, const double *ordinates, uint32_t count)
{
	const Shape *shape = &row->given->shape;
	uint32_t second = 1;
	SegmentSearch search;
	Segment segment;
	Vertex from;

	if (count == 0)
		return NULL;
	from = shape_vertex(shape, ordinates, 0);
	while (vertex_equal(from, shape_vertex(shape, ordinates, second)))
		second++;
	segment_search(row->old_area, box_of_vertex(from), &search);
	while (segment_next(&search, &segment))
	{
		if (vertex_equal(segment.ends[0], from) &&
			vertex_equal(segment.ends[1],
						 shape_vertex(shape, ordinates, second)))
			return segment.chain;
	}
	return NULL;
}

static void
write_ring(const Welder *welder, const WeldRow *row, Builder *builder,
		   const double *ordinates, uint32_t count)
{
	const Shape *shape = &row->given->shape;
	const size_t stride = (size_t) shape->stride;
	double *written = memcpy(builder_add_vertices(builder, count), ordinates,
							 count * stride * sizeof(double));
	const Chain *chain = chain_of_ring(row, ordinates, count);
	const RingCorner *corners = welder->corners.items;
	uint32_t corner = chain != NULL
						  ? row->first_corners[chain - row->old_area->chains]
						  : NO_CORNER;

	for (uint32_t i = 0; chain != NULL && i < count; i++)
	{
		Vertex place;

		host_poll_at(welder->host, i);
		if (!vertex_equal(corners[corner].at,
						  shape_vertex(shape, ordinates, i)))
			corner = chain->winding > 0 ? corners[corner].next
										: corners[corner].previous;
		place = welded_place(welder, &corners[corner]);
		if (!vertex_equal(place, corners[corner].at))
			memcpy(&written[i * stride], &place, sizeof(Vertex));
	}
	builder_end_ring(builder, count);
}

StoredShape
write_welded_row(const Welder *welder, const WeldRow *row)
{
	const Shape *shape = &row->given->shape;
	Builder builder = builder_start_like(welder->host, shape);
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	while (shape_next(&cursor, &element))
	{
		const size_t handle = builder_open(&builder, element.type);
		const double *ordinates = element.ordinates;

		for (uint32_t i = 0;
			 element.type == SHAPE_POLYGON && i < element.count; i++)
		{
			write_ring(welder, row, &builder, ordinates,
					   element.ring_sizes[i]);
			ordinates +=
				(size_t) element.ring_sizes[i] * (size_t) shape->stride;
		}
		builder_close(&builder, handle, element.count);
	}
	return builder_finish(&builder);
}

static LineSegment
old_edge(const Welder *welder, const RingCorner *corner)
{
	return (LineSegment){corner->at, welder->corners.items[corner->next].at};
}

static LineSegment
welded_edge(const Welder *welder, const RingCorner *corner)
{
	return (LineSegment){
		welded_place(welder, corner),
		welded_place(welder, &welder->corners.items[corner->next])};
}

RepairRules
rules_welded(const Welder *welder, const WeldRow *row)
{
	const RingCorner *corners = row_corners(welder, row);
	RepairRules mended = 0;

	for (uint32_t i = 0; i < row->corner_count; i++)
	{
		const Vertex place = welded_place(welder, &corners[i]);

		host_poll_at(welder->host, i);
		if (!vertex_equal(place, corners[i].at))
			mended |= corner_mends(welder, &corners[i], place);
	}
	return mended;
}

double
area_swept(const Welder *welder, const WeldRow *row)
{
	const RingCorner *corners = row_corners(welder, row);
	const LocalScale scale = gauge_scale(&welder->gauge, corners->at);
	double area = 0;

	for (uint32_t i = 0; i < row->corner_count; i++)
	{
		const LineSegment old = old_edge(welder, &corners[i]);
		const LineSegment new = welded_edge(welder, &corners[i]);
		const double shifts =
			step_length(scaled_step(scale, old.from, new.from)) +
			step_length(scaled_step(scale, old.to, new.to));

		host_poll_at(welder->host, i);
		area += shifts / 2 *
				(step_length(scaled_step(scale, old.from, old.to)) + shifts);
	}
	return area;
}

/* The distance to a segment is convex, so it is greatest at an end. */
static double
bound_reach(const Welder *welder, const RingCorner *corner)
{
	const LineSegment old = old_edge(welder, corner);
	const LineSegment new = welded_edge(welder, corner);

	return greater(gauge_distance(&welder->gauge, new.from, old),
				   gauge_distance(&welder->gauge, new.to, old));
}

static double
edge_reach(const Welder *welder, const WeldRow *row, const RingCorner *corner)
{
	const LineSegment edge = welded_edge(welder, corner);
	const Vertex ends[] = {edge.from, edge.to};
	const Chain chain = {ends, .segments = 1, .element = 1, .member = 1};
	Prepared *line = prepare_parts(
		welder->host, &(PreparedParts){row->old_area->srid, &chain, 1});
	const double reach =
		welder->group->metric->reach(welder->host, line, row->old_area);

	prepared_free(line);
	return reach;
}

/* The edge with the greatest bound goes first, and mostly spares the rest. */
double
distance_welded(const Welder *welder, const WeldRow *row)
{
	const RingCorner *corners = row_corners(welder, row);
	double *bounds =
		host_allocate(welder->host, row->corner_count * sizeof(double));
	uint32_t first = 0;
	double moved;

	for (uint32_t i = 0; i < row->corner_count; i++)
	{
		host_poll_at(welder->host, i);
		bounds[i] = bound_reach(welder, &corners[i]);
		if (bounds[i] > bounds[first])
			first = i;
	}
	moved = edge_reach(welder, row, &corners[first]);
	for (uint32_t i = 0; i < row->corner_count; i++)
	{
		if (i != first && bounds[i] > REACH_PRECISION * moved)
			moved = greater(moved, edge_reach(welder, row, &corners[i]));
	}
	host_release(welder->host, bounds);
	return lesser(moved, welder->group->max_move.length);
}
