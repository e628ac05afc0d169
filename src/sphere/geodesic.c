/*
 * geodesic.c
 *	  The one call to PROJ.
 *
 * For the server this is built into a library of its own, de9im_proj;
 * src/geodesic_loader.c says why.
 */
#include "sphere/geodesic.h"

#include <geodesic.h>
#include <stddef.h>

#include "geometry/wgs84.h"

__attribute__((visibility("default"))) double
geodesic_length(Vertex a, Vertex b)
{
	static struct geod_geodesic wgs84;
	double metres;

	if (wgs84.a == 0)
		geod_init(&wgs84, WGS84_MAJOR, WGS84_FLATTENING);

	/* Rounding must not make the order matter. */
	if (vertex_compare(a, b) > 0)
		return geodesic_length(b, a);
	geod_inverse(&wgs84, a.y, a.x, b.y, b.x, &metres, NULL, NULL);
	return metres;
}
