/*
 * guard.c
 *	  Keeps users' code and users' writes out of the extension's tables.
 *
 * We write those tables as their owner, so a trigger on one would run with
 * that role's rights.  And a row of de9im_rules says what to run as whom, so
 * the INSERT or UPDATE privilege must not be enough to write one.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/transam.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_index.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "commands/event_trigger.h"
#include "commands/extension.h"
#include "commands/trigger.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "saved/catalog/guard.h"

/* The tables are inspected again after any relation has changed. */
static uint64 relation_changes = 1;
static uint64 changes_when_inspected = 0;

static void
count_relation_change(Datum argument, Oid relation)
{
	relation_changes++;
}

static bool
belongs_to_extension(Oid catalog, Oid object)
{
	return getExtensionOfObject(catalog, object) ==
		   get_extension_oid("de9im", false);
}

static bool
is_user_function(Oid function, void *context)
{
	return function >= FirstNormalObjectId &&
		   !belongs_to_extension(ProcedureRelationId, function);
}

static bool
calls_user_code(Node *node, void *context)
{
	return node != NULL &&
		   (IsA(node, CoerceToDomain) ||
			check_functions_in_node(node, is_user_function, context) ||
			expression_tree_walker(node, calls_user_code, context));
}

/*
 * Another table's foreign key is harmless unless it cascades: that fires the
 * other table's triggers.
 */
static bool
trigger_is_harmless(const Trigger *trigger)
{
	if (trigger->tgenabled == TRIGGER_DISABLED)
		return true;
	if (!trigger->tgisinternal)
		return trigger->tgqual == NULL &&
			   belongs_to_extension(ProcedureRelationId, trigger->tgfoid);
	return trigger->tgfoid == F_RI_FKEY_NOACTION_DEL ||
		   trigger->tgfoid == F_RI_FKEY_NOACTION_UPD ||
		   trigger->tgfoid == F_RI_FKEY_RESTRICT_DEL ||
		   trigger->tgfoid == F_RI_FKEY_RESTRICT_UPD ||
		   belongs_to_extension(RelationRelationId, trigger->tgconstrrelid);
}

/* Each of these describes the first thing that could run users' code. */

static const char *
inspect_triggers(Relation table)
{
	const TriggerDesc *triggers = CopyTriggerDesc(table->trigdesc);

	for (int i = 0; triggers != NULL && i < triggers->numtriggers; i++)
	{
		const Trigger *trigger = &triggers->triggers[i];

		if (trigger_is_harmless(trigger))
			continue;
		return trigger->tgisinternal
				   ? psprintf("cascading foreign key \"%s\"",
							  get_constraint_name(trigger->tgconstraint))
				   : psprintf("trigger \"%s\"", trigger->tgname);
	}
	return NULL;
}

static const char *
inspect_columns(Relation table)
{
	TupleDesc columns = CreateTupleDescCopyConstr(RelationGetDescr(table));
	const TupleConstr *constraints = columns->constr;

	for (int i = 0; i < columns->natts; i++)
	{
		const FormData_pg_attribute *column = TupleDescAttr(columns, i);

		if (!column->attisdropped && column->atttypid >= FirstNormalObjectId &&
			get_typtype(type_is_array(column->atttypid)
							? get_element_type(column->atttypid)
							: column->atttypid) != TYPTYPE_BASE)
			return psprintf("the type of column \"%s\"",
							NameStr(column->attname));
	}
	for (int i = 0; constraints != NULL && i < constraints->num_defval; i++)
	{
		const AttrDefault *value = &constraints->defval[i];

		if (calls_user_code(stringToNode(value->adbin), NULL))
			return psprintf(
				"the default of column \"%s\"",
				NameStr(TupleDescAttr(columns, value->adnum - 1)->attname));
	}
	for (int i = 0; constraints != NULL && i < constraints->num_check; i++)
	{
		if (calls_user_code(stringToNode(constraints->check[i].ccbin), NULL))
			return psprintf("constraint \"%s\"", constraints->check[i].ccname);
	}
	return NULL;
}

/* Not from the relcache, which would fold constants by running them. */
static Node *
index_code(Oid index, AttrNumber column)
{
	HeapTuple tuple = SearchSysCacheCopy1(INDEXRELID, ObjectIdGetDatum(index));
	bool is_null = true;
	const Datum code =
		HeapTupleIsValid(tuple)
			? SysCacheGetAttr(INDEXRELID, tuple, column, &is_null)
			: 0;

	return is_null ? NULL : stringToNode(TextDatumGetCString(code));
}

