/*
 * make_valid.h
 *	  Makes a shape of any type valid, as docs/validity.md says.
 *
 * Working memory is left to the host.
 */
#ifndef DE9IM_MAKE_VALID_H
#define DE9IM_MAKE_VALID_H

#include "valid/validate.h"

/* The shape can be related.  Returns NO_SHAPE if it is valid as it is. */
extern StoredShape make_valid(Host *host, const Shape *shape);

/* What differs between the plane and the sphere. */
typedef struct ValidityMethod
{
	/* As validate_shape. */
	ValidityFaultList (*validate)(Host *host, const Shape *shape,
								  Prepared *prepared, size_t limit);

	/* For an area with a vertex.  Returns NO_SHAPE if all has collapsed. */
	StoredShape (*rebuild_area)(Host *host, const Shape *area);
} ValidityMethod;

extern StoredShape make_valid_by(Host *host, const Shape *shape,
								 const ValidityMethod *method);

/* A parent for valid members, with the SRID and ordinates of the first. */
extern StoredShape collect_members(Host *host, ShapeType parent,
								   const Shape *members, size_t count);

#endif /* DE9IM_MAKE_VALID_H */
