/*
 * track.c
 *	  The trigger that notes where a watched rule's layers are edited.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/sysattr.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "check/layer/index_keys.h"
#include "saved/watch/index_coverage.h"
#include "saved/watch/triggers.h"
#include "saved/enforce/commit.h"
#include "saved/enforce/enforce.h"

/* A layer's columns, by their numbers in one of its tables. */
typedef struct TrackedLayer
{
	List *columns; /* that the rule reads; NIL if those are not known */
	int geometry;
	Encoding encoding;
	KeyKind keys;
} TrackedLayer;

/* What a trigger keeps for one statement: the layers that its table is in. */
typedef struct TrackedTable
{
	Edits *edits;
	bool is_enforced;
	bool has_noted_miss;
	int layer_count;
	TrackedLayer layers[2];
} TrackedTable;

/* A partition may have its columns in another order. */
static int
column_in_table(const Source *layer, int column, Oid table)
{
	return column > 0 && table != layer->relation
			   ? get_attnum(table, get_attname(layer->relation, column, false))
			   : column;
}

static TrackedLayer
track_layer(const CompiledRule *rule, int side, Oid table)
{
	const Source *source = side == 0 ? &rule->check.layer : &rule->check.other;
	TrackedLayer layer = {NIL};
	int bit = -1;

	/* A broken rule must not stop edits if it is only watched. */
	if (rule->error != NULL)
		return layer;
	layer.geometry = column_in_table(source, source->geometry_number, table);
	layer.encoding = source->encoding;
	layer.keys = source->keys;
	Assert(getBaseType(get_atttype(table, layer.geometry)) ==
		   source->geometry_type);
	while ((bit = bms_next_member(rule->columns[side], bit)) >= 0)
		layer.columns = lappend_int(
			layer.columns,
			column_in_table(source, bit + FirstLowInvalidHeapAttributeNumber,
							table));
	return layer;
}

static TrackedTable *
start_tracking(FunctionCallInfo fcinfo, const TriggerData *trigger)
{
	const RuleCatalog catalog = rule_catalog_find(fcinfo);
	Edits *edits = edits_to_commit(&catalog, trigger->tg_trigger->tgargs[0]);
	const CompiledRule *rule = edits_rule(edits);
	const Oid relation = RelationGetRelid(trigger->tg_relation);
	MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	TrackedTable *table = palloc0(sizeof(TrackedTable));

	/* Anyone may put this trigger on a table that is in no layer. */
	table->edits = edits;
	for (int side = 0; rule != NULL && side < saved_layer_count(&rule->saved);
		 side++)
	{
		if (table_is_in_layer(relation, saved_layer_oid(&rule->saved, side)))
			table->layers[table->layer_count++] =
				track_layer(rule, side, relation);
	}
	MemoryContextSwitchTo(caller);

	table->is_enforced =
		table->layer_count > 0 &&
		table_enforces(&catalog, trigger->tg_relation, edits->rule_name);
	if (!table->is_enforced)
		return table;
	enforce_this_command(edits);
	if (TRIGGER_FIRED_BY_TRUNCATE(trigger->tg_event))
		capture_former_faults(edits);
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
note_row(TrackedTable *table, const TrackedLayer *layer, TupleTableSlot *row,
		 bool is_new)
{
	Edits *edits = table->edits;
	const DecodedShape decoded =
		decode_shape(layer->encoding, slot_value(row, layer->geometry));
	const bool exceeds_key = decoded.value != NULL &&
							 shape_exceeds_key(&decoded.shape, layer->keys);

	edits_add(edits, exceeds_key ? WHOLE_PLANE : decoded_box(&decoded));
	if (exceeds_key && is_new && !table->has_noted_miss)
	{
		index_coverage_note_miss(&edits->catalog, edits->rule_name);
		table->has_noted_miss = true;
	}
}

PG_FUNCTION_INFO_V1(de9im_track);
Datum
de9im_track(PG_FUNCTION_ARGS)
{
	const TriggerData *trigger = require_rule_trigger(fcinfo);
	TrackedTable *table;

	if (fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra = start_tracking(fcinfo, trigger);
	table = fcinfo->flinfo->fn_extra;
	if (table->is_enforced && TRIGGER_FIRED_FOR_ROW(trigger->tg_event))
		await_end_of_statement(&table->edits->catalog);
	if (table->is_enforced && TRIGGER_FIRED_BY_INSERT(trigger->tg_event) &&
		HeapTupleHeaderXminFrozen(trigger->tg_trigtuple->t_data))
		note_frozen_row(table->edits);

	for (int i = 0; i < table->layer_count; i++)
	{
		const TrackedLayer *layer = &table->layers[i];

		if (layer->columns == NIL ||
			TRIGGER_FIRED_BY_TRUNCATE(trigger->tg_event))
			edits_add(table->edits, WHOLE_PLANE);
		else if (!TRIGGER_FIRED_BY_UPDATE(trigger->tg_event))
			note_row(table, layer, trigger->tg_trigslot,
					 TRIGGER_FIRED_BY_INSERT(trigger->tg_event));
		else if (update_matters(layer, trigger))
		{
			note_row(table, layer, trigger->tg_trigslot, false);
			note_row(table, layer, trigger->tg_newslot, true);
		}
	}
	return PointerGetDatum(NULL);
}
