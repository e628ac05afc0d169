/*
 * intersects.h
 *	  Whether two shapes share a point.
 */
#ifndef DE9IM_INTERSECTS_H
#define DE9IM_INTERSECTS_H

#include "prepared/prepared.h"

/* Agrees with relate_matrix, on invalid shapes too. */
extern bool shapes_intersect(Host *host, Prepared *a, Prepared *b);

#endif /* DE9IM_INTERSECTS_H */
