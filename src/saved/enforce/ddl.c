/*
 * ddl.c
 *	  The event triggers that follow commands which change a layer's rows, or
 *	  its tables, without firing a row trigger.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/sysattr.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "commands/event_trigger.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "saved/catalog/guard.h"
#include "saved/watch/triggers.h"
#include "saved/enforce/commit.h"
#include "saved/enforce/dropped_tables.h"
#include "saved/enforce/enforce.h"

typedef enum TableChange
{
	CHANGE_MOVES_ROWS,			  /* into a layer or out of it */
	CHANGE_REMOVES_ROWS_IN_STEPS, /* each in a transaction of its own */
	CHANGE_REWRITES_TABLE		  /* and perhaps gives a column new values */
} TableChange;

/* InvalidOid unless the user owns it, since the command will then fail. */
static Oid
owned_table(const RangeVar *name)
{
	const Oid table = RangeVarGetRelid(name, NoLock, true);

	return OidIsValid(table) && get_rel_name(table) != NULL &&
				   user_owns_table(table)
			   ? table
			   : InvalidOid;
}

/* The edits under each watched rule whose trigger on the table would fire. */
static List *
edits_of_table(FunctionCallInfo fcinfo, Oid table, bool even_if_disabled)
{
	const RuleCatalog schema = {get_func_namespace(fcinfo->flinfo->fn_oid)};
	List *found = NIL;
	ListCell *cell;

	foreach(cell, rules_of_table(&schema, table, even_if_disabled))
	{
		const RuleCatalog catalog = rule_catalog_find(fcinfo);
		Edits *edits = edits_to_commit(&catalog, strVal(lfirst(cell)));

		if (edits_rule(edits) != NULL &&
			table_is_member(table, &edits->rule->saved))
			found = lappend(found, edits);
	}
	return found;
}

static bool
reads_column(const CompiledRule *rule, const char *column)
{
	for (int side = 0; column != NULL && side <= rule->check.has_other; side++)
	{
		const AttrNumber number =
			get_attnum(saved_layer_oid(&rule->saved, side), column);

		if (number != InvalidAttrNumber &&
			(bms_is_member(number - FirstLowInvalidHeapAttributeNumber,
						   rule->columns[side]) ||
			 bms_is_member(-FirstLowInvalidHeapAttributeNumber,
						   rule->columns[side])))
			return true;
	}
	return false;
}

static void
refuse_unless_harmless(const CompiledRule *rule)
{
	const Locality locality = rule->check.family.variants[0].locality;

	if (locality != LOCALITY_ROW && locality != LOCALITY_PAIR)
		ereport(
			ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg(
				 "cannot detach a partition concurrently under saved rule \"%s\"",
				 rule->saved.name),
			 errdetail(
				 "The rule is enforced, and removing rows can add a fault."),
			 errhint("Leave out CONCURRENTLY.")));
}

static void
prepare_rule(Edits *edits, TableChange change, const char *column)
{
	const CompiledRule *rule = edits_rule(edits);
	bool is_edit;

	/* The command may be what mends a broken rule. */
	if (rule == NULL || rule->error != NULL)
		return;
	is_edit = change != CHANGE_REWRITES_TABLE || reads_column(rule, column);
	if (is_edit)
		edits_add(edits, WHOLE_PLANE);
	if (!rule->saved.is_enforced ||
		SessionReplicationRole == SESSION_REPLICATION_ROLE_REPLICA)
		return;

	if (change == CHANGE_REMOVES_ROWS_IN_STEPS)
		refuse_unless_harmless(rule);
	else if (is_edit || edits->must_verify)
	{
		member_tables(&rule->saved, ShareRowExclusiveLock);
		enforce_this_command(edits);
		capture_former_faults(edits);
	}
}

