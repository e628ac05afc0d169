/*
 * distance_arguments.h
 *	  Checks of the arguments that are lengths.
 */
#ifndef DE9IM_DISTANCE_ARGUMENTS_H
#define DE9IM_DISTANCE_ARGUMENTS_H

#include <float.h>

#include "utils/float.h"

static inline double
checked_snap(double snap)
{
	if (unlikely(!(snap >= 0 && snap <= DBL_MAX)))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("invalid snap %s: expected a finite number, 0 or more",
						float8out_internal(snap))));
	return snap;
}

/* As in PostGIS, everything is within an infinite distance. */
static inline double
checked_distance(double distance)
{
	if (unlikely(!(distance >= 0)))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid distance %s: expected 0 or more",
							   float8out_internal(distance))));
	return distance;
}

#endif /* DE9IM_DISTANCE_ARGUMENTS_H */
