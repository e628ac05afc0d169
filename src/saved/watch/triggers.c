/*
 * triggers.c
 *	  Adds, inspects and removes a watched rule's triggers on its layers.
 *
 * They are ordinary triggers, so that pg_dump and pg_upgrade keep them.  Those
 * for rows are constraint triggers, which only a table's owner can replace.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/relation.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/partition.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_trigger.h"
#include "commands/extension.h"
#include "commands/trigger.h"
#include "common/hashfn.h"
#include "mb/pg_wchar.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "saved/watch/triggers.h"
#include "saved/catalog/utf8.h"

typedef struct TriggerKind
{
	const char *prefix; /* triggers fire in the order of their names */
	const char *function;
	bool for_rows; /* or else for TRUNCATE */
	bool is_deferred;
} TriggerKind;

static const TriggerKind track = {"de9im_track", "de9im_track", true, false};
static const TriggerKind verify = {"de9im_verify", "de9im_verify", true, true};
static const TriggerKind track_truncate = {"de9im_truncate", "de9im_track",
										   false, false};

/* The most of a rule's name that goes into a trigger's. */
#define NAME_BYTES 32

static Oid
trigger_function(const RuleCatalog *catalog, const TriggerKind *kind)
{
	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid,
						   CStringGetDatum(kind->function),
						   PointerGetDatum(buildoidvector(NULL, 0)),
						   ObjectIdGetDatum(catalog->schema));
}

List *
member_tables(const Check *check, LOCKMODE mode)
{
	List *tables = NIL;

	for (int side = 0; side <= check->has_other; side++)
	{
		const Oid layer =
			side == 0 ? check->layer.relation : check->other.relation;

		LockRelationOid(layer, mode);
		tables = list_concat_unique_oid(
			tables, find_all_inheritors(layer, mode, NULL));
	}
	return tables;
}

bool
table_is_in_layer(Oid table, Oid layer)
{
	return table == layer ||
		   typeInheritsFrom(get_rel_type_id(table), get_rel_type_id(layer));
}

const char *
untrackable_reason(const Check *check)
{
	ListCell *cell;

	foreach(cell, member_tables(check, AccessShareLock))
	{
		const Oid table = lfirst_oid(cell);
		const char kind = get_rel_relkind(table);
		const char *name = get_rel_name(table);

		if (kind == RELKIND_VIEW)
			return psprintf("\"%s\" is a view", name);
		if (kind == RELKIND_MATVIEW)
			return psprintf("\"%s\" is a materialized view", name);
		if (kind == RELKIND_FOREIGN_TABLE)
			return psprintf("\"%s\" is a foreign table", name);
	}
	return check_untrackable_reason(check);
}

static char *
trigger_name(const TriggerKind *kind, const char *rule_name)
{
	const char *utf8 = text_as_utf8(rule_name);

	return psprintf(
		"%s_%.*s_%08x", kind->prefix,
		pg_mbcliplen(rule_name, (int) strlen(rule_name), NAME_BYTES),
		rule_name,
		hash_bytes((const unsigned char *) utf8, (int) strlen(utf8)));
}

/*
 * The trigger is dropped with the rule's other layer, if one is given.  A dump
 * loses that link, so a run that misses a layer removes the triggers too.
 */
static void
add_trigger(const RuleCatalog *catalog, const char *rule_name, Oid table,
			Oid other_layer, const TriggerKind *kind)
{
	CreateTrigStmt *statement = makeNode(CreateTrigStmt);
	ObjectAddress trigger;
	ObjectAddress extension;

	statement->trigname = trigger_name(kind, rule_name);
	statement->funcname = list_make1(makeString(pstrdup(kind->function)));
	statement->args = list_make1(makeString(pstrdup(rule_name)));
	statement->isconstraint = statement->row = kind->for_rows;
	statement->deferrable = statement->initdeferred = kind->is_deferred;
	statement->timing =
		kind->for_rows ? TRIGGER_TYPE_AFTER : TRIGGER_TYPE_BEFORE;
	statement->events =
		kind->for_rows
			? TRIGGER_TYPE_INSERT | TRIGGER_TYPE_UPDATE | TRIGGER_TYPE_DELETE
			: TRIGGER_TYPE_TRUNCATE;

	/* As with a foreign key, replicated edits are not refused. */
	trigger = CreateTriggerFiringOn(
		statement, NULL, table, InvalidOid, InvalidOid, InvalidOid,
		trigger_function(catalog, kind), InvalidOid, NULL, false, false,
		kind->is_deferred ? TRIGGER_FIRES_ON_ORIGIN : TRIGGER_FIRES_ALWAYS);

	/* DEPENDS ON EXTENSION, so that DROP EXTENSION needs no CASCADE. */
	ObjectAddressSet(extension, ExtensionRelationId,
					 get_extension_oid("de9im", false));
	recordDependencyOn(&trigger, &extension, DEPENDENCY_AUTO_EXTENSION);
	if (OidIsValid(other_layer))
		recordDependencyOn(&trigger,
						   &(ObjectAddress){RelationRelationId, other_layer},
						   DEPENDENCY_AUTO);
	CommandCounterIncrement();
}

