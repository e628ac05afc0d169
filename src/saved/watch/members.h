/*
 * members.h
 *	  The tables that hold a rule's rows, and whether triggers can follow them.
 */
#ifndef DE9IM_MEMBERS_H
#define DE9IM_MEMBERS_H

#include "storage/lockdefs.h"

#include "saved/catalog/saved_rule.h"

static inline int
saved_layer_count(const SavedRule *rule)
{
	return rule->other.table != NULL ? 2 : 1;
}

/* InvalidOid if the layer is gone, or the rule has no such side. */
static inline Oid
saved_layer_oid(const SavedRule *rule, int side)
{
	const Reference *table = side == 0 ? rule->layer.table : rule->other.table;

	return table != NULL ? table->oid : InvalidOid;
}

/* The layers with their partitions and children, locked. */
extern List *member_tables(const SavedRule *rule, LOCKMODE mode);

/* Whether it is the layer, or one of its partitions or children. */
extern bool table_is_in_layer(Oid table, Oid layer);
extern bool table_is_member(Oid table, const SavedRule *rule);

extern bool user_owns_table(Oid table);

/*
 * NULL, or a clause on why edits cannot be tracked.  It locks the members.
 * Call it as the owner, or else with no check, to look only at the tables.
 */
extern const char *untrackable_reason(const SavedRule *rule,
									  const Check *check);

/* Raises an error with such a reason, unless it is NULL. */
extern void refuse_to_enforce(const SavedRule *rule, const char *reason);

#endif /* DE9IM_MEMBERS_H */