static const char *
inspect_indexes(Relation table)
{
	ListCell *cell;

	foreach(cell, RelationGetIndexList(table))
	{
		const Oid oid = lfirst_oid(cell);

		if (calls_user_code(index_code(oid, Anum_pg_index_indexprs), NULL) ||
			calls_user_code(index_code(oid, Anum_pg_index_indpred), NULL))
			return psprintf("index \"%s\"", get_rel_name(oid));
	}
	return NULL;
}

static const char *
inspect_table(Relation table, Oid owner)
{
	const char *found;

	if (table->rd_rules != NULL)
		return "a rewrite rule";
	if (table->rd_rel->relrowsecurity &&
		(table->rd_rel->relforcerowsecurity ||
		 table->rd_rel->relowner != owner) &&
		!has_bypassrls_privilege(owner))
		return "row security";
	if (RelationGetStatExtList(table) != NIL)
		return "a statistics object";
	if (find_inheritance_children(RelationGetRelid(table), NoLock) != NIL)
		return "a child table";
	if ((found = inspect_triggers(table)) != NULL ||
		(found = inspect_columns(table)) != NULL)
		return found;
	return inspect_indexes(table);
}

void
guard_tables(Oid schema, const char *const *names, int count)
{
	static bool is_listening = false;
	Oid owner = InvalidOid;
	uint64 changes;

	if (!is_listening)
		CacheRegisterRelcacheCallback(count_relation_change, 0);
	is_listening = true;

	/* These locks conflict with CREATE TRIGGER and ALTER TABLE. */
	CommandCounterIncrement();
	for (int i = 0; i < count; i++)
		LockRelationOid(get_relname_relid(names[i], schema), RowExclusiveLock);
	changes = relation_changes;
	if (changes == changes_when_inspected)
		return;

	for (int i = 0; i < count; i++)
	{
		Relation table =
			table_open(get_relname_relid(names[i], schema), RowExclusiveLock);
		const char *found;

		if (i == 0)
			owner = table->rd_rel->relowner;
		found = inspect_table(table, owner);
		if (found != NULL)
			ereport(
				ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("cannot use table \"%s\" because of %s", names[i],
						found),
				 errdetail(
					 "It could run a user's code with the rights of the extension's owner."),
				 errhint("Have a superuser remove it.")));
		table_close(table, NoLock);
	}
	changes_when_inspected = changes;
}

/* The trigger on each of the extension's tables. */
PG_FUNCTION_INFO_V1(de9im_guard);
Datum
de9im_guard(PG_FUNCTION_ARGS)
{
	Relation table;

	if (!CALLED_AS_TRIGGER(fcinfo))
		ereport(ERROR, (errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
						errmsg("de9im_guard must be called as a trigger")));
	table = ((TriggerData *) fcinfo->context)->tg_relation;
	if (!has_privs_of_role(GetUserId(), table->rd_rel->relowner))
		ereport(
			ERROR,
			(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			 errmsg("only its owner may write to table \"%s\"",
					RelationGetRelationName(table)),
			 errhint(
				 "Use functions such as de9im_replace_rule and de9im_accept.")));
	return PointerGetDatum(NULL);
}

const Node *
command_of_event(FunctionCallInfo fcinfo)
{
	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(ERROR,
				(errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
				 errmsg("%s must be called as an event trigger",
						get_func_name(fcinfo->flinfo->fn_oid))));
	return ((const EventTriggerData *) fcinfo->context)->parsetree;
}

bool
trigger_name_is_guarded(const char *name)
{
	return strncmp(name, "de9im_", strlen("de9im_")) == 0;
}

/* The privilege TRIGGER is enough to replace one, though not to drop it. */
PG_FUNCTION_INFO_V1(de9im_guard_triggers);
Datum
de9im_guard_triggers(PG_FUNCTION_ARGS)
{
	const CreateTrigStmt *statement =
		(const CreateTrigStmt *) command_of_event(fcinfo);

	if (IsA(statement, CreateTrigStmt) && statement->replace && !superuser() &&
		trigger_name_is_guarded(statement->trigname))
		ereport(
			ERROR,
			(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			 errmsg("only a superuser may replace trigger \"%s\"",
					statement->trigname),
			 errdetail("Names that begin with de9im_ are the extension's.")));
	PG_RETURN_VOID();
}
