/*
 * make_valid.h
 *	  Makes a geodetic shape valid on the sphere.
 */
#ifndef DE9IM_SPHERE_MAKE_VALID_H
#define DE9IM_SPHERE_MAKE_VALID_H

#include "geometry/builder.h"

/* Like make_valid and find_loops.  Working memory is left to the host. */
extern StoredShape sphere_make_valid(Host *host, const Shape *shape);
extern StoredShape sphere_find_loops(Host *host, const Shape *shape);

#endif /* DE9IM_SPHERE_MAKE_VALID_H */
