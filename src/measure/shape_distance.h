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

#endif /* DE9IM_SHAPE_DISTANCE_H */
