/*
 * growth.h
 *	  Finds the faults that leave some place with more than it had before.
 */
#ifndef DE9IM_GROWTH_H
#define DE9IM_GROWTH_H

#include "saved/enforce/fault_copy.h"

typedef struct Growth
{
	List *added;	   /* those of the current faults that make the excess */
	bool meets_former; /* one of them is partly where a former fault was */
} Growth;

/*
 * Takes two lists of FaultCopy.  Each former fault makes room for one current
 * fault at each point of its location, give or take the rounding of crossings.
 * Earlier current faults take that room first.
 */
extern Growth find_growth(const List *current, const List *former);

#endif /* DE9IM_GROWTH_H */
