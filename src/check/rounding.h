/*
 * rounding.h
 *	  Tells the user when most faults are only the rounding of coordinates.
 */
#ifndef DE9IM_CHECK_ROUNDING_H
#define DE9IM_CHECK_ROUNDING_H

#include "check/job.h"

/*
 * The snap that docs/snap.md advises for coordinates like those of the job's
 * sound rows, in the check's unit.  It is 0 if there are none.
 */
extern double rounding_snap(Job *job);

extern void notify_of_rounding(const Check *check, RoundingFaults faults);

#endif /* DE9IM_CHECK_ROUNDING_H */
