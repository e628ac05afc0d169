/*
 * proximity.h
 *	  Point location and distances on the sphere.
 *
 * A shape's facets are its arcs and its point members.  A cap's radius is an
 * angle, but metres are those of the ellipsoid.
 */
#ifndef DE9IM_PROXIMITY_H
#define DE9IM_PROXIMITY_H

#include "sphere/spherical.h"

/*
 * How many polygons cover the point.  The shape has an area.  Within some
 * nanometres of a ring, the answer may be that of either side.
 */
extern int sphere_depth(Host *host, const SphericalShape *shape, Vector point);

/* For rings that may enclose the rest of the globe, and not their own cap. */
extern void extend_cap_over_area(Host *host, SphericalShape *shape);

/* Returns false to stop the search. */
typedef bool (*RunVisitor)(void *context, const ArcRun *run);

/*
 * Visits in order the runs that may reach the cap.  Returns false if a visit
 * ended the search.
 */
extern bool visit_runs_in_cap(Host *host, const SphericalShape *shape, Cap cap,
							  RunVisitor visit, void *context);

extern bool facets_reach_cap(Host *host, const SphericalShape *shape, Cap cap);

extern bool facets_within_distance(Host *host, const SphericalShape *a,
								   const SphericalShape *b, double metres);

/* The least distance between their facets, or infinity if above the limit. */
extern double facets_distance(Host *host, const SphericalShape *a,
							  const SphericalShape *b, double limit);

/* The distance is at least the least snap.  False for an empty shape. */
extern bool sphere_within_distance(Host *host, Prepared *a, Prepared *b,
								   double metres);

/*
 * The least distance for which that holds, or infinity if it is above the
 * limit.  Neither shape is empty.
 */
extern double sphere_distance(Host *host, Prepared *a, Prepared *b,
							  double limit);

#endif /* DE9IM_PROXIMITY_H */
