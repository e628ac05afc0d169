/*
 * hausdorff_bound.c
 *	  Bounds the distance from a convex region to a shape's segments.
 *
 * The distance to one segment is a convex function, and so is the mean of two
 * such.  Each is at least the distance to the whole shape, and is greatest at
 * a corner of the region.  These bounds stay tight along a sliver, however
 * long.
 */
#include "measure/hausdorff_bound.h"

LineSegment
hausdorff_try_point(HausdorffSearch *search, Vertex point)
{
	const LineSegment nearest =
		nearest_segment(search->target, search->scale, point);

	search->best = greater(search->best, segment_distance(nearest, point));
	return nearest;
}

/* Rounding noise is taken off the bound, since no split would remove it. */
DistanceBound
hausdorff_bound(HausdorffSearch *search, const Vertex *corners, size_t count,
				LineSegment near)
{
	DistanceBound result = {-1, near};
	double greatest_sum = 0;
	Box box = box_of_segment(near.from, near.to);

	for (size_t i = 0; i < count; i++)
	{
		const double distance = segment_distance(near, corners[i]);

		box = box_union(box, box_of_vertex(corners[i]));
		if (distance > result.bound)
		{
			result.bound = distance;
			result.corner = corners[i];
		}
	}
	result.far = hausdorff_try_point(search, result.corner);
	if (!hausdorff_may_improve(search, result.bound))
		return result;

	for (size_t i = 0; i < count; i++)
		greatest_sum = greater(greatest_sum,
							   segment_distance(near, corners[i]) +
								   segment_distance(result.far, corners[i]));
	box = box_union(box, box_of_segment(result.far.from, result.far.to));
	result.bound = lesser(result.bound, greatest_sum / 2) -
				   REACH_NOISE * box_magnitude(box);
	return result;
}
