/*
 * index_coverage.h
 *	  Whether searches by box find every row of an enforced rule's layers.
 */
#ifndef DE9IM_INDEX_COVERAGE_H
#define DE9IM_INDEX_COVERAGE_H

#include "saved/catalog/run_record.h"
#include "saved/catalog/saved_rule.h"

/*
 * Tells that under the active snapshot, and scans the layers if it is not
 * known.  The last run may be NULL.  Call it as the rule's owner.
 */
extern bool index_covers_rows(const RuleCatalog *catalog,
							  const SavedRule *rule, const Check *check,
							  const RunRecord *run);

/* For a new row of which shape_exceeds_key is true. */
extern void index_coverage_note_miss(const RuleCatalog *catalog,
									 const char *rule_name);

/* Forgets all that was learnt of the rows that the snapshot sees. */
extern void index_coverage_clear(const RuleCatalog *catalog, Snapshot snapshot,
								 const char *rule_name);

#endif /* DE9IM_INDEX_COVERAGE_H */
