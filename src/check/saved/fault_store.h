/*
 * fault_store.h
 *	  Replaces some or all of a rule's rows in de9im_faults.
 */
#ifndef DE9IM_FAULT_STORE_H
#define DE9IM_FAULT_STORE_H

#include "check/saved/known_faults.h"
#include "check/saved/run_record.h"

typedef struct FaultUpdate
{
	const RuleCatalog *catalog;
	const char *rule_name;
	FoundFaults *found;
	KnownFaults known;
	Fingerprinter *printer;
	int64 replaced_count;
	int64 replaced_accepted;
} FaultUpdate;

/*
 * Prepares to replace the rule's faults by those found.  It may read the
 * layers: call it with the check's snapshot and identity.
 */
extern FaultUpdate fault_update_start(const RuleCatalog *catalog,
									  const char *rule_name,
									  const Check *check, FoundFaults *found);

/*
 * Stores the faults and the run, whose counts it fills in.  The former run may
 * be NULL.  With keeps_fixed, the faults that are gone are listed as fixed.
 */
extern void fault_update_finish(FaultUpdate *update, RunRecord *run,
								const RunRecord *former, bool keeps_fixed);

#endif /* DE9IM_FAULT_STORE_H */
