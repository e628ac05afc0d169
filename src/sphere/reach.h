/*
 * reach.h
 *	  How far a fault goes on the sphere.
 */
#ifndef DE9IM_SPHERE_REACH_H
#define DE9IM_SPHERE_REACH_H

#include "prepared/prepared.h"

/* Like directed_hausdorff, in metres and to 1%. */
extern double sphere_directed_hausdorff(Host *host, Prepared *part,
										const Prepared *target);

#endif /* DE9IM_SPHERE_REACH_H */
