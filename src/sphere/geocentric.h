/*
 * geocentric.h
 *	  Boxes in the space around the unit sphere, as PostGIS's indexes keep
 *	  them.
 */
#ifndef DE9IM_GEOCENTRIC_H
#define DE9IM_GEOCENTRIC_H

#include "sphere/vector.h"

typedef struct GeocentricBox
{
	Vector low;
	Vector high;
} GeocentricBox;

/*
 * Holds every point within so many metres of a box of longitudes and
 * latitudes, which must not be empty.
 */
extern GeocentricBox geocentric_box_around(Box degrees, double metres);

#endif /* DE9IM_GEOCENTRIC_H */
