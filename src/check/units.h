/*
 * units.h
 *	  The unit of a check's snap, tolerance and reach.
 */
#ifndef DE9IM_UNITS_H
#define DE9IM_UNITS_H

#include "check/check.h"

/* Raises an error if the check's units do not suit layers of this SRID. */
extern void units_require_suitable(const Check *check, int32 srid);

/* Warns of a snap or tolerance that is in degrees, and seems too large. */
extern void units_warn_of_degrees(const Check *check, int32 srid);

/* The same for any argument that is known to be in degrees. */
extern void units_warn_if_large(const Check *check, const char *argument,
								double degrees);

#endif /* DE9IM_UNITS_H */
