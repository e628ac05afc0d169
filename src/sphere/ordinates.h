/*
 * ordinates.h
 *	  Gives the new vertices of a geodetic shape their Z and M.
 */
#ifndef DE9IM_ORDINATES_H
#define DE9IM_ORDINATES_H

#include "geometry/builder.h"

/*
 * Overwrites Z and M at each vertex of the rebuilt shape that is on a straight
 * edge of the original, and is no vertex of it.  Both have the same ordinates.
 */
extern void sphere_interpolate_ordinates(Host *host, const Shape *original,
										 StoredShape rebuilt);

#endif /* DE9IM_ORDINATES_H */
