/*
 * dropped_tables.c
 *	  The tables that a DROP command is about to take with it.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "saved/watch/members.h"
#include "saved/enforce/dropped_tables.h"

#if PG_VERSION_NUM >= 160000
#define pg_namespace_ownercheck(schema, role)                                 \
	object_ownercheck(NamespaceRelationId, schema, role)
#endif

static void
add_table(DroppedObjects *objects, List *name)
{
	const Oid table =
		RangeVarGetRelid(makeRangeVarFromNameList(name), NoLock, true);
	const Oid schema = get_rel_namespace(table);

	if (OidIsValid(schema) && (user_owns_table(table) ||
							   pg_namespace_ownercheck(schema, GetUserId())))
		objects->tables = lappend_oid(objects->tables, table);
}

static void
add_schema(DroppedObjects *objects, const char *name)
{
	const Oid schema = get_namespace_oid(name, true);

	if (OidIsValid(schema) && pg_namespace_ownercheck(schema, GetUserId()))
		objects->schemas = lappend_oid(objects->schemas, schema);
}

static void
add_owner(DroppedObjects *objects, const RoleSpec *role)
{
	const Oid owner = get_rolespec_oid(role, true);

	if (OidIsValid(owner) && has_privs_of_role(GetUserId(), owner))
		objects->owners = lappend_oid(objects->owners, owner);
}

DroppedObjects
dropped_objects(const Node *command)
{
	const DropStmt *drop = (const DropStmt *) command;
	DroppedObjects objects = {NIL};
	const ListCell *cell;

	if (IsA(command, DropOwnedStmt))
	{
		foreach(cell, ((const DropOwnedStmt *) command)->roles)
			add_owner(&objects, lfirst(cell));
		return objects;
	}
	Assert(IsA(command, DropStmt));
	foreach(cell, drop->objects)
	{
		if (drop->removeType == OBJECT_TABLE)
			add_table(&objects, lfirst(cell));
		else if (drop->behavior == DROP_CASCADE)
			add_schema(&objects, strVal(lfirst(cell)));
	}
	return objects;
}

bool
table_is_dropped(const DroppedObjects *objects, Oid table)
{
	HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(table));
	const FormData_pg_class *class;
	bool is_dropped;

	if (!HeapTupleIsValid(row))
		return false;
	class = (Form_pg_class) GETSTRUCT(row);
	is_dropped = list_member_oid(objects->tables, table) ||
				 list_member_oid(objects->schemas, class->relnamespace) ||
				 list_member_oid(objects->owners, class->relowner);
	ReleaseSysCache(row);
	return is_dropped;
}

List *
dropped_children(const DroppedObjects *objects)
{
	List *children = NIL;
	Relation inheritance;
	SysScanDesc scan;
	HeapTuple row;

	if (objects->schemas == NIL && objects->owners == NIL)
		return objects->tables;
	inheritance = table_open(InheritsRelationId, AccessShareLock);
	scan = systable_beginscan(inheritance, InvalidOid, false, NULL, 0, NULL);
	while ((row = systable_getnext(scan)) != NULL)
	{
		const Oid child = ((Form_pg_inherits) GETSTRUCT(row))->inhrelid;

		if (table_is_dropped(objects, child))
			children = lappend_oid(children, child);
	}
	systable_endscan(scan);
	table_close(inheritance, AccessShareLock);
	return children;
}
