/*
 * clipped_shape.c
 *	  Clips a shape's segments to a box, one axis at a time, as Cohen and
 *	  Sutherland do.
 */
#include "measure/clipped_shape.h"

#include <float.h>

#include "prepared/point_locator.h"

/* Moves a point of the segment along it, into the range of one coordinate. */
static Vertex
slide_into(LineSegment segment, Axis axis, Box limits, Vertex point)
{
	const double start = along(axis, segment.from);
	const double length = along(axis, segment.to) - start;
	const double place =
		lesser(greater(along(axis, point), along(axis, low_corner(limits))),
			   along(axis, high_corner(limits)));

	if (place == along(axis, point) || length == 0)
		return vertex_on(axis, place, across(axis, point));
	return vertex_on(axis, place,
					 across(axis, interpolate(segment.from, segment.to,
											  (place - start) / length)));
}

static void
add_clipped(ClippedShape *clipped, Box limits, const Vertex vertices[2])
{
	const LineSegment segment = {vertex_scale(vertices[0], clipped->scale),
								 vertex_scale(vertices[1], clipped->scale)};
	Vertex ends[] = {segment.from, segment.to};

	for (Axis axis = AXIS_X; axis <= AXIS_Y; axis++)
	{
		const double first = along(axis, ends[0]);
		const double second = along(axis, ends[1]);

		if (greater(first, second) < along(axis, low_corner(limits)) ||
			lesser(first, second) > along(axis, high_corner(limits)))
			return;
		for (int i = 0; i < 2; i++)
			ends[i] = slide_into(segment, axis, limits, ends[i]);
	}

	for (int i = 0; i < 2; i++)
	{
		ends[i].x = lesser(greater(ends[i].x, limits.xmin), limits.xmax);
		*ARRAY_PUSH(clipped->host, clipped->corners) = ends[i];
		if (vertex_equal(ends[i], i == 0 ? segment.from : segment.to))
			*ARRAY_PUSH(clipped->host, clipped->vertices) = ends[i];
	}
	if (!vertex_equal(ends[0], ends[1]))
		*ARRAY_PUSH(clipped->host, clipped->segments) =
			(LineSegment){ends[0], ends[1]};
}

/* With room for the coordinates that scaling has made underflow. */
static Box
unscaled_window(const ClippedShape *clipped, Box box)
{
	const Box wider = {box.xmin - DBL_MIN, box.ymin - DBL_MIN,
					   box.xmax + DBL_MIN, box.ymax + DBL_MIN};

	return box_scale(wider, 1 / clipped->scale);
}

void
clip_shape(ClippedShape *clipped, Box limits)
{
	SegmentSearch near;
	Segment segment;

	clipped->segments.count = 0;
	clipped->corners.count = 0;
	clipped->vertices.count = 0;
	segment_search(clipped->whole, unscaled_window(clipped, limits), &near);
	for (size_t step = 0; segment_next(&near, &segment); step++)
	{
		host_poll_at(clipped->host, step);
		add_clipped(clipped, limits, segment.ends);
	}
	for (int i = 0; i < 4; i++)
	{
		const Vertex corner = {i & 1 ? limits.xmin : limits.xmax,
							   i & 2 ? limits.ymin : limits.ymax};

		if (clipped_area_has(clipped, corner))
			*ARRAY_PUSH(clipped->host, clipped->corners) = corner;
	}

	clipped->box = EMPTY_BOX;
	for (size_t i = 0; i < clipped->corners.count; i++)
		clipped->box =
			box_union(clipped->box, box_of_vertex(clipped->corners.items[i]));
}

bool
clipped_area_has(ClippedShape *clipped, Vertex point)
{
	return clipped->whole->dimension == 2 &&
		   locate_vertex(clipped->host, clipped->whole,
						 vertex_scale(point, 1 / clipped->scale))
				   .depth != 0;
}

void
clipped_shape_free(ClippedShape *clipped)
{
	host_release(clipped->host, clipped->segments.items);
	host_release(clipped->host, clipped->corners.items);
	host_release(clipped->host, clipped->vertices.items);
}
