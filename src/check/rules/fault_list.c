/*
 * fault_list.c
 *	  The rows of a result, put in the order of their keys.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/typcache.h"

#include "pg/type/arguments.h"
#include "check/rules/fault_list.h"

/* The columns of a fault row, then those that only order one row's faults. */
enum
{
	COLUMN_ID,
	COLUMN_OTHER_ID,
	COLUMN_MATRIX,
	COLUMN_LOCATION,
	COLUMN_REACH,
	COLUMN_MESSAGE,
	COLUMN_X,
	COLUMN_Y,
	COLUMN_COUNT
};

static const int sort_columns[] = {COLUMN_ID, COLUMN_OTHER_ID, COLUMN_X,
								   COLUMN_Y, COLUMN_LOCATION};

FaultList
fault_list_start(Layer *layer, Layer *other)
{
	const Oid types[COLUMN_COUNT] = {[COLUMN_ID] = layer->scan->key_type.type,
									 [COLUMN_OTHER_ID] =
										 other->scan->key_type.type,
									 [COLUMN_MATRIX] = INT4OID,
									 [COLUMN_LOCATION] = BYTEAOID,
									 [COLUMN_REACH] = FLOAT8OID,
									 [COLUMN_MESSAGE] = TEXTOID,
									 [COLUMN_X] = FLOAT8OID,
									 [COLUMN_Y] = FLOAT8OID};
	Oid collations[lengthof(sort_columns)] = {layer->scan->key_type.collation,
											  other->scan->key_type.collation};
	AttrNumber numbers[lengthof(sort_columns)];
	Oid operators[lengthof(sort_columns)];
	bool nulls_first[lengthof(sort_columns)] = {false};
	TupleDesc columns = CreateTemplateTupleDesc(COLUMN_COUNT);

	for (int i = 0; i < COLUMN_COUNT; i++)
		TupleDescInitEntry(columns, i + 1, NULL, types[i], -1, 0);
	for (size_t i = 0; i < lengthof(sort_columns); i++)
	{
		numbers[i] = sort_columns[i] + 1;
		operators[i] =
			lookup_type_cache(types[sort_columns[i]], TYPECACHE_LT_OPR)
				->lt_opr;
	}
	return (FaultList){layer, other,
					   tuplesort_begin_heap(columns, lengthof(sort_columns),
											numbers, operators, collations,
											nulls_first, maintenance_work_mem,
											NULL, TUPLESORT_NONE),
					   MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple)};
}

static void
set_column(TupleTableSlot *slot, int column, Datum value)
{
	slot->tts_values[column] = value;
	slot->tts_isnull[column] = false;
}

static void
set_location(TupleTableSlot *slot, StoredShape location)
{
	const Shape shape = stored_shape_view(location);
	ShapeFault obstacle;
	Box box;

	shape_measure(&shape, &box, &obstacle);
	set_column(slot, COLUMN_LOCATION, stored_shape_get_datum(location));
	set_column(slot, COLUMN_X, Float8GetDatum(box.xmin));
	set_column(slot, COLUMN_Y, Float8GetDatum(box.ymin));
}

void
fault_list_add(FaultList *findings, const Fault *finding)
{
	TupleTableSlot *slot = ExecClearTuple(findings->slot);

	memset(slot->tts_isnull, true, COLUMN_COUNT * sizeof(bool));
	if (!row_key(finding->row).isnull)
		set_column(slot, COLUMN_ID, finding->row->key);
	if (!row_key(finding->other_row).isnull)
		set_column(slot, COLUMN_OTHER_ID, finding->other_row->key);
	if (finding->matrix != NO_MATRIX)
		set_column(slot, COLUMN_MATRIX, UInt32GetDatum(finding->matrix));
	if (finding->location.bytes != NULL)
		set_location(slot, finding->location);
	if (finding->has_reach)
		set_column(slot, COLUMN_REACH, Float8GetDatum(finding->reach));
	if (finding->message != NULL)
		set_column(slot, COLUMN_MESSAGE,
				   CStringGetTextDatum(finding->message));
	tuplesort_puttupleslot(findings->sort, ExecStoreVirtualTuple(slot));
}

static void
spell_key(TupleTableSlot *slot, int column, Layer *layer)
{
	if (!slot->tts_isnull[column])
		set_column(slot, column,
				   CStringGetTextDatum(key_text(
					   &layer->scan->key_type,
					   (NullableDatum){slot->tts_values[column], false})));
}

void
fault_list_deliver(FaultList *findings, Tuplestorestate *store,
				   TupleDesc columns)
{
	MemoryContext caller = CurrentMemoryContext;
	Progress *progress = findings->layer->progress;
	TupleTableSlot *slot = findings->slot;

	progress_stage(progress, "listing the results for", findings->layer->name,
				   0);
	tuplesort_performsort(findings->sort);
	while (tuplesort_gettupleslot(findings->sort, true, false, slot, NULL))
	{
		progress_step(progress);
		slot_getallattrs(slot);
		spell_key(slot, COLUMN_ID, findings->layer);
		spell_key(slot, COLUMN_OTHER_ID, findings->other);
		if (!slot->tts_isnull[COLUMN_MATRIX])
			set_column(slot, COLUMN_MATRIX,
					   matrix_get_datum(
						   DatumGetUInt32(slot->tts_values[COLUMN_MATRIX])));
		tuplestore_putvalues(store, columns, slot->tts_values,
							 slot->tts_isnull);
	}
	MemoryContextSwitchTo(caller);
	ExecDropSingleTupleTableSlot(slot);
	tuplesort_end(findings->sort);
}