void
triggers_add(const RuleCatalog *catalog, const SavedRule *rule,
			 const Check *check)
{
	const List *tables = member_tables(check, ShareRowExclusiveLock);
	const List *opened = open_partitioned_tables(tables);
	ListCell *cell;

	foreach(cell, tables)
	{
		const Oid table = lfirst_oid(cell);
		const Oid other = !check->has_other ? InvalidOid
						  : table_is_in_layer(table, check->layer.relation)
							  ? check->other.relation
							  : check->layer.relation;

		add_trigger(catalog, rule->name, table, other, &track_truncate);

		/* A partition gets copies of its parent's row triggers. */
		if (get_rel_relispartition(table) &&
			list_member_oid(tables, get_partition_parent(table, true)))
			continue;
		add_trigger(catalog, rule->name, table, other, &track);
		if (rule->is_enforced)
			add_trigger(catalog, rule->name, table, other, &verify);
	}
	close_partitioned_tables(opened);
}

/* Takes a row of pg_trigger.  A trigger may have been renamed. */
static bool
is_for_rule(Relation triggers, HeapTuple row, const char *rule_name)
{
	bool is_null;
	const Datum arguments = heap_getattr(row, Anum_pg_trigger_tgargs,
										 RelationGetDescr(triggers), &is_null);

	return ((Form_pg_trigger) GETSTRUCT(row))->tgnargs == 1 &&
		   strcmp(VARDATA_ANY(DatumGetByteaPP(arguments)), rule_name) == 0;
}

