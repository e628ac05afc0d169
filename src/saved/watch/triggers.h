/*
 * triggers.h
 *	  Adds, inspects and removes a watched rule's triggers on its layers.
 */
#ifndef DE9IM_TRIGGERS_H
#define DE9IM_TRIGGERS_H

#include "storage/lockdefs.h"
#include "utils/relcache.h"

#include "saved/catalog/saved_rule.h"

/* NULL, or a clause on why edits cannot be tracked.  Call as the owner. */
extern const char *untrackable_reason(const Check *check);

/* The layers with their partitions and children, locked. */
extern List *member_tables(const Check *check, LOCKMODE mode);

/* Whether it is the layer, or one of its partitions or children. */
extern bool table_is_in_layer(Oid table, Oid layer);

/* The rule must have none yet. */
extern void triggers_add(const RuleCatalog *catalog, const SavedRule *rule,
						 const Check *check);
extern void triggers_remove(const RuleCatalog *catalog, const char *rule_name);

/* False once one of the layers has been dropped, even if it was made again. */
extern bool layers_have_triggers(const RuleCatalog *catalog,
								 const SavedRule *rule);

/* Whether edits of this table must pass the rule at commit. */
extern bool table_enforces(const RuleCatalog *catalog, Relation table,
						   const char *rule_name);

/* The first also warns if the triggers are not as they were made. */
extern bool table_is_tracked(const RuleCatalog *catalog, const SavedRule *rule,
							 Oid table);
extern bool truncate_is_tracked(const RuleCatalog *catalog,
								const char *rule_name, Oid table);

/* Appends text that changes whenever one of the table's triggers does. */
extern void triggers_describe(StringInfo text, const char *rule_name,
							  Oid table);

#endif /* DE9IM_TRIGGERS_H */
