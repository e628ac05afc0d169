/*
 * triggers.c
 *	  Adds, inspects and removes a watched rule's triggers on its layers.
 *
 * They are ordinary triggers, so that pg_dump and pg_upgrade keep them.  Those
 * for rows are constraint triggers, which only a table's owner can replace.
 *
 * Each partition has its own.  Release 1.1 put them on the partitioned table,
 * whose triggers a parallel restore may create before it loads the partitions.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/relation.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_trigger.h"
#include "commands/event_trigger.h"
#include "commands/extension.h"
#include "commands/trigger.h"
#include "common/hashfn.h"
#include "mb/pg_wchar.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "saved/watch/triggers.h"
#include "saved/catalog/attempt.h"
#include "saved/catalog/guard.h"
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

typedef struct TrackingTrigger
{
	char *name;
	char *rule_name;
	char state; /* as pg_trigger.tgenabled */
} TrackingTrigger;

/* The most of a rule's name that goes into a trigger's. */
#define NAME_BYTES 32

#if PG_VERSION_NUM < 160000
#define rd_newRelfilelocatorSubid rd_newRelfilenodeSubid
#define EnableDisableTrigger(table, name, parent, state, skip, recurse, mode) \
	EnableDisableTriggerNew(table, name, state, skip, recurse, mode)
#endif

static Oid
trigger_function(const RuleCatalog *catalog, const TriggerKind *kind)
{
	return rule_catalog_function(catalog, kind->function);
}

static int16
trigger_type(const TriggerKind *kind)
{
	return kind->for_rows
			   ? TRIGGER_TYPE_ROW | TRIGGER_TYPE_AFTER | TRIGGER_TYPE_INSERT |
					 TRIGGER_TYPE_UPDATE | TRIGGER_TYPE_DELETE
			   : TRIGGER_TYPE_BEFORE | TRIGGER_TYPE_TRUNCATE;
}

/*
 * The privilege TRIGGER lets an editor make one that calls our function.  It
 * counts only if it does all that ours would, and that role cannot remove it.
 */
static bool
is_of_kind(const Trigger *trigger, const TriggerKind *kind)
{
	return trigger->tgtype == trigger_type(kind) && trigger->tgqual == NULL &&
		   trigger->tgnattr == 0 && !OidIsValid(trigger->tgconstrrelid) &&
		   trigger->tgdeferrable == kind->is_deferred &&
		   trigger->tginitdeferred == kind->is_deferred &&
		   (OidIsValid(trigger->tgconstraint) ||
			trigger_name_is_guarded(trigger->tgname));
}

/* Returns how the table's trigger of this kind fires, or 0 if it has none. */
static char
trigger_state(const RuleCatalog *catalog, Oid oid, const char *rule_name,
			  const TriggerKind *kind)
{
	const Oid function = trigger_function(catalog, kind);
	Relation table =
		OidIsValid(oid) ? try_relation_open(oid, AccessShareLock) : NULL;
	char state = 0;

	if (table == NULL)
		return 0;
	for (int i = 0; table->trigdesc != NULL &&
					i < table->trigdesc->numtriggers && state == 0;
		 i++)
	{
		const Trigger *trigger = &table->trigdesc->triggers[i];

		if (trigger->tgfoid == function && trigger->tgnargs == 1 &&
			is_of_kind(trigger, kind) &&
			strcmp(trigger->tgargs[0], rule_name) == 0)
			state = trigger->tgenabled;
	}
	relation_close(table, NoLock);
	return state;
}

