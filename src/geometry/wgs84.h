/*
 * wgs84.h
 *	  The ellipsoid on which metres are measured.
 */
#ifndef DE9IM_WGS84_H
#define DE9IM_WGS84_H

#include "geometry/box.h"

#define WGS84_MAJOR 6378137.0
#define WGS84_FLATTENING (1 / 298.257223563)

/* The square of the eccentricity. */
#define WGS84_E2 (WGS84_FLATTENING * (2 - WGS84_FLATTENING))

/*
 * Every radius of curvature is between these, with 6e-5 of it to spare.  So a
 * distance is between these multiples of the angle on the sphere.
 */
#define LEAST_RADIUS 6335000.0
#define GREATEST_RADIUS 6400000.0

/*
 * The radii across (x) and along (y) the meridian, from the latitude's sine.
 */
static inline Vertex
wgs84_radii(double sine)
{
	const double w = 1 - WGS84_E2 * sine * sine;
	const double across = WGS84_MAJOR / sqrt(w);

	return (Vertex){across, across * (1 - WGS84_E2) / w};
}

#endif /* DE9IM_WGS84_H */
