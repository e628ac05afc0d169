/*
 * bsp_locator.c
 *	  Point location by jump and walk, for shapes in which a ray is slow.
 *
 * A ray across a stack of strips or nested rings crosses them all.  But a
 * winding number changes alike along any path, so it is enough to walk from a
 * vertex nearby whose depth is known.  Each node of the BSP keeps one such
 * vertex.
 *
 * Paths are shifted right, and far less up, by too little to matter except
 * where a sign is zero (simulation of simplicity).  PointLocation's depth is
 * defined at just that place.
 */
#include "prepared/bsp_locator.h"

#include "geometry/orientation.h"
#include "prepared/segment_bsp.h"

/* The side of a line that the shift takes a point on it to. */
static inline int
side_of_shift(Vertex from, Vertex to)
{
	if (from.y != to.y)
		return to.y < from.y ? 1 : -1;
	return to.x > from.x ? 1 : -1;
}

/* The change in depth along a walk, and whether it ends on a segment. */
static PointLocation
walk_between(Host *host, const Prepared *shape, Vertex from, Vertex to)
{
	BspSearch search = bsp_search(shape->bsp, from, to, 0);
	const int against_shift = -side_of_shift(from, to);
	PointLocation change = {0, false};
	const BspSegment *found;

	for (size_t step = 0; (found = bsp_next(&search)) != NULL; step++)
	{
		const Vertex *ends = found->ends;
		const int shift = side_of_shift(ends[0], ends[1]);
		const int before = orient(ends[0], ends[1], from);
		const int after = orient(ends[0], ends[1], to);
		const int arrival = after != 0 ? after : shift;
		int sides[2];

		host_poll_at(host, step);
		change.on_segment |=
			after == 0 &&
			box_covers_vertex(box_of_segment(ends[0], ends[1]), to);
		if ((before != 0 ? before : shift) == arrival)
			continue;
		for (int i = 0; i < 2; i++)
		{
			sides[i] = orient(from, to, ends[i]);
			if (sides[i] == 0)
				sides[i] = against_shift;
		}
		if (sides[0] != sides[1])
			change.depth += arrival * bsp_segment(shape, found).chain->winding;
	}
	return change;
}

static inline const Vertex *
first_segment(const SegmentBsp *bsp, const BspNode *node)
{
	return bsp->segments[node->first].ends;
}

static int
node_depth(Host *host, Prepared *shape, uint32_t number)
{
	SegmentBsp *bsp = shape->bsp;
	BspNode *node = &bsp->nodes[number];
	const Vertex start = first_segment(bsp, node)[0];

	if (node->has_depth)
		return node->depth;
	if (number == 0)
		node->depth = locate_up_to(shape, start, DBL_MAX).depth;
	else
		node->depth =
			node_depth(host, shape, node->parent) +
			walk_between(host, shape,
						 first_segment(bsp, &bsp->nodes[node->parent])[0],
						 start)
				.depth;
	node->has_depth = true;
	return node->depth;
}

/* Roughly the squared distance; it only chooses where a walk starts. */
static double
remoteness(const Vertex ends[2], Vertex vertex)
{
	const Vertex along = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
	const Vertex gap = box_gap(box_of_segment(ends[0], ends[1]), vertex);
	const double cross =
		along.x * (vertex.y - ends[0].y) - along.y * (vertex.x - ends[0].x);

	return cross / (along.x * along.x + along.y * along.y) * cross +
		   gap.x * gap.x + gap.y * gap.y;
}

/* A walk from the start of a near segment runs beside it, and crosses few. */
static uint32_t
nearest_node(const SegmentBsp *bsp, Vertex vertex)
{
	BspSearch search = bsp_search(bsp, vertex, vertex, 0);
	const BspNode *nearest = bsp->nodes;
	const BspNode *node;
	double least = INFINITY;

	while ((node = bsp_next_node(&search)) != NULL)
	{
		const double distance = remoteness(first_segment(bsp, node), vertex);

		if (distance <= least)
		{
			least = distance;
			nearest = node;
		}
	}
	return (uint32_t) (nearest - bsp->nodes);
}

PointLocation
bsp_locate(Host *host, Prepared *shape, Vertex vertex)
{
	const SegmentBsp *bsp = shape->bsp;
	uint32_t start;
	PointLocation location;

	if (!box_covers_vertex(shape->area_box, vertex))
		return walk_between(host, shape, vertex, vertex);

	start = nearest_node(bsp, vertex);
	location = walk_between(host, shape,
							first_segment(bsp, &bsp->nodes[start])[0], vertex);
	location.depth += node_depth(host, shape, start);
	return location;
}
