/*
 * crossing.c
 *	  The pair of doubles that is nearest to where two segments cross.
 *
 * It is computed in twice the precision, with a bound on the error.  Only if
 * that leaves the rounding in doubt is it computed exactly.
 */
#include "geometry/crossing.h"

#include <float.h>

#include "geometry/double_double.h"
#include "geometry/exact_point.h"

typedef struct Offset
{
	DoubleDouble x;
	DoubleDouble y;
} Offset;

static inline Offset
offset_between(Vertex from, Vertex to)
{
	return (Offset){two_sum(to.x, -from.x), two_sum(to.y, -from.y)};
}

/* Adds to the error a bound on that of the result. */
static inline DoubleDouble
offset_cross(Offset a, Offset b, double *error)
{
	const DoubleDouble left = dd_multiply(a.x, b.y);
	const DoubleDouble right = dd_multiply(a.y, b.x);

	*error += 2 * DOUBLE_DOUBLE_ERROR * (fabs(left.high) + fabs(right.high)) +
			  DBL_MIN;
	return dd_subtract(left, right);
}

/* Rounds start + share * step, or returns false.  The share is from 0 to 1. */
static inline bool
interpolate(double start, DoubleDouble step, DoubleDouble share,
			double share_error, double *result)
{
	const DoubleDouble value =
		dd_add((DoubleDouble){start, 0}, dd_multiply(share, step));

	*result = value.high;
	return dd_rounds_surely(
		value, fabs(step.high) * (share_error + 4 * DOUBLE_DOUBLE_ERROR) +
				   fabs(start) * DOUBLE_DOUBLE_ERROR + DBL_MIN);
}

Vertex
rounded_crossing(const Vertex a[2], const Vertex b[2])
{
	const Offset along_a = offset_between(a[0], a[1]);
	const Offset along_b = offset_between(b[0], b[1]);
	double error = 0;
	const DoubleDouble part =
		offset_cross(offset_between(a[0], b[0]), along_b, &error);
	const DoubleDouble whole = offset_cross(along_a, along_b, &error);
	const DoubleDouble share = dd_divide(part, whole);
	const double share_error = 2 * error / fabs(whole.high);

	/* A level or upright segment gives a coordinate, even if that is 0. */
	const Box common = box_intersection(box_of_segment(a[0], a[1]),
										box_of_segment(b[0], b[1]));
	Vertex at = {common.xmin, common.ymin};

	if (share_error < 1 &&
		(common.xmin == common.xmax ||
		 interpolate(a[0].x, along_a.x, share, share_error, &at.x)) &&
		(common.ymin == common.ymax ||
		 interpolate(a[0].y, along_a.y, share, share_error, &at.y)))
		return at;
	return exact_point_of_crossing(a, b).rounded;
}
