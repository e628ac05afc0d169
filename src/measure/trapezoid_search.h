/*
 * trapezoid_search.h
 *	  Searches a trapezoid for the point that is farthest from a target.
 */
#ifndef DE9IM_TRAPEZOID_SEARCH_H
#define DE9IM_TRAPEZOID_SEARCH_H

#include "measure/hausdorff_bound.h"

/* A convex piece of a shape, which may have no width: its corners in turn. */
typedef struct Trapezoid
{
	Vertex corners[4];
	double bound;
} Trapezoid;

extern void search_trapezoid(HausdorffSearch *search, Trapezoid trapezoid);

static inline Trapezoid
trapezoid_between(LineSegment first, LineSegment second)
{
	return (Trapezoid){{first.from, first.to, second.to, second.from}};
}

static inline Vertex
trapezoid_centre(const Trapezoid *trapezoid)
{
	return interpolate(
		interpolate(trapezoid->corners[0], trapezoid->corners[1], 0.5),
		interpolate(trapezoid->corners[2], trapezoid->corners[3], 0.5), 0.5);
}

#endif /* DE9IM_TRAPEZOID_SEARCH_H */
