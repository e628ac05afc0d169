/*
 * prepare.h
 *	  Makes a geodetic shape ready for relating.
 */
#ifndef DE9IM_SPHERE_PREPARE_H
#define DE9IM_SPHERE_PREPARE_H

#include "prepared/prepared.h"

/* Like prepare_shape, but the result does not point into the shape. */
extern Prepared *sphere_prepare(Host *host, const Shape *shape,
								ShapeError *fault);

#endif /* DE9IM_SPHERE_PREPARE_H */
