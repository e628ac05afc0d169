/*
 * ray_crossing.h
 *	  Locates a point by counting the segments that a ray from it crosses.
 */
#ifndef DE9IM_RAY_CROSSING_H
#define DE9IM_RAY_CROSSING_H

#include "geometry/exact_point.h"
#include "prepared/prepared.h"

typedef struct PointLocation
{
	/*
	 * How many polygons cover the plane just right of the point, and a far
	 * smaller step above it.  An invalid one may count as -1.
	 */
	int depth;

	/* Packed, so that the whole is returned in one register. */
	uint32_t on_segment : 1;
	uint32_t runs : 31; /* that a ray had to look at */
} PointLocation;

extern PointLocation locate_exact_point(const Prepared *shape,
										const ExactPoint *point);

/* For a shape that has a short_chain. */
extern PointLocation locate_in_short_chain(const Prepared *shape,
										   Vertex vertex);

/* Counts only the segments that begin at or left of x = limit. */
extern PointLocation locate_up_to(const Prepared *shape, Vertex vertex,
								  double limit);

#endif /* DE9IM_RAY_CROSSING_H */
