/*
 * validate.h
 *	  Finds what makes a geodetic shape invalid, and where.
 */
#ifndef DE9IM_SPHERE_VALIDATE_H
#define DE9IM_SPHERE_VALIDATE_H

#include "valid/validate.h"

/* Like validate_shape.  A seam on the antimeridian is no fault. */
extern ValidityFaultList sphere_validate(Host *host, const Shape *shape,
										 Prepared *prepared, size_t limit);

#endif /* DE9IM_SPHERE_VALIDATE_H */