static bool
is_partitioned(Oid table)
{
	return get_rel_relkind(table) == RELKIND_PARTITIONED_TABLE;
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
 * loses that link, which de9im_after_drop makes up for.
 */
static void
add_trigger(const RuleCatalog *catalog, const char *rule_name, Oid table,
			Oid other_layer, const TriggerKind *kind)
{
	CreateTrigStmt *statement = makeNode(CreateTrigStmt);
	ObjectAddress trigger;
	ObjectAddress extension;

	if (trigger_state(catalog, table, rule_name, kind) != 0)
		return;
	statement->trigname = trigger_name(kind, rule_name);
	statement->funcname = list_make1(makeString(pstrdup(kind->function)));
	statement->args = list_make1(makeString(pstrdup(rule_name)));
	statement->isconstraint = statement->row = kind->for_rows;
	statement->deferrable = statement->initdeferred = kind->is_deferred;
	statement->timing = trigger_type(kind) & TRIGGER_TYPE_TIMING_MASK;
	statement->events = trigger_type(kind) & TRIGGER_TYPE_EVENT_MASK;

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
triggers_add(const RuleCatalog *catalog, const SavedRule *rule)
{
	const List *first_layer =
		find_all_inheritors(saved_layer_oid(rule, 0), AccessShareLock, NULL);
	ListCell *cell;

	foreach(cell, member_tables(rule, AccessShareLock))
	{
		const Oid table = lfirst_oid(cell);
		const Oid other =
			saved_layer_oid(rule, list_member_oid(first_layer, table) ? 1 : 0);

		if (get_rel_relkind(table) == RELKIND_FOREIGN_TABLE)
			continue;
		add_trigger(catalog, rule->name, table, other, &track_truncate);
		if (is_partitioned(table))
			continue;
		add_trigger(catalog, rule->name, table, other, &track);
		if (rule->is_enforced)
			add_trigger(catalog, rule->name, table, other, &verify);
	}
}

/* Takes a row of pg_trigger with one argument.  Its name may have changed. */
static const char *
rule_of_trigger(Relation triggers, HeapTuple row)
{
	bool is_null;

	return VARDATA_ANY(DatumGetByteaPP(heap_getattr(
		row, Anum_pg_trigger_tgargs, RelationGetDescr(triggers), &is_null)));
}

bool
trigger_is_for_rule(Relation triggers, HeapTuple row, const char *rule_name)
{
	return ((Form_pg_trigger) GETSTRUCT(row))->tgnargs == 1 &&
		   strcmp(rule_of_trigger(triggers, row), rule_name) == 0;
}

/* From the listed tables or, with NIL, from any. */
static void
remove_triggers(const RuleCatalog *catalog, const char *rule_name,
				const List *tables)
{
	const Oid functions[] = {trigger_function(catalog, &track),
							 trigger_function(catalog, &verify)};
	Relation triggers = table_open(TriggerRelationId, AccessShareLock);
	ObjectAddresses *doomed = new_object_addresses();
	HeapTuple row;
	SysScanDesc scan =
		systable_beginscan(triggers, InvalidOid, false, NULL, 0, NULL);

	while ((row = systable_getnext(scan)) != NULL)
	{
		const FormData_pg_trigger *trigger = (Form_pg_trigger) GETSTRUCT(row);

		if ((trigger->tgfoid == functions[0] ||
			 trigger->tgfoid == functions[1]) &&
			!OidIsValid(trigger->tgparentid) &&
			(tables == NIL || list_member_oid(tables, trigger->tgrelid)) &&
			trigger_is_for_rule(triggers, row, rule_name))
			add_exact_object_address(
				&(ObjectAddress){TriggerRelationId, trigger->oid}, doomed);
	}
	systable_endscan(scan);
	table_close(triggers, AccessShareLock);
	performMultipleDeletions(doomed, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
	CommandCounterIncrement();
}

void
triggers_remove(const RuleCatalog *catalog, const char *rule_name)
{
	remove_triggers(catalog, rule_name, NIL);
}

static void
remove_for_lost_layers(void *fcinfo)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	const SPITupleTable *rules = rule_catalog_execute_at(
		&catalog, GetLatestSnapshot(),
		"SELECT name FROM @.de9im_rules WHERE watched AND other IS NOT NULL "
		"AND (layer::regclass IS NULL OR other::regclass IS NULL"
		"	OR @.de9im_stored_tables(ARRAY[layer, other]) && ARRAY("
		"		SELECT objid::regclass FROM pg_event_trigger_dropped_objects() WHERE object_type = 'table'))",
		NO_ARGUMENTS);

	for (uint64 row = 0; row < rules->numvals; row++)
		triggers_remove(&catalog, result_text(rules, row, "name"));
	rule_catalog_close();
}

/* Or whoever takes a dropped layer's name could go on against the other. */
PG_FUNCTION_INFO_V1(de9im_after_drop);
Datum
de9im_after_drop(PG_FUNCTION_ARGS)
{
	(void) command_of_event(fcinfo);
	if (!creating_extension)
		attempt(remove_for_lost_layers, fcinfo);
	PG_RETURN_VOID();
}

void
triggers_remove_from_former_members(const RuleCatalog *catalog,
									const SavedRule *rule, Oid table)
{
	const List *former =
		list_difference_oid(find_all_inheritors(table, AccessShareLock, NULL),
							member_tables(rule, AccessShareLock));

	if (former != NIL)
		remove_triggers(catalog, rule->name, former);
}

/* Copies of its triggers that call de9im_track.  It takes no lock. */
static List *
tracking_triggers(const RuleCatalog *catalog, Oid table)
{
	Relation triggers = table_open(TriggerRelationId, AccessShareLock);
	const Oid function = trigger_function(catalog, &track);
	List *found = NIL;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;

	ScanKeyInit(&key, Anum_pg_trigger_tgrelid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(table));
	scan = systable_beginscan(triggers, TriggerRelidNameIndexId, true, NULL, 1,
							  &key);
	while ((row = systable_getnext(scan)) != NULL)
	{
		const FormData_pg_trigger *trigger = (Form_pg_trigger) GETSTRUCT(row);
		TrackingTrigger *copy;

		if (trigger->tgfoid != function || trigger->tgnargs != 1)
			continue;
		copy = palloc(sizeof(TrackingTrigger));
		*copy = (TrackingTrigger){pstrdup(NameStr(trigger->tgname)),
								  pstrdup(rule_of_trigger(triggers, row)),
								  trigger->tgenabled};
		found = lappend(found, copy);
	}
	systable_endscan(scan);
	table_close(triggers, AccessShareLock);
	return found;
}

void
triggers_enable_always(const RuleCatalog *catalog, Oid oid)
{
	ListCell *cell;

	foreach(cell, tracking_triggers(catalog, oid))
	{
		const TrackingTrigger *trigger = lfirst(cell);
		Relation table;

		if (trigger->state != TRIGGER_FIRES_ON_ORIGIN)
			continue;
		table = table_open(oid, ShareRowExclusiveLock);
		EnableDisableTrigger(table, trigger->name, InvalidOid,
							 TRIGGER_FIRES_ALWAYS, false, true,
							 ShareRowExclusiveLock);
		table_close(table, NoLock);
		CommandCounterIncrement();
	}
}

List *
rules_of_table(const RuleCatalog *catalog, Oid table, bool even_if_disabled)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, tracking_triggers(catalog, table))
	{
		const TrackingTrigger *trigger = lfirst(cell);

		if (even_if_disabled || trigger->state != TRIGGER_DISABLED)
			names = list_append_unique(names, makeString(trigger->rule_name));
	}
	return names;
}