static void
prepare_change(FunctionCallInfo fcinfo, const RangeVar *name,
			   TableChange change, const char *column)
{
	const Oid named = owned_table(name);
	ListCell *table;
	ListCell *edits;

	if (!OidIsValid(named))
		return;

	/* A rewrite reaches the table's partitions, which may be layers too. */
	foreach(table, change == CHANGE_REWRITES_TABLE
					   ? find_all_inheritors(named, NoLock, NULL)
					   : list_make1_oid(named))
	{
		foreach(edits, edits_of_table(fcinfo, lfirst_oid(table), false))
			prepare_rule(lfirst(edits), change, column);
	}
}

static void
prepare_subcommand(FunctionCallInfo fcinfo, const RangeVar *table,
				   const AlterTableCmd *command)
{
	switch (command->subtype)
	{
		case AT_AttachPartition:
			prepare_change(fcinfo, table, CHANGE_MOVES_ROWS, NULL);
			break;
		case AT_AddInherit:
			prepare_change(fcinfo, castNode(RangeVar, command->def),
						   CHANGE_MOVES_ROWS, NULL);
			break;
		case AT_DetachPartition:
			prepare_change(fcinfo, table,
						   castNode(PartitionCmd, command->def)->concurrent
							   ? CHANGE_REMOVES_ROWS_IN_STEPS
							   : CHANGE_MOVES_ROWS,
						   NULL);
			break;
		case AT_DropInherit:
			prepare_change(fcinfo, table, CHANGE_MOVES_ROWS, NULL);
			break;
#if PG_VERSION_NUM >= 170000
		case AT_SetExpression:
#endif
		case AT_AlterColumnType:
			prepare_change(fcinfo, table, CHANGE_REWRITES_TABLE,
						   command->name);
			break;
		case AT_AddColumn:
		case AT_SetAccessMethod:
		case AT_SetLogged:
		case AT_SetUnLogged:
			prepare_change(fcinfo, table, CHANGE_REWRITES_TABLE, NULL);
			break;
		default:
			break;
	}
}

/* ALTER TYPE with CASCADE alters the tables that were made OF the type. */
static List *
altered_tables(const AlterTableStmt *alter)
{
	List *tables = NIL;
	Oid type;
	Relation classes;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;

	if (alter->objtype != OBJECT_TYPE)
		return list_make1(alter->relation);
	type = get_rel_type_id(owned_table(alter->relation));
	if (!OidIsValid(type))
		return NIL;
	classes = table_open(RelationRelationId, AccessShareLock);
	ScanKeyInit(&key, Anum_pg_class_reloftype, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(type));
	scan = systable_beginscan(classes, InvalidOid, false, NULL, 1, &key);
	while ((row = systable_getnext(scan)) != NULL)
	{
		const FormData_pg_class *table = (Form_pg_class) GETSTRUCT(row);

		tables = lappend(tables,
						 makeRangeVar(get_namespace_name(table->relnamespace),
									  pstrdup(NameStr(table->relname)), -1));
	}
	systable_endscan(scan);
	table_close(classes, AccessShareLock);
	return tables;
}

static void
prepare_drop(FunctionCallInfo fcinfo, const Node *command)
{
	const DroppedObjects objects = dropped_objects(command);
	ListCell *table;
	ListCell *cell;

	foreach(table, dropped_children(&objects))
	{
		foreach(cell, edits_of_table(fcinfo, lfirst_oid(table), false))
		{
			Edits *edits = lfirst(cell);
			const CompiledRule *rule = edits_rule(edits);

			/* To drop a layer itself ends the rule. */
			if (rule != NULL &&
				!table_is_dropped(&objects,
								  saved_layer_oid(&rule->saved, 0)) &&
				!table_is_dropped(&objects, saved_layer_oid(&rule->saved, 1)))
				prepare_rule(edits, CHANGE_MOVES_ROWS, NULL);
		}
	}
}

