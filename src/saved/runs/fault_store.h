/*
 * fault_store.h
 *	  Replaces some or all of a rule's rows in de9im_faults.
 */
#ifndef DE9IM_FAULT_STORE_H
#define DE9IM_FAULT_STORE_H

#include "check/recheck.h"
#include "saved/runs/known_faults.h"
#include "saved/catalog/run_record.h"

typedef struct FaultUpdate
{
	const RuleCatalog *catalog;
	const char *rule_name;
	FoundFaults *found;

	/* If the check was local: its result, and the stored faults near it. */
	const Recheck *recheck;
	SPITupleTable *nearby;

	/* The rest is filled by fault_update_start. */
	KnownFaults known;
	Fingerprints *prints; /* of each found fault */
	int64 replaced_count;
	int64 replaced_accepted;
} FaultUpdate;

/*
 * Prepares to replace the faults that the check supersedes by those found.  It
 * may read the layers: call it with the check's snapshot and identity.
 */
extern void fault_update_start(FaultUpdate *update, const Check *check);

/*
 * Stores the faults and the run, whose counts it fills in.  The former run may
 * be NULL.  With keeps_fixed, the faults that are gone are listed as fixed.
 */
extern void fault_update_finish(FaultUpdate *update, RunRecord *run,
								const RunRecord *former, bool keeps_fixed);

#endif /* DE9IM_FAULT_STORE_H */
