/*
 * reach.h
 *	  How far a fault goes, taken over all its points.
 *
 * Each result is less than 1% below the true value, and not above it, give or
 * take the precision of the coordinates.
 */
#ifndef DE9IM_REACH_H
#define DE9IM_REACH_H

#include "engine/prepared.h"

/*
 * The greatest distance from a point of the part, which lies outside the
 * target's area, to the target, which is not empty.
 */
extern double reach_outside(Host *host, Prepared *part, Prepared *target);

/*
 * The greatest distance from a point of the part, which lies in the area, to
 * one of the area's segments.
 */
extern double reach_inside(Host *host, Prepared *part, Prepared *area);

/* The diameter of the largest circle in the area. */
extern double reach_across(Host *host, Prepared *area);

#endif /* DE9IM_REACH_H */
