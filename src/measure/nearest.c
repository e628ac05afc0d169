/*
 * nearest.c
 *	  Distances to a shape's segments and points, in floating point.
 */
#include "measure/nearest.h"

#include "index/nearest_first.h"

typedef struct NearestSegmentSearch
{
	const Prepared *shape;
	double scale;
	Vertex point;
	LineSegment best;
	double best_squared;
} NearestSegmentSearch;

static inline double
squared_length(double x, double y)
{
	return x * x + y * y;
}

static inline double
squared_distance(LineSegment segment, Vertex point)
{
	const Vertex along = {segment.to.x - segment.from.x,
						  segment.to.y - segment.from.y};
	const Vertex offset = {point.x - segment.from.x, point.y - segment.from.y};
	const double length = squared_length(along.x, along.y);
	const double progress = along.x * offset.x + along.y * offset.y;
	const double cross = along.x * offset.y - along.y * offset.x;

	if (progress <= 0)
		return squared_length(offset.x, offset.y);
	if (progress >= length)
		return squared_length(point.x - segment.to.x, point.y - segment.to.y);
	return cross / length * cross;
}

double
segment_distance(LineSegment segment, Vertex point)
{
	return sqrt(squared_distance(segment, point));
}

static inline void
consider(NearestSegmentSearch *search, Vertex from, Vertex to)
{
	const LineSegment segment = {vertex_scale(from, search->scale),
								 vertex_scale(to, search->scale)};
	const double squared = squared_distance(segment, search->point);

	if (squared < search->best_squared)
	{
		search->best = segment;
		search->best_squared = squared;
	}
}

static inline double
squared_gap(void *context, Box box, uint32_t first, uint32_t last)
{
	const NearestSegmentSearch *search = context;
	const Vertex gap = box_gap(box_scale(box, search->scale), search->point);

	return squared_length(gap.x, gap.y);
}

/* Points are sorted by x, so each direction ends where x alone is too far. */
static void
search_points(NearestSegmentSearch *search, ptrdiff_t first, ptrdiff_t step)
{
	const Prepared *shape = search->shape;

	for (ptrdiff_t i = first; i >= 0 && i < (ptrdiff_t) shape->point_count;
		 i += step)
	{
		const Vertex at = shape->points[i].at;

		if (squared_length(at.x * search->scale - search->point.x, 0) >=
			search->best_squared)
			return;
		consider(search, at, at);
	}
}

LineSegment
nearest_segment(const Prepared *shape, double scale, Vertex point)
{
	NearestSegmentSearch search = {
		shape, scale, point, {point, point}, INFINITY};
	NearestBoxSearch runs;
	uint32_t item;

	boxtree_nearest_search(&shape->tree, &runs);
	while (search.best_squared > 0 &&
		   boxtree_nearest_next(&runs, search.best_squared, squared_gap,
								&search, &item))
	{
		const Run *run = &shape->runs[item];

		for (uint32_t i = 0; i < run->segments; i++)
			consider(&search, run->vertices[i], run->vertices[i + 1]);
	}
	if (!box_is_empty(shape->point_box))
	{
		const ptrdiff_t middle =
			prepared_points_from(shape, point.x / scale) - shape->points;

		search_points(&search, middle, 1);
		search_points(&search, middle - 1, -1);
	}
	return search.best;
}
