/*
 * triggers.h
 *	  Adds, inspects and removes a watched rule's triggers on its layers.
 */
#ifndef DE9IM_TRIGGERS_H
#define DE9IM_TRIGGERS_H

#include "utils/relcache.h"

#include "saved/watch/members.h"

/* Gives each member table those that it lacks. */
extern void triggers_add(const RuleCatalog *catalog, const SavedRule *rule);

extern void triggers_remove(const RuleCatalog *catalog, const char *rule_name);

/* From the table and those below it, if they have left the layers. */
extern void triggers_remove_from_former_members(const RuleCatalog *catalog,
												const SavedRule *rule,
												Oid table);

/* ENABLE TRIGGER leaves a trigger off for replication.  This mends ours. */
extern void triggers_enable_always(const RuleCatalog *catalog, Oid oid);

/* The names, as String nodes, of the rules with a trigger on the table. */
extern List *rules_of_table(const RuleCatalog *catalog, Oid table,
							bool even_if_disabled);

/* Takes a row of pg_trigger. */
extern bool trigger_is_for_rule(Relation triggers, HeapTuple row,
								const char *rule_name);

/* False once one of the layers has been dropped, even if it was made again. */
extern bool layers_have_triggers(const RuleCatalog *catalog,
								 const SavedRule *rule);

/* Whether the current edits of this table are checked at commit. */
extern bool table_enforces(const RuleCatalog *catalog, Relation table,
						   const char *rule_name);

/*
 * NULL if every edit would be checked under an enforced rule; or else a clause
 * on why not.  Call it as the owner.
 */
extern const char *enforcing_lapse(const RuleCatalog *catalog,
								   const SavedRule *rule, const Check *check);

/* Whether its triggers see every edit of a row, and every TRUNCATE. */
extern bool rows_are_tracked(const RuleCatalog *catalog, const char *rule_name,
							 Oid table);
extern bool truncate_is_tracked(const RuleCatalog *catalog,
								const char *rule_name, Oid table);

#endif /* DE9IM_TRIGGERS_H */
