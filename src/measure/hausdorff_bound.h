/*
 * hausdorff_bound.h
 *	  The lower and upper bounds of a branch-and-bound search for the directed
 *	  Hausdorff distance.  Coordinates and distances are scaled as in
 *	  nearest.h.
 */
#ifndef DE9IM_HAUSDORFF_BOUND_H
#define DE9IM_HAUSDORFF_BOUND_H

#include <float.h>

#include "measure/nearest.h"

/* The search ends once no point can be farther than this times the best. */
#define REACH_SLACK 1.008

/* What rounding may do to a distance, as a share of the coordinates' size. */
#define REACH_NOISE (4 * DBL_EPSILON)

typedef struct HausdorffSearch
{
	Host *host;
	const Prepared *target;
	double scale;
	double best; /* the greatest distance from the target found so far */
} HausdorffSearch;

/* An upper bound on distances from the target, and what gave it. */
typedef struct DistanceBound
{
	double bound;
	LineSegment near;
	Vertex corner;	 /* the farthest from near */
	LineSegment far; /* the nearest to that corner */
} DistanceBound;

/* Raises the best distance to the point's, and returns the nearest segment. */
extern LineSegment hausdorff_try_point(HausdorffSearch *search, Vertex point);

/*
 * Bounds the distances throughout the convex hull of the corners, given a
 * segment of the target that is near them.  The corners belong to the shape.
 */
extern DistanceBound hausdorff_bound(HausdorffSearch *search,
									 const Vertex *corners, size_t count,
									 LineSegment near);

static inline bool
hausdorff_may_improve(const HausdorffSearch *search, double bound)
{
	return bound > REACH_SLACK * search->best;
}

#endif /* DE9IM_HAUSDORFF_BOUND_H */
