/*
 * dirty_areas.h
 *	  The places where a watched rule's layers were edited since its last run.
 */
#ifndef DE9IM_DIRTY_AREAS_H
#define DE9IM_DIRTY_AREAS_H

#include "saved/watch/edits.h"

/* A key that editors can choose without waiting for each other. */
extern Datum random_uuid(void);

/* Writes to de9im_dirty_areas the edits that no run has seen. */
extern void dirty_areas_save(const Edits *edits);

/*
 * Removes and returns those of the edits that the snapshot sees, with this
 * transaction's own.
 */
extern BoxList dirty_areas_take(const RuleCatalog *catalog, Snapshot snapshot,
								const char *rule_name);

/* Whether dirty_areas_take would give any, under the active snapshot. */
extern bool dirty_areas_exist(const RuleCatalog *catalog,
							  const char *rule_name);

/* Removes all that have been committed. */
extern void dirty_areas_clear(const RuleCatalog *catalog,
							  const char *rule_name);

#endif /* DE9IM_DIRTY_AREAS_H */