void
triggers_remove(const RuleCatalog *catalog, const char *rule_name)
{
	const Oid functions[] = {trigger_function(catalog, &track),
							 trigger_function(catalog, &verify)};
	Relation triggers = table_open(TriggerRelationId, AccessShareLock);
	ObjectAddresses *doomed = new_object_addresses();
	HeapTuple row;

	/* Those on a detached partition, or a former layer, are wanted too. */
	SysScanDesc scan =
		systable_beginscan(triggers, InvalidOid, false, NULL, 0, NULL);

	while ((row = systable_getnext(scan)) != NULL)
	{
		const FormData_pg_trigger *trigger = (Form_pg_trigger) GETSTRUCT(row);

		if ((trigger->tgfoid == functions[0] ||
			 trigger->tgfoid == functions[1]) &&
			!OidIsValid(trigger->tgparentid) &&
			is_for_rule(triggers, row, rule_name))
			add_exact_object_address(
				&(ObjectAddress){TriggerRelationId, trigger->oid}, doomed);
	}
	systable_endscan(scan);
	table_close(triggers, AccessShareLock);
	performMultipleDeletions(doomed, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
	CommandCounterIncrement();
}

/* Returns how the table's trigger of this kind fires, or 0 if it has none. */
static char
trigger_state(const RuleCatalog *catalog, Relation table,
			  const char *rule_name, const TriggerKind *kind)
{
	const Oid function = trigger_function(catalog, kind);
	const TriggerDesc *triggers = table->trigdesc;

	for (int i = 0; triggers != NULL && i < triggers->numtriggers; i++)
	{
		const Trigger *trigger = &triggers->triggers[i];

		if (trigger->tgfoid == function && trigger->tgnargs == 1 &&
			(TRIGGER_FOR_ROW(trigger->tgtype) != 0) == kind->for_rows &&
			strcmp(trigger->tgargs[0], rule_name) == 0)
			return trigger->tgenabled;
	}
	return 0;
}

static char
trigger_state_by_oid(const RuleCatalog *catalog, Oid table,
					 const char *rule_name, const TriggerKind *kind)
{
	Relation relation =
		OidIsValid(table) ? try_relation_open(table, AccessShareLock) : NULL;
	char state;

	if (relation == NULL)
		return 0;
	state = trigger_state(catalog, relation, rule_name, kind);
	relation_close(relation, NoLock);
	return state;
}

static bool
fires_on_origin(char state)
{
	return state == TRIGGER_FIRES_ON_ORIGIN || state == TRIGGER_FIRES_ALWAYS;
}

bool
layers_have_triggers(const RuleCatalog *catalog, const SavedRule *rule)
{
	return trigger_state_by_oid(catalog, rule->layer.table->oid, rule->name,
								&track) != 0 &&
		   (rule->other.table == NULL ||
			trigger_state_by_oid(catalog, rule->other.table->oid, rule->name,
								 &track) != 0);
}

bool
table_enforces(const RuleCatalog *catalog, Relation table,
			   const char *rule_name)
{
	return SessionReplicationRole != SESSION_REPLICATION_ROLE_REPLICA &&
		   fires_on_origin(trigger_state(catalog, table, rule_name, &verify));
}

bool
table_is_tracked(const RuleCatalog *catalog, const SavedRule *rule, Oid table)
{
	const char tracking =
		trigger_state_by_oid(catalog, table, rule->name, &track);
	const char *name = get_rel_name(table);

	if (rule->is_enforced && !(fires_on_origin(tracking) &&
							   fires_on_origin(trigger_state_by_oid(
								   catalog, table, rule->name, &verify))))
		ereport(
			WARNING,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("enforcing of saved rule \"%s\" has ended", rule->name),
			 errdetail(
				 "Table \"%s\" lacks the rule's triggers, or they are disabled.",
				 name),
			 errhint("Call de9im_enforce again, or de9im_unwatch.")));
	else if (tracking != TRIGGER_FIRES_ALWAYS)
		ereport(
			WARNING,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg(
				 "saved rule \"%s\" is run in full, because edits may go unseen",
				 rule->name),
			 errdetail(
				 "Table \"%s\" lacks the rule's trigger, or that is not always enabled.",
				 name),
			 errhint("Call de9im_watch again, or de9im_unwatch.")));
	else if (rule->is_enforced &&
			 !fires_on_origin(trigger_state_by_oid(catalog, table, rule->name,
												   &track_truncate)))
		ereport(
			WARNING,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("saved rule \"%s\" is not enforced on TRUNCATE of \"%s\"",
					rule->name, name),
			 errhint("Call de9im_enforce again after adding a partition.")));
	return tracking == TRIGGER_FIRES_ALWAYS;
}

/*
 * To disable a trigger and enable it again gives its row another xmin.  We
 * read by the run's snapshot, which may be too old to see what was done
 * meanwhile.
 */
void
triggers_describe(StringInfo text, const char *rule_name, Oid table)
{
	Relation triggers = table_open(TriggerRelationId, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;

	ScanKeyInit(&key, Anum_pg_trigger_tgrelid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(table));
	scan = systable_beginscan(triggers, TriggerRelidNameIndexId, true,
							  GetActiveSnapshot(), 1, &key);
	while ((row = systable_getnext(scan)) != NULL)
	{
		const FormData_pg_trigger *trigger = (Form_pg_trigger) GETSTRUCT(row);

		if (is_for_rule(triggers, row, rule_name))
			appendStringInfo(text, " trigger %u %u %u", trigger->oid,
							 HeapTupleHeaderGetRawXmin(row->t_data),
							 trigger->tgenabled);
	}
	systable_endscan(scan);
	table_close(triggers, AccessShareLock);
}

bool
truncate_is_tracked(const RuleCatalog *catalog, const char *rule_name,
					Oid table)
{
	return trigger_state_by_oid(catalog, table, rule_name, &track_truncate) ==
		   TRIGGER_FIRES_ALWAYS;
}
