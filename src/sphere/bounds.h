/*
 * bounds.h
 *	  Boxes in longitude and latitude around shapes on the sphere.
 *
 * Such a box never wraps: one that reaches the antimeridian or a pole has all
 * longitudes.  It also has a margin of the least snap.  So the boxes of shapes
 * that intersect meet as planar boxes do.  They are not tight, so the box of a
 * shape need not cover that of a shape within it.
 */
#ifndef DE9IM_BOUNDS_H
#define DE9IM_BOUNDS_H

#include "geometry/host.h"
#include "geometry/shape.h"

/* Like shape_compute_box, for a geodetic shape.  Leaves nothing allocated. */
extern bool sphere_compute_box(Host *host, const Shape *shape, Box *box,
							   ShapeError *fault);

/*
 * A box that holds every point within so many metres of this one.  An empty
 * box stays empty.
 */
extern Box sphere_box_expand(Box box, double metres);

#endif /* DE9IM_BOUNDS_H */
