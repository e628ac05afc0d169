/*
 * trapezoid_search.c
 *	  Searches a trapezoid for the point that is farthest from a target, by
 *	  branch and bound: it halves the longest side, and the better half goes
 *	  first.
 */
#include "measure/trapezoid_search.h"

/* How much farther the point is from the near segment than from the far. */
static double
distance_difference(const DistanceBound *found, Vertex point)
{
	return segment_distance(found->near, point) -
		   segment_distance(found->far, point);
}

static void
bound_trapezoid(HausdorffSearch *search, Trapezoid *trapezoid)
{
	const Vertex centre = trapezoid_centre(trapezoid);
	const DistanceBound found = hausdorff_bound(
		search, trapezoid->corners, 4, hausdorff_try_point(search, centre));

	search->host->poll(search->host);
	trapezoid->bound = found.bound;

	/* The bound is reached where both segments are equally far. */
	if (hausdorff_may_improve(search, trapezoid->bound))
	{
		const double before = distance_difference(&found, centre);
		const double after = distance_difference(&found, found.corner);

		if (before < 0 && after > 0)
			hausdorff_try_point(
				search,
				interpolate(centre, found.corner, before / (before - after)));
	}
}

static double
side_length(const Trapezoid *trapezoid, int side)
{
	const Vertex from = trapezoid->corners[side];
	const Vertex to = trapezoid->corners[(side + 1) % 4];

	return fabs(to.x - from.x) + fabs(to.y - from.y);
}

/* Halves a side, and the one opposite. */
static void
halve_trapezoid(HausdorffSearch *search, const Trapezoid *trapezoid, int side,
				Trapezoid halves[2])
{
	halves[0] = halves[1] = *trapezoid;
	for (int i = 0; i < 2; i++)
	{
		const int from = (side + 2 * i) % 4;
		const int to = (from + 1) % 4;

		halves[i].corners[to] = halves[1 - i].corners[from] =
			interpolate(trapezoid->corners[from], trapezoid->corners[to], 0.5);
	}
	for (int i = 0; i < 2; i++)
		bound_trapezoid(search, &halves[i]);
}

static bool
are_barely_tighter(const HausdorffSearch *search, const Trapezoid halves[2],
				   const Trapezoid *trapezoid)
{
	const double lower = lesser(halves[0].bound, halves[1].bound);

	return hausdorff_may_improve(search, lower) &&
		   lower - search->best > 0.9 * (trapezoid->bound - search->best);
}

static void
explore_trapezoid(HausdorffSearch *search, const Trapezoid *trapezoid)
{
	const double noise =
		REACH_NOISE * box_magnitude(box_of_vertex(trapezoid->corners[0])) +
		DBL_MIN;
	Trapezoid halves[2];
	int longest = 0;
	int better;
	double width;

	if (!hausdorff_may_improve(search, trapezoid->bound))
		return;
	for (int side = 1; side < 4; side++)
	{
		if (side_length(trapezoid, side) > side_length(trapezoid, longest))
			longest = side;
	}
	if (side_length(trapezoid, longest) <= noise)
		return;
	halve_trapezoid(search, trapezoid, longest, halves);

	/* Segments that run along inside the trapezoid need a lengthwise cut. */
	width = greater(side_length(trapezoid, (longest + 1) % 4),
					side_length(trapezoid, (longest + 3) % 4));
	if (are_barely_tighter(search, halves, trapezoid) &&
		width > greater(noise, (REACH_SLACK - 1) / 2 * search->best))
		halve_trapezoid(search, trapezoid, longest + 1, halves);

	better = halves[1].bound > halves[0].bound;
	explore_trapezoid(search, &halves[better]);
	explore_trapezoid(search, &halves[1 - better]);
}

void
search_trapezoid(HausdorffSearch *search, Trapezoid trapezoid)
{
	bound_trapezoid(search, &trapezoid);
	explore_trapezoid(search, &trapezoid);
}
