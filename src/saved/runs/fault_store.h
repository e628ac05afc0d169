/*
 * fault_store.h
 *	  Replaces some or all of a rule's rows in de9im_faults.
 */
#ifndef DE9IM_FAULT_STORE_H
#define DE9IM_FAULT_STORE_H

#include "check/recheck.h"
#include "saved/catalog/run_record.h"
#include "saved/runs/exceptions.h"

typedef struct FaultUpdate
{
	RuleFaults faults;
	const RunRecord *former; /* NULL if this is the rule's first run */
	const Recheck *recheck;	 /* NULL unless the check was local */

	/* The rest is filled by fault_update_start. */
	KnownFaults known;
	KnownFault **matches; /* of each found fault */
	int64 replaced_count;
	int64 replaced_accepted;
} FaultUpdate;

/*
 * Prepares to replace the faults that the check supersedes by those found.  It
 * may read the layers: call it with the check's snapshot and identity.
 */
extern void fault_update_start(FaultUpdate *update);

/*
 * Stores the faults and the run, whose counts of faults it fills in.  With
 * keeps_fixed, the faults that are gone are listed as fixed.
 */
extern void fault_update_finish(FaultUpdate *update, RunRecord *run,
								bool keeps_fixed);

#endif /* DE9IM_FAULT_STORE_H */
