/*
 * members.c
 *	  The tables that hold a rule's rows, and whether triggers can follow them.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "check/layer/direct_scan.h"
#include "saved/watch/members.h"

List *
member_tables(const SavedRule *rule, LOCKMODE mode)
{
	List *tables = NIL;

	for (int side = 0; side < saved_layer_count(rule); side++)
	{
		const Oid layer = saved_layer_oid(rule, side);
		List *inheritors;

		LockRelationOid(layer, mode);
		inheritors = find_all_inheritors(layer, mode, NULL);
		tables = side == 0 ? inheritors
						   : list_concat_unique_oid(tables, inheritors);
	}
	return tables;
}

bool
table_is_in_layer(Oid table, Oid layer)
{
	return table == layer ||
		   typeInheritsFrom(get_rel_type_id(table), get_rel_type_id(layer));
}

bool
table_is_member(Oid table, const SavedRule *rule)
{
	return table_is_in_layer(table, saved_layer_oid(rule, 0)) ||
		   (saved_layer_count(rule) == 2 &&
			table_is_in_layer(table, saved_layer_oid(rule, 1)));
}

bool
user_owns_table(Oid table)
{
#if PG_VERSION_NUM >= 160000
	return object_ownercheck(RelationRelationId, table, GetUserId());
#else
	return pg_class_ownercheck(table, GetUserId());
#endif
}

static const char *
untrackable_table(Relation table)
{
	switch (table->rd_rel->relkind)
	{
		case RELKIND_VIEW:
			return "is a view";
		case RELKIND_MATVIEW:
			return "is a materialized view";
		case RELKIND_FOREIGN_TABLE:
			return "is a foreign table";
		default:
			break;
	}
	if (table->rd_rel->relpersistence == RELPERSISTENCE_TEMP)
		return "is a temporary table";
	if (rows_are_kept_by_extension(table))
		return "has its rows kept by another extension";
	return NULL;
}

const char *
untrackable_reason(const SavedRule *rule, const Check *check)
{
	ListCell *cell;

	foreach(cell, member_tables(rule, AccessShareLock))
	{
		Relation table = relation_open(lfirst_oid(cell), NoLock);
		const char *reason = untrackable_table(table);

		relation_close(table, NoLock);
		if (reason != NULL)
			return psprintf("\"%s\" %s", get_rel_name(lfirst_oid(cell)),
							reason);
	}
	return check != NULL ? check_untrackable_reason(check) : NULL;
}

void
refuse_to_enforce(const SavedRule *rule, const char *reason)
{
	if (reason != NULL)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("cannot enforce saved rule \"%s\", because %s",
							   rule->name, reason)));
}
