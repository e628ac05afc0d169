/*
 * run_record.h
 *	  A row of de9im_runs.
 */
#ifndef DE9IM_RUN_RECORD_H
#define DE9IM_RUN_RECORD_H

#include "saved/catalog/rule_catalog.h"
#include "saved/catalog/visibility.h"

/* Stands for NULL. */
#define NO_SIGNATURE 0

typedef struct RunRecord
{
	Reading reading;
	bool reading_changed; /* since the run before */
	int64 fault_count;	  /* with the accepted ones */
	int64 accepted_count;

	/* The rows of each layer, as the last full run counted them. */
	int64 row_count;
	int64 other_row_count; /* 0 if there is no other layer */

	bool is_local;		   /* it checked only the dirty areas */
	int64 rechecked_count; /* the rows that it read there */

	/* What the next run needs in order to check only the dirty areas. */
	int64 signature;
	int64 profile;
} RunRecord;

/* NULL with no run.  The snapshot may be invalid. */
extern RunRecord *run_record_read(const RuleCatalog *catalog,
								  Snapshot snapshot, const char *rule_name);
extern void run_record_write(const RuleCatalog *catalog, const char *rule_name,
							 const RunRecord *run);

/* Removes the run with its faults. */
extern void run_record_delete(const RuleCatalog *catalog,
							  const char *rule_name);

/* For a rule that could not be run, whose last run must not pass for clean. */
extern void run_record_delete_if_clean(const RuleCatalog *catalog,
									   const char *rule_name);

#endif /* DE9IM_RUN_RECORD_H */
