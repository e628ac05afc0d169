/*
 * lonlat_measure.h
 *	  Distance and reach in metres, for shapes in longitude and latitude.
 */
#ifndef DE9IM_LONLAT_MEASURE_H
#define DE9IM_LONLAT_MEASURE_H

#include "prepared/prepared.h"

/* False if either shape is empty. */
extern bool lonlat_shapes_within(Host *host, Prepared *a, Prepared *b,
								 double metres);

/* Neither shape is empty.  Infinite if it is above the limit. */
extern double lonlat_shapes_distance(Host *host, Prepared *a, Prepared *b,
									 double limit);

/* As directed_hausdorff, by the scale at the farthest point. */
extern double lonlat_directed_hausdorff(Host *host, Prepared *part,
										const Prepared *target);

#endif /* DE9IM_LONLAT_MEASURE_H */
