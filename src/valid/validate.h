/*
 * validate.h
 *	  Finds what makes a shape invalid under the OGC's rules, and where.
 */
#ifndef DE9IM_VALIDATE_H
#define DE9IM_VALIDATE_H

#include "prepared/prepared.h"
#include "valid/validity_fault.h"

/*
 * Lists the shape's faults, and stops looking once it has found limit.  The
 * caller releases the items.  prepared is the shape's, or NULL to have it
 * prepared here.
 */
extern ValidityFaultList validate_shape(Host *host, const Shape *shape,
										Prepared *prepared, size_t limit);

/* The part of that which needs no geometry: too few points, or loose ends. */
extern ValidityFaultList validate_vertices(Host *host, const Shape *shape,
										   const Prepared *prepared);

extern ValidityFault fault_of_unrelatable(const ShapeError *fault);

#endif /* DE9IM_VALIDATE_H */
