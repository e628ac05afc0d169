/*
 * point_locator.h
 *	  Locates a point among a shape's segments.
 */
#ifndef DE9IM_POINT_LOCATOR_H
#define DE9IM_POINT_LOCATOR_H

#include "relate/prepared.h"
#include "relate/exact_point.h"

typedef struct PointLocation
{
	/*
	 * How many polygons cover the plane just right of the point, and a far
	 * smaller step above it.  An invalid one may count as -1.
	 */
	int depth;
	bool on_segment;
} PointLocation;

extern PointLocation locate_exact_point(const Prepared *shape,
										const ExactPoint *site);

/* The same answer, sooner for a shape that is probed often. */
extern PointLocation locate_vertex(Host *host, Prepared *shape, Vertex vertex);

/* Counts only the segments that begin at or left of x = limit. */
extern PointLocation locate_up_to(const Prepared *shape, Vertex vertex,
								  double limit);

/*
 * Finds the depth throughout a box within the area's own.  Returns false if a
 * segment may reach the box.
 */
extern bool locate_box(Host *host, Prepared *shape, Box box, int *depth);

#endif /* DE9IM_POINT_LOCATOR_H */