PG_FUNCTION_INFO_V1(de9im_before_ddl);
Datum
de9im_before_ddl(PG_FUNCTION_ARGS)
{
	const Node *command = command_of_event(fcinfo);
	const ListCell *cell;

	if (IsA(command, AlterTableStmt))
	{
		const AlterTableStmt *alter = (const AlterTableStmt *) command;
		const ListCell *table;

		foreach(table, altered_tables(alter))
		{
			foreach(cell, alter->cmds)
				prepare_subcommand(fcinfo, lfirst(table), lfirst(cell));
		}
	}
	else if (IsA(command, DropStmt) || IsA(command, DropOwnedStmt))
		prepare_drop(fcinfo, command);
	PG_RETURN_VOID();
}

/* The parent has lost the given child or, if that is NULL, has gained one. */
static void
follow_inheritance(FunctionCallInfo fcinfo, const RangeVar *parent,
				   const RangeVar *child)
{
	ListCell *cell;

	foreach(cell, edits_of_table(fcinfo,
								 RangeVarGetRelid(parent, NoLock, true), true))
	{
		Edits *edits = lfirst(cell);
		const CompiledRule *rule = edits_rule(edits);

		if (rule == NULL)
			continue;
		if (child != NULL)
			triggers_remove_from_former_members(
				&edits->catalog, &rule->saved,
				RangeVarGetRelid(child, NoLock, true));
		else
		{
			if (rule->saved.is_enforced)
				refuse_to_enforce(&rule->saved,
								  untrackable_reason(&rule->saved, NULL));
			triggers_add(&edits->catalog, &rule->saved);
		}
	}
}

static void
follow_subcommand(FunctionCallInfo fcinfo, const RangeVar *table,
				  const AlterTableCmd *command)
{
	switch (command->subtype)
	{
		case AT_AttachPartition:
			follow_inheritance(fcinfo, table, NULL);
			break;
		case AT_AddInherit:
			follow_inheritance(fcinfo, castNode(RangeVar, command->def), NULL);
			break;
		case AT_DetachPartition:
		case AT_DetachPartitionFinalize:
			follow_inheritance(fcinfo, table,
							   castNode(PartitionCmd, command->def)->name);
			break;
		case AT_DropInherit:
			follow_inheritance(fcinfo, castNode(RangeVar, command->def),
							   table);
			break;
		case AT_EnableTrig:
		case AT_EnableTrigAll:
		case AT_EnableTrigUser:
			triggers_enable_always(
				&(RuleCatalog){get_func_namespace(fcinfo->flinfo->fn_oid)},
				RangeVarGetRelid(table, NoLock, true));
			break;
		default:
			break;
	}
}

static void
follow_creation(FunctionCallInfo fcinfo, const Node *command)
{
	const ListCell *cell;

	if (!IsA(command, CreateStmt) && !IsA(command, CreateForeignTableStmt))
		return;
	foreach(cell, ((const CreateStmt *) command)->inhRelations)
		follow_inheritance(fcinfo, lfirst(cell), NULL);
}

PG_FUNCTION_INFO_V1(de9im_after_ddl);
Datum
de9im_after_ddl(PG_FUNCTION_ARGS)
{
	const Node *command = command_of_event(fcinfo);
	const ListCell *cell;

	/* DETACH PARTITION CONCURRENTLY ends without one. */
	PushActiveSnapshot(GetTransactionSnapshot());
	if (IsA(command, AlterTableStmt))
	{
		const AlterTableStmt *alter = (const AlterTableStmt *) command;

		/* Under IF EXISTS, the command may have done nothing. */
		const bool has_table =
			OidIsValid(RangeVarGetRelid(alter->relation, NoLock, true));

		foreach(cell, has_table ? alter->cmds : NIL)
			follow_subcommand(fcinfo, alter->relation, lfirst(cell));
	}
	else if (IsA(command, CreateSchemaStmt))
	{
		foreach(cell, ((const CreateSchemaStmt *) command)->schemaElts)
			follow_creation(fcinfo, lfirst(cell));
	}
	else
		follow_creation(fcinfo, command);
	PopActiveSnapshot();
	PG_RETURN_VOID();
}
