/*
 * fault_list.c
 *	  The rows of a result, put in the order of their keys.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/geo_decls.h"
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
	COLUMN_NEAREST_ID,
	COLUMN_NEAREST_DISTANCE,
	COLUMN_FULL_LOCATION,
	COLUMN_ANCHOR,
	COLUMN_EXTENT,
	COLUMN_IS_BAD_ROW,
	COLUMN_X,
	COLUMN_Y,
	COLUMN_COUNT
};

/* A sort cannot be cancelled while it writes out what it holds. */
#define MAX_SORT_KILOBYTES (16 * 1024)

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
									 [COLUMN_NEAREST_ID] = TEXTOID,
									 [COLUMN_NEAREST_DISTANCE] = FLOAT8OID,
									 [COLUMN_FULL_LOCATION] = BYTEAOID,
									 [COLUMN_ANCHOR] = BOXOID,
									 [COLUMN_EXTENT] = BOXOID,
									 [COLUMN_IS_BAD_ROW] = BOOLOID,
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
	return (FaultList){
		layer, other,
		tuplesort_begin_heap(columns, lengthof(sort_columns), numbers,
							 operators, collations, nulls_first,
							 Min(maintenance_work_mem, MAX_SORT_KILOBYTES),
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
	ShapeError ignored;
	Box box;

	shape_compute_box(&shape, &box, &ignored);
	set_column(slot, COLUMN_LOCATION, stored_shape_get_datum(location));
	set_column(slot, COLUMN_X, Float8GetDatum(box.xmin));
	set_column(slot, COLUMN_Y, Float8GetDatum(box.ymin));
}

static void
set_box(TupleTableSlot *slot, int column, Box box)
{
	BOX *value = palloc(sizeof(BOX));

	*value = (BOX){.high = {box.xmax, box.ymax}, .low = {box.xmin, box.ymin}};
	set_column(slot, column, BoxPGetDatum(value));
}

static void
count_rounding(RoundingFaults *rounding, const Fault *fault)
{
	if (fault->is_bad_row)
		return;
	rounding->total++;
	if (fault->has_reach)
		rounding->count += fault->reach < rounding->snap / 2;
	else if (fault->has_nearest)
		rounding->count += fault->nearest_distance > 0 &&
						   fault->nearest_distance < rounding->snap / 2;
}

void
fault_list_add(FaultList *faults, const Fault *fault, FaultScope scope)
{
	TupleTableSlot *slot = faults->slot;

	if (faults->visit != NULL)
	{
		faults->visit(fault, faults->visit_context);
		return;
	}
	ExecClearTuple(slot);
	if (fault_list_is_full(faults) ||
		(faults->selection != NULL &&
		 !fault_selection_has(faults->selection, scope.anchor)))
		return;
	faults->count++;
	count_rounding(&faults->rounding, fault);
	memset(slot->tts_isnull, true, COLUMN_COUNT * sizeof(bool));
	set_column(slot, COLUMN_IS_BAD_ROW, BoolGetDatum(fault->is_bad_row));
	if (!box_is_empty(scope.anchor))
	{
		set_box(slot, COLUMN_ANCHOR, scope.anchor);
		set_box(slot, COLUMN_EXTENT, scope.extent);
	}
	if (!row_key(fault->row).isnull)
		set_column(slot, COLUMN_ID, fault->row->key);
	if (!row_key(fault->other_row).isnull)
		set_column(slot, COLUMN_OTHER_ID, fault->other_row->key);
	if (fault->matrix != NO_MATRIX)
		set_column(slot, COLUMN_MATRIX, UInt32GetDatum(fault->matrix));
	if (fault->location.bytes != NULL)
		set_location(slot, fault->location);
	if (fault->has_reach)
		set_column(slot, COLUMN_REACH, Float8GetDatum(fault->reach));
	if (fault->message != NULL)
		set_column(slot, COLUMN_MESSAGE, CStringGetTextDatum(fault->message));
	if (fault->nearest_id != NULL)
		set_column(slot, COLUMN_NEAREST_ID,
				   CStringGetTextDatum(fault->nearest_id));
	if (fault->has_nearest)
		set_column(slot, COLUMN_NEAREST_DISTANCE,
				   Float8GetDatum(fault->nearest_distance));
	if (fault->full_location.bytes != NULL)
		set_column(slot, COLUMN_FULL_LOCATION,
				   stored_shape_get_datum(fault->full_location));
	tuplesort_puttupleslot(faults->sort, ExecStoreVirtualTuple(slot));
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
fault_list_deliver(FaultList *faults, Tuplestorestate *store,
				   TupleDesc columns)
{
	MemoryContext caller = CurrentMemoryContext;
	Progress *progress = faults->layer->progress;
	TupleTableSlot *slot = faults->slot;

	progress_stage(progress, "listing the results for", faults->layer->name,
				   0);
	tuplesort_performsort(faults->sort);
	while (tuplesort_gettupleslot(faults->sort, true, false, slot, NULL))
	{
		scratch_next_row(faults->layer->scratch);
		slot_getallattrs(slot);
		spell_key(slot, COLUMN_ID, faults->layer);
		spell_key(slot, COLUMN_OTHER_ID, faults->other);
		if (!slot->tts_isnull[COLUMN_MATRIX])
			set_column(slot, COLUMN_MATRIX,
					   matrix_get_datum(
						   DatumGetUInt32(slot->tts_values[COLUMN_MATRIX])));
		tuplestore_putvalues(store, columns, slot->tts_values,
							 slot->tts_isnull);
	}
	MemoryContextSwitchTo(caller);
}

void
fault_list_end(FaultList *faults)
{
	ExecDropSingleTupleTableSlot(faults->slot);
	tuplesort_end(faults->sort);
}
