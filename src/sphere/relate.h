/*
 * relate.h
 *	  The DE-9IM matrix of two geodetic shapes.
 *
 * A snap is in metres, and counts as at least the least one.
 */
#ifndef DE9IM_SPHERE_RELATE_H
#define DE9IM_SPHERE_RELATE_H

#include "snap/condition.h"

extern Matrix sphere_matrix(Host *host, Prepared *a, Prepared *b,
							BoundaryRule rule, double snap);

extern bool sphere_condition_holds(Host *host, SpatialCondition condition,
								   Prepared *a, Prepared *b,
								   BoundaryRule rule);

#endif /* DE9IM_SPHERE_RELATE_H */
