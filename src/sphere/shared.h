/*
 * shared.h
 *	  The area, or the length of the lines, that two geodetic shapes share.
 */
#ifndef DE9IM_SPHERE_SHARED_H
#define DE9IM_SPHERE_SHARED_H

#include "measure/shared_edges.h"

/* In square metres or metres of the WGS 84 ellipsoid, as snapped. */
extern double sphere_shared_measure(Host *host, Prepared *a, Prepared *b,
									SharedPart part, double snap);

#endif /* DE9IM_SPHERE_SHARED_H */
