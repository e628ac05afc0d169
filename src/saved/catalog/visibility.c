/*
 * visibility.c
 *	  Decides who may see the faults that a run found.
 *
 * Rights go by number, never by name, so that a new table or role cannot
 * inherit those of one that was dropped.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/heap.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"

#include "saved/catalog/reference.h"
#include "saved/catalog/rule_catalog.h"
#include "saved/catalog/visibility.h"

#if PG_VERSION_NUM >= 160000
#define pg_namespace_aclcheck(schema, role, mode)                             \
	object_aclcheck(NamespaceRelationId, schema, role, mode)
#endif

static bool
has_foreign_rows(Oid layer)
{
	ListCell *cell;

	foreach(cell, find_all_inheritors(layer, NoLock, NULL))
	{
		if (get_rel_relkind(lfirst_oid(cell)) == RELKIND_FOREIGN_TABLE)
			return true;
	}
	return false;
}

static void
add_layer(Reading *reading, const Check *check, bool other)
{
	const Oid table = other ? check->other.relation : check->layer.relation;
	const Bitmapset *columns = check_columns(check, other);
	int bit = -1;

	reading->layers = lappend(reading->layers, reference_to_table(table));
	while ((bit = bms_next_member(columns, bit)) >= 0)
	{
		const AttrNumber column = bit + FirstLowInvalidHeapAttributeNumber;

		reading->columns = lappend(reading->columns,
								   column == InvalidAttrNumber
									   ? reference_to_table(table)
									   : reference_to_column(table, column));
	}
	reading->under_row_security |=
		check_enable_rls(table, reading->role, true) == RLS_ENABLED;

	/* Its faults outlast a foreign partition that is detached. */
	reading->beyond_layers |= has_foreign_rows(table);
}

Reading
reading_of_check(const Check *check, Oid role)
{
	Reading reading = {role};

	for (int side = 0; side <= check->has_other; side++)
		add_layer(&reading, check, side == 1);
	reading.beyond_layers |= check->layer.filter_untrackable != NULL ||
							 check->other.filter_untrackable != NULL ||
							 check->pair_untrackable != NULL;
	return reading;
}

static bool
same_objects(const List *a, const List *b)
{
	ListCell *a_cell;
	ListCell *b_cell;

	forboth(a_cell, a, b_cell, b)
	{
		const Reference *first = lfirst(a_cell);
		const Reference *second = lfirst(b_cell);

		if (first->oid != second->oid || first->column != second->column)
			return false;
	}
	return list_length(a) == list_length(b);
}

bool
readings_equal(const Reading *a, const Reading *b)
{
	return a->role == b->role && same_objects(a->layers, b->layers) &&
		   same_objects(a->columns, b->columns) &&
		   a->under_row_security == b->under_row_security &&
		   a->beyond_layers == b->beyond_layers;
}

static bool
may_read_columns(const Reading *reading, Oid table, Oid role)
{
	bool is_missing = false;
	ListCell *cell;

	if (pg_class_aclcheck_ext(table, role, ACL_SELECT, &is_missing) ==
		ACLCHECK_OK)
		return true;
	foreach(cell, reading->columns)
	{
		const Reference *column = lfirst(cell);

		if (column->oid == table &&
			(column->kind != REFERENCE_COLUMN ||
			 pg_attribute_aclcheck_ext(table, column->column, role, ACL_SELECT,
									   &is_missing) != ACLCHECK_OK))
			return false;
	}

	/* Version 1.0 did not record the columns. */
	return reading->columns != NIL;
}

static bool
may_read_layer(const Reading *reading, Oid table, Oid role, bool is_owner)
{
	const Oid schema = get_rel_namespace(table);

	if (!OidIsValid(schema))
		return is_owner;
	if (pg_namespace_aclcheck(schema, role, ACL_USAGE) != ACLCHECK_OK ||
		!may_read_columns(reading, table, role))
		return false;

	/* A policy, a view or a foreign table may show each role other rows. */
	if (check_enable_rls(table, role, true) == RLS_ENABLED)
		return is_owner && reading->under_row_security;
	return is_owner || (get_rel_relkind(table) != RELKIND_VIEW &&
						!has_foreign_rows(table));
}

bool
reading_is_visible_to(const Reading *reading, Oid role)
{
	const bool is_owner = has_privs_of_role(role, reading->role);
	ListCell *cell;

	foreach(cell, reading->layers)
	{
		if (!may_read_layer(reading, ((const Reference *) lfirst(cell))->oid,
							role, is_owner))
			return false;
	}
	return is_owner || !reading->beyond_layers;
}

bool
reading_is_visible(const Reading *reading)
{
	return reading_is_visible_to(reading, GetUserId());
}

PG_FUNCTION_INFO_V1(de9im_run_is_visible);
Datum
de9im_run_is_visible(PG_FUNCTION_ARGS)
{
	const Reading reading = {PG_GETARG_OID(0), array_to_list(fcinfo->args[1]),
							 array_to_list(fcinfo->args[2]), PG_GETARG_BOOL(3),
							 PG_GETARG_BOOL(4)};

	PG_RETURN_BOOL(reading_is_visible(&reading));
}

/* The update from 1.1 calls this, as estimates would show what faults hold. */
PG_FUNCTION_INFO_V1(de9im_remove_statistics);
Datum
de9im_remove_statistics(PG_FUNCTION_ARGS)
{
	RemoveStatistics(PG_GETARG_OID(0), InvalidAttrNumber);
	PG_RETURN_VOID();
}
