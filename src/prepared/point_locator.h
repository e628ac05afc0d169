/*
 * point_locator.h
 *	  Locates a point or a box in a shape's area.
 */
#ifndef DE9IM_POINT_LOCATOR_H
#define DE9IM_POINT_LOCATOR_H

#include "prepared/ray_crossing.h"

/* The shape may gain an index, from its own host. */
extern PointLocation locate_vertex(Host *host, Prepared *shape, Vertex vertex);

/*
 * Finds the depth throughout a box within the area's own.  Returns false if a
 * segment may reach the box.
 */
extern bool locate_box(Host *host, Prepared *shape, Box box, int *depth);

#endif /* DE9IM_POINT_LOCATOR_H */