static bool
fires_on_origin(const RuleCatalog *catalog, Oid table, const char *rule_name,
				const TriggerKind *kind)
{
	const char state = trigger_state(catalog, table, rule_name, kind);

	return state == TRIGGER_FIRES_ON_ORIGIN || state == TRIGGER_FIRES_ALWAYS;
}

static bool
layer_has_triggers(const RuleCatalog *catalog, const char *rule_name,
				   Oid layer)
{
	ListCell *cell;

	if (!OidIsValid(layer))
		return false;
	if (trigger_state(catalog, layer, rule_name, &track_truncate) != 0)
		return true;
	foreach(cell, find_all_inheritors(layer, NoLock, NULL))
	{
		if (trigger_state(catalog, lfirst_oid(cell), rule_name, &track) != 0)
			return true;
	}
	return false;
}

bool
layers_have_triggers(const RuleCatalog *catalog, const SavedRule *rule)
{
	return layer_has_triggers(catalog, rule->name, saved_layer_oid(rule, 0)) &&
		   (saved_layer_count(rule) == 1 ||
			layer_has_triggers(catalog, rule->name, saved_layer_oid(rule, 1)));
}

/*
 * A parallel restore truncates a partition and loads it, and only then gives
 * it its own triggers.  Those from release 1.1 may have reached it already.
 */
static bool
is_being_restored(const RuleCatalog *catalog, Relation table,
				  const char *rule_name)
{
	return table->rd_rel->relispartition &&
		   table->rd_newRelfilelocatorSubid != InvalidSubTransactionId &&
		   trigger_state(catalog, RelationGetRelid(table), rule_name,
						 &track_truncate) == 0 &&
		   rule_catalog_fetch(catalog, "de9im_runs", rule_name,
							  GetLatestSnapshot())
				   ->numvals == 0;
}

bool
table_enforces(const RuleCatalog *catalog, Relation table,
			   const char *rule_name)
{
	return SessionReplicationRole != SESSION_REPLICATION_ROLE_REPLICA &&
		   fires_on_origin(catalog, RelationGetRelid(table), rule_name,
						   &verify) &&
		   !is_being_restored(catalog, table, rule_name);
}

const char *
enforcing_lapse(const RuleCatalog *catalog, const SavedRule *rule,
				const Check *check)
{
	const char *reason = untrackable_reason(rule, check);
	ListCell *cell;

	if (reason != NULL)
		return reason;
	foreach(cell, member_tables(rule, AccessShareLock))
	{
		const Oid table = lfirst_oid(cell);

		if (!fires_on_origin(catalog, table, rule->name, &track_truncate) ||
			(!is_partitioned(table) &&
			 !(fires_on_origin(catalog, table, rule->name, &track) &&
			   fires_on_origin(catalog, table, rule->name, &verify))))
			return psprintf(
				"the rule's triggers on \"%s\" are missing or disabled",
				get_rel_name(table));
	}
	return NULL;
}

bool
rows_are_tracked(const RuleCatalog *catalog, const char *rule_name, Oid table)
{
	return is_partitioned(table) ||
		   trigger_state(catalog, table, rule_name, &track) ==
			   TRIGGER_FIRES_ALWAYS;
}

bool
truncate_is_tracked(const RuleCatalog *catalog, const char *rule_name,
					Oid table)
{
	return trigger_state(catalog, table, rule_name, &track_truncate) ==
		   TRIGGER_FIRES_ALWAYS;
}
