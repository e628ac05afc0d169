/*
 * unmatched_vertex.c
 *	  Finds where one shape has a vertex on an edge of another that has none.
 *
 * Such shapes are not fully noded, in JTS's words: they part or overlap as
 * soon as their coordinates are transformed.
 */
#include "valid/unmatched_vertex.h"

#include "geometry/arc.h"
#include "geometry/order.h"

typedef ARRAY(Vertex) UnmatchedList;

/* Three collinear points are a line, with a vertex at each. */
static bool
is_middle_of_arc(const Shape *shape, const Element *element, size_t index)
{
	return element->type == SHAPE_CIRCULARSTRING && index % 2 == 1 &&
		   index + 1 < element->vertex_count &&
		   arc_through(shape_vertex(shape, element->ordinates, index - 1),
					   shape_vertex(shape, element->ordinates, index),
					   shape_vertex(shape, element->ordinates, index + 1))
				   .side != 0;
}

StoredShape
derive_vertices(Host *host, const Shape *shape)
{
	Builder builder = builder_start(host, shape_tagged_srid(shape));
	const size_t opened = builder_open(&builder, SHAPE_MULTIPOINT);
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	size_t count = 0;

	while (shape_next(&cursor, &element))
	{
		for (size_t i = 0; i < element.vertex_count; i++)
		{
			if (is_middle_of_arc(shape, &element, i))
				continue;
			host_poll_at(host, count++);
			builder_add_point(&builder,
							  shape_vertex(shape, element.ordinates, i));
		}
	}
	builder_close(&builder, opened, count);
	return builder_finish(&builder);
}

static bool
is_vertex(Outline shape, Vertex end)
{
	return shape.vertices == NULL ||
		   prepared_point_at(shape.vertices, end) != NULL;
}

static bool
is_unmatched(Host *host, Vertex vertex, Outline other, Radius snap)
{
	SegmentSearch search;
	Segment segment;
	bool is_on_edge = false;

	segment_search(other.edges,
				   box_expand_by_radius(box_of_vertex(vertex), snap), &search);
	for (size_t step = 0; segment_next(&search, &segment); step++)
	{
		const Vertex *ends = segment.ends;

		host_poll_at(host, step);
		for (int i = 0; i < 2; i++)
		{
			if (vertices_within_radius(ends[i], vertex, snap) &&
				is_vertex(other, ends[i]))
				return false;
		}
		is_on_edge = is_on_edge ||
					 segment_within_radius(ends[0], ends[1], vertex, snap);
	}
	return is_on_edge;
}

static void
add_unmatched(Host *host, Outline shape, Outline other, Radius snap,
			  UnmatchedList *found)
{
	const Box window = box_expand_by_radius(other.edges->box, snap);
	SegmentSearch search;
	Segment segment;

	segment_search(shape.edges, window, &search);
	for (size_t step = 0; segment_next(&search, &segment); step++)
	{
		host_poll_at(host, step);

		/* Any other segment's start is the end of the one before. */
		for (int i = !segment_is_first(segment); i < 2; i++)
		{
			if (box_covers_vertex(window, segment.ends[i]) &&
				is_vertex(shape, segment.ends[i]) &&
				is_unmatched(host, segment.ends[i], other, snap))
				*ARRAY_PUSH(host, *found) = segment.ends[i];
		}
	}
}

StoredShape
find_unmatched_vertices(Host *host, Outline a, Outline b, Radius snap)
{
	UnmatchedList found = {0};
	Builder builder;

	add_unmatched(host, a, b, snap, &found);
	add_unmatched(host, b, a, snap, &found);
	if (found.count == 0)
		return NO_SHAPE;

	ARRAY_SORT_DISTINCT(host, found, compare_vertices);
	builder = builder_start(host, a.edges->srid);
	if (found.count > 1)
		builder_close(&builder, builder_open(&builder, SHAPE_MULTIPOINT),
					  found.count);
	for (size_t i = 0; i < found.count; i++)
		builder_add_point(&builder, found.items[i]);
	host_release(host, found.items);
	return builder_finish(&builder);
}
