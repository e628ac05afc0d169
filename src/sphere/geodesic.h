/*
 * geodesic.h
 *	  The one call to PROJ.
 */
#ifndef DE9IM_GEODESIC_H
#define DE9IM_GEODESIC_H

#include "geometry/box.h"

/*
 * The length of the shortest path on WGS 84, to 15 nanometres.  In the server,
 * the first call loads a library, and so may raise an error.
 */
extern double geodesic_length(Vertex a, Vertex b);

#endif /* DE9IM_GEODESIC_H */
