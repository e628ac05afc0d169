/*
 * compare.h
 *	  Compares the current faults near some edits with the former ones.
 *
 * Call these as the rule's owner, under the latest snapshot.
 */
#ifndef DE9IM_COMPARE_H
#define DE9IM_COMPARE_H

#include "saved/watch/edits.h"
#include "saved/enforce/growth.h"

typedef struct FaultComparison
{
	const Edits *edits;
	Check check;   /* with a limit on the current faults */
	int64 profile; /* as in a RecheckRequest */
	BoxList boxes; /* the edits to compare at */

	/* The result. */
	BoxList regions;   /* edits elsewhere cannot change it */
	bool is_cut_short; /* at the limit, so there may be more faults */
	bool has_open;	   /* there is a fault that is not accepted */
	bool has_reshaped; /* one of those is not just as it was */
	Growth growth;
} FaultComparison;

extern void compare_faults(FaultComparison *comparison);

/* All the faults that the rule has without the transaction, as FaultCopy. */
extern List *copy_all_former_faults(FaultComparison *comparison,
									MemoryContext context);

#endif /* DE9IM_COMPARE_H */
