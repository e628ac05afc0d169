/*
 * metres.h
 *	  Refuses to measure in metres where WGS 84's would be wrong.
 */
#ifndef DE9IM_METRES_H
#define DE9IM_METRES_H

#include "geometry/shape.h"

/* The share by which a length on WGS 84 may differ from the SRID's own. */
#define MEASURE_ACCURACY 1e-6
#define CHECK_ACCURACY 0.01

/*
 * Raises an error unless the SRID has degrees, on an ellipsoid that is
 * so near to WGS 84.  In the plane, one with no definition is taken on trust.
 */
extern void require_like_wgs84(int32 tagged_srid, double accuracy);

extern double widen_for_ellipsoid(int32 tagged_srid, double distance);

static inline bool
may_have_other_ellipsoid(int32 srid)
{
	return srid_is_geodetic(srid) && srid != SRID_GEODETIC + SRID_WGS84;
}

/*
 * A distance on WGS 84 that reaches as far as this one does in the SRID.  A
 * search takes it, as the test that follows may be PostGIS's, which is right
 * on any ellipsoid.
 */
static inline double
search_distance(int32 srid, double distance)
{
	return unlikely(may_have_other_ellipsoid(srid)) && distance > 0
			   ? widen_for_ellipsoid(srid, distance)
			   : distance;
}

/* For a function that measures.  Only on the sphere does it give metres. */
static inline void
require_measurable(int32 srid)
{
	if (unlikely(may_have_other_ellipsoid(srid)))
		require_like_wgs84(srid, MEASURE_ACCURACY);
}

/* For one that is given a distance or a snap. */
static inline void
require_measurable_for(int32 srid, double distance)
{
	if (distance > 0)
		require_measurable(srid);
}

#endif /* DE9IM_METRES_H */
