/*
 * edit_triggers.c
 *	  The triggers that note edits to a watched rule's layers, and what is done
 *	  with those at commit.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/xact.h"
#include "commands/trigger.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "saved/catalog/attempt.h"
#include "saved/watch/dirty_areas.h"
#include "saved/enforce/enforce.h"
#include "saved/watch/triggers.h"

/* A layer's columns, by their numbers in the layer or in one of its tables. */
typedef struct TrackedLayer
{
	Oid relation;
	List *columns; /* that the rule reads; NIL if those are not known */
	int geometry;
	Oid geometry_type;
	Encoding encoding;
} TrackedLayer;

/* It has no layers if the rule is gone or no longer watched. */
typedef struct TrackedRule
{
	bool is_known; /* if not, any table may be a layer */
	int layer_count;
	TrackedLayer layers[2];
} TrackedRule;

/* What a trigger keeps for one statement: the layers that its table is in. */
typedef struct TrackedTable
{
	Edits *edits;
	int layer_count;
	TrackedLayer layers[2];
} TrackedTable;

typedef struct RuleLookup
{
	const Edits *edits;
	TrackedRule *tracked;
} RuleLookup;

static void
note_columns(TrackedLayer *layer, const Check *check, bool other)
{
	const Source *source = other ? &check->other : &check->layer;
	const Bitmapset *columns = check_columns(check, other);
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	int bit = -1;

	layer->geometry = source->geometry_number;
	layer->geometry_type = get_atttype(source->relation, layer->geometry);
	layer->encoding = source->encoding;
	while ((bit = bms_next_member(columns, bit)) >= 0)
		layer->columns = lappend_int(layer->columns,
									 bit + FirstLowInvalidHeapAttributeNumber);
	MemoryContextSwitchTo(caller);
}

static void
look_up_rule(void *argument)
{
	const RuleLookup *lookup = argument;
	const RuleCatalog *catalog = &lookup->edits->catalog;
	TrackedRule *tracked = lookup->tracked;
	const SavedRule *rule;

	rule_catalog_connect(catalog);
	rule = saved_rule_read_latest(catalog, lookup->edits->rule_name);
	if (rule != NULL && rule->is_watched &&
		layers_have_triggers(catalog, rule))
	{
		Identity editor;
		Check check;

		tracked->layers[tracked->layer_count++].relation =
			rule->layer.table->oid;
		if (rule->other.table != NULL)
			tracked->layers[tracked->layer_count++].relation =
				rule->other.table->oid;
		tracked->is_known = true;

		editor = saved_rule_assume_owner_for_editor(rule);
		check = saved_rule_resolve(catalog, rule);
		identity_restore(editor);
		for (int side = 0; side < tracked->layer_count; side++)
			note_columns(&tracked->layers[side], &check, side == 1);
	}
	tracked->is_known = true;
	rule_catalog_close();
}

/*
 * A broken rule must not stop edits if it is only watched.  Whatever cannot be
 * found out stays unknown, and then each edit makes the whole plane dirty.
 */
static const TrackedRule *
tracked_rule(Edits *edits)
{
	if (edits->tracked == NULL)
	{
		RuleLookup lookup = {edits,
							 MemoryContextAllocZero(TopTransactionContext,
													sizeof(TrackedRule))};

		attempt(look_up_rule, &lookup);
		edits->tracked = lookup.tracked;
	}
	return edits->tracked;
}

/* Returns InvalidAttrNumber for a column that has been dropped. */
static int
column_in_table(Oid layer, int column, Oid table)
{
	const char *name = get_attname(layer, column, true);

	return name != NULL ? get_attnum(table, name) : InvalidAttrNumber;
}

/* A partition may have its columns in another order. */
static TrackedLayer
layer_in_table(const TrackedLayer *layer, Oid table)
{
	const TrackedLayer unknown = {table};
	TrackedLayer mapped = {
		table, NIL, column_in_table(layer->relation, layer->geometry, table),
		layer->geometry_type, layer->encoding};
	ListCell *cell;

	foreach(cell, layer->columns)
	{
		const int column = lfirst_int(cell);
		const int number =
			column > 0 ? column_in_table(layer->relation, column, table)
					   : column;

		if (column > 0 && number == InvalidAttrNumber)
			return unknown;
		mapped.columns = lappend_int(mapped.columns, number);
	}
	return get_atttype(table, mapped.geometry) == layer->geometry_type
			   ? mapped
			   : unknown;
}

static void
at_transaction_end(XactEvent event, void *argument)
{
	ListCell *cell;

	if ((event != XACT_EVENT_PRE_COMMIT && event != XACT_EVENT_PRE_PREPARE) ||
		edits_of_all_rules() == NIL)
		return;

	/* The transaction may have dropped the extension. */
	PushActiveSnapshot(GetTransactionSnapshot());
	foreach(cell, edits_of_all_rules())
	{
		Edits *edits = lfirst(cell);
		const TrackedRule *rule;

		if (edits->boxes.count == 0 || !rule_catalog_exists(&edits->catalog))
			continue;

		/* TRUNCATE queues no deferred trigger. */
		enforce_rule(edits);
		rule = tracked_rule(edits);
		if (rule->layer_count > 0 || !rule->is_known)
			dirty_areas_save(edits);
	}
	PopActiveSnapshot();
}

