/*
 * shape_distance.h
 *	  The distance between two shapes.
 */
#ifndef DE9IM_SHAPE_DISTANCE_H
#define DE9IM_SHAPE_DISTANCE_H

#include "prepared/prepared.h"

/*
 * The least double for which shapes_within_distance holds, which may be
 * infinite.  Neither shape is empty.
 */
extern double shapes_distance(Host *host, Prepared *a, Prepared *b);

/*
 * Quicker, as the nearest segment is chosen in floating point: a near tie may
 * go the wrong way.  Infinite if the distance is above the limit.
 */
extern double vertex_shape_distance(Host *host, Vertex point, Prepared *shape,
									double limit);

#endif /* DE9IM_SHAPE_DISTANCE_H */
