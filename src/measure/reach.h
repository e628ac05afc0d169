/*
 * reach.h
 *	  How far a fault goes, taken over all its points.
 *
 * Each result is less than 1% below the true value, and not above it, give or
 * take the precision of the coordinates.
 */
#ifndef DE9IM_REACH_H
#define DE9IM_REACH_H

#include "prepared/prepared.h"

/*
 * The greatest distance from a point of the part to the target's segments and
 * points.  So it is a depth if the part lies in the target's area.
 */
extern double directed_hausdorff(Host *host, Prepared *part,
								 const Prepared *target);

/* The diameter of the largest circle in the area. */
extern double inscribed_circle_diameter(Host *host, Prepared *area);

#endif /* DE9IM_REACH_H */
