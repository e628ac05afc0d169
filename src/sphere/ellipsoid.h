/*
 * ellipsoid.h
 *	  Metres on the WGS 84 ellipsoid, between points and great-circle arcs.
 *
 * A unit vector stands for the point of the ellipsoid that has it as its
 * normal, which is the point of the same longitude and latitude.  No result
 * depends on the order of two points, or on the direction of an arc.
 */
#ifndef DE9IM_ELLIPSOID_H
#define DE9IM_ELLIPSOID_H

#include "geometry/wgs84.h"
#include "sphere/geodesic.h"
#include "sphere/vector.h"

/* No distance here is off by more than this share, and some nanometres. */
#define ELLIPSOID_ERROR 2e-6

typedef struct DistanceBounds
{
	double least;
	double greatest;
} DistanceBounds;

/* Without PROJ.  They are tight nearby, and useless near antipodes. */
extern DistanceBounds ellipsoid_bounds(Vector a, Vector b);

extern double ellipsoid_distance(Vector a, Vector b);

/* The least such distance to a point of the arc, whose ends may be equal. */
extern double ellipsoid_arc_distance(Vector from, Vector to, Vector point);

/* Without PROJ.  They are 0 and infinity unless the arc is short and far. */
extern DistanceBounds ellipsoid_arc_bounds(Vector from, Vector to,
										   Vector point);

/* For a Ruler: the distance between two vertices. */
extern double degrees_distance(Vertex a, Vertex b);

#endif /* DE9IM_ELLIPSOID_H */
