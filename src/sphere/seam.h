/*
 * seam.h
 *	  Joins up areas that were cut along the antimeridian.
 */
#ifndef DE9IM_SEAM_H
#define DE9IM_SEAM_H

#include "sphere/spherical.h"

/*
 * Removes each stretch of the antimeridian that has one polygon or
 * multipolygon on both sides.  If there is any, the shape is freed and a new
 * one returned, in which joined polygons are one element.
 */
extern Prepared *dissolve_seams(Prepared *shape);

#endif /* DE9IM_SEAM_H */