static TrackedTable *
start_tracking(FunctionCallInfo fcinfo, const TriggerData *trigger)
{
	static bool is_registered = false;
	const RuleCatalog catalog = rule_catalog_find(fcinfo);
	Edits *edits = edits_find_or_add(&catalog, trigger->tg_trigger->tgargs[0]);
	const TrackedRule *rule = tracked_rule(edits);
	const Oid relation = RelationGetRelid(trigger->tg_relation);
	MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	TrackedTable *table = palloc0(sizeof(TrackedTable));

	if (!is_registered)
		RegisterXactCallback(at_transaction_end, NULL);
	is_registered = true;

	/* It may be a detached partition, or a table that was never a layer. */
	table->edits = edits;
	for (int i = 0; i < rule->layer_count; i++)
	{
		if (table_is_in_layer(relation, rule->layers[i].relation))
			table->layers[table->layer_count++] =
				layer_in_table(&rule->layers[i], relation);
	}
	if (!rule->is_known)
		table->layer_count = 1;
	MemoryContextSwitchTo(caller);

	if (table->layer_count > 0 &&
		table_enforces(&catalog, trigger->tg_relation, edits->rule_name))
	{
		edits->must_verify = true;
		edits->first_command =
			Min(edits->first_command, GetActiveSnapshot()->curcid);
		if (TRIGGER_FIRED_BY_TRUNCATE(trigger->tg_event))
			enforce_before_truncate(edits);
	}
	return table;
}

static NullableDatum
slot_value(TupleTableSlot *row, int column)
{
	NullableDatum datum;

	datum.value = slot_getattr(row, column, &datum.isnull);
	return datum;
}

/* By the stored bytes, so that a large value is not fetched. */
static bool
update_matters(const TrackedLayer *layer, const TriggerData *trigger)
{
	ListCell *cell;

	foreach(cell, layer->columns)
	{
		const int number = lfirst_int(cell);
		const FormData_pg_attribute *column;
		NullableDatum before;
		NullableDatum after;

		/* The whole row, or a system column. */
		if (number <= 0)
			return true;
		column =
			TupleDescAttr(RelationGetDescr(trigger->tg_relation), number - 1);

		/* A trigger is not given the value of a virtual column. */
		if (column->attgenerated != '\0' &&
			column->attgenerated != ATTRIBUTE_GENERATED_STORED)
			return true;
		before = slot_value(trigger->tg_trigslot, number);
		after = slot_value(trigger->tg_newslot, number);
		if (before.isnull != after.isnull ||
			(!before.isnull &&
			 !datumIsEqual(before.value, after.value, column->attbyval,
						   column->attlen)))
			return true;
	}
	return false;
}

static void
note_row(Edits *edits, const TrackedLayer *layer, TupleTableSlot *row)
{
	const NullableDatum geometry = slot_value(row, layer->geometry);

	edits_add(edits, source_value_box(layer->encoding, geometry.value,
									  geometry.isnull));
}

static const TriggerData *
require_trigger(FunctionCallInfo fcinfo)
{
	const TriggerData *trigger = (const TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo) || trigger->tg_trigger->tgnargs != 1 ||
		!(TRIGGER_FIRED_BY_TRUNCATE(trigger->tg_event)
			  ? TRIGGER_FIRED_BEFORE(trigger->tg_event)
			  : TRIGGER_FIRED_AFTER(trigger->tg_event) &&
					TRIGGER_FIRED_FOR_ROW(trigger->tg_event)))
		ereport(
			ERROR,
			(errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
			 errmsg(
				 "%s is only for the triggers that de9im_watch and de9im_enforce make",
				 get_func_name(fcinfo->flinfo->fn_oid))));
	return trigger;
}

PG_FUNCTION_INFO_V1(de9im_track);
Datum
de9im_track(PG_FUNCTION_ARGS)
{
	const TriggerData *trigger = require_trigger(fcinfo);
	const TrackedTable *table;

	if (fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra = start_tracking(fcinfo, trigger);
	table = fcinfo->flinfo->fn_extra;

	for (int i = 0; i < table->layer_count; i++)
	{
		const TrackedLayer *layer = &table->layers[i];

		if (layer->columns == NIL ||
			TRIGGER_FIRED_BY_TRUNCATE(trigger->tg_event))
			edits_add(table->edits, WHOLE_PLANE);
		else if (!TRIGGER_FIRED_BY_UPDATE(trigger->tg_event))
			note_row(table->edits, layer, trigger->tg_trigslot);
		else if (update_matters(layer, trigger))
		{
			note_row(table->edits, layer, trigger->tg_trigslot);
			note_row(table->edits, layer, trigger->tg_newslot);
		}
	}
	return PointerGetDatum(NULL);
}

/*
 * The deferred trigger, through which SET CONSTRAINTS can bring the check
 * forward.  It verifies all rules, so that their claims come in one order.
 */
PG_FUNCTION_INFO_V1(de9im_verify);
Datum
de9im_verify(PG_FUNCTION_ARGS)
{
	ListCell *cell;

	require_trigger(fcinfo);
	foreach(cell, edits_of_all_rules())
		enforce_rule(lfirst(cell));
	return PointerGetDatum(NULL);
}
