/*
 * shape_distance.h
 *	  The distance between two shapes.
 */
#ifndef DE9IM_SHAPE_DISTANCE_H
#define DE9IM_SHAPE_DISTANCE_H

#include "prepared/prepared.h"

/*
 * The least double for which shapes_within_distance holds; infinity if that is
 * above the limit.  Neither shape is empty.
 */
extern double shapes_distance(Host *host, Prepared *a, Prepared *b,
							  double limit);

/*
 * The same with nothing prepared, for a point, a line or a ring of a few
 * vertices, in the plane.  Returns false for any other pair, and for most
 * whose boxes meet.  The shapes may come from shape_peek.
 */
extern bool small_shapes_distance(const Shape *a, const Shape *b,
								  double *distance);

#endif /* DE9IM_SHAPE_DISTANCE_H */
