/*
 * local_plane.c
 *	  Chooses the plane for a rule's planar algorithms.
 */
#include "postgres.h"

#include "check/rules/local_plane.h"

/* No algorithm looks further from its focus than so many snaps. */
#define SNAPS_OF_MARGIN 4

LocalPlane
plane_around(const Pass *pass, const Prepared *focus)
{
	const double snap = sphere_snap(pass->snap);

	if (pass->metric != METRIC_SPHERE)
		return (LocalPlane){pass->metric, pass->snap};
	return (LocalPlane){
		METRIC_PLANE, snap, true,
		chart_around(pass->host, focus, SNAPS_OF_MARGIN * snap)};
}

LocalPlane
plane_at(const Pass *pass, Vertex focus)
{
	const double snap = sphere_snap(pass->snap);

	if (pass->metric != METRIC_SPHERE)
		return (LocalPlane){pass->metric, pass->snap};
	return (LocalPlane){
		METRIC_PLANE, snap, true,
		chart_of_cap(pass->host, pass->srid,
					 (Cap){vector_of_degrees(focus),
						   SNAPS_OF_MARGIN * snap / EARTH_RADIUS})};
}
