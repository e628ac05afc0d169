/*
 * shape_address.c
 *	  Stands in for a shape that its table holds, in a row that the join keeps.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "access/tableam.h"
#include "utils/snapmgr.h"

#include "pg/join/shape_address.h"

/* The scan of a table that gave the node's last row; or NULL. */
static const ScanState *
current_scan(const PlanState *node)
{
	const AppendState *append = (AppendState *) node;

	if (node == NULL)
		return NULL;
	switch (nodeTag(node))
	{
		case T_SeqScanState:
		case T_IndexScanState:
		case T_BitmapHeapScanState:
			return (ScanState *) node;
		case T_ResultState:
			return current_scan(outerPlanState(node));
		case T_AppendState:
			return append->as_whichplan < 0
					   ? NULL
					   : current_scan(
							 append->appendplans[append->as_whichplan]);
		default:
			return NULL;
	}
}

/* The shape is a column of the scanned row just if it is the same pointer. */
bool
address_make(const PlanState *node, Datum shape, ShapeHeader header,
			 AddressDatum *result)
{
	const ScanState *scan = current_scan(node);
	const TupleTableSlot *row = scan != NULL ? scan->ss_ScanTupleSlot : NULL;

	/* In a recheck, a scan's row does not come from its table. */
	if (TupIsNull(row) || !TTS_IS_BUFFERTUPLE(row) ||
		node->state->es_epq_active != NULL ||
		VARATT_IS_EXTERNAL(DatumGetPointer(shape)))
		return false;
	for (int i = 0; i < row->tts_nvalid; i++)
	{
		if (row->tts_values[i] != shape || row->tts_isnull[i] ||
			TupleDescAttr(row->tts_tupleDescriptor, i)->attlen != -1)
			continue;
		SET_VARSIZE(result, sizeof(AddressDatum));
		result->address =
			(ShapeAddress){.mark = ADDRESS_MARK,
						   .srid = header.srid,
						   .box = narrow_box(header.box),
						   .size = (uint32) toast_raw_datum_size(shape),
						   .table = ((Scan *) scan->ps.plan)->scanrelid,
						   .column = (AttrNumber) (i + 1),
						   .tid = row->tts_tid};
		return true;
	}
	return false;
}

static TupleTableSlot *
slot_for(AddressReader *reader, Index table)
{
	EState *executor = reader->executor;
	MemoryContext caller = MemoryContextSwitchTo(executor->es_query_cxt);

	if (table < 1 || table > executor->es_range_table_size ||
		executor->es_relations[table - 1] == NULL)
		elog(ERROR, "address of shape names no open table");
	if (reader->slots == NULL)
		reader->slots =
			palloc0(executor->es_range_table_size * sizeof(TupleTableSlot *));
	if (reader->slots[table - 1] == NULL)
		reader->slots[table - 1] = table_slot_create(
			executor->es_relations[table - 1], &executor->es_tupleTable);
	MemoryContextSwitchTo(caller);
	return reader->slots[table - 1];
}

/* The scan has already checked that the row may be seen, and locked it. */
Datum
address_fetch(AddressReader *reader, Datum datum, MemoryContext memory)
{
	ShapeAddress address = datum_get_address(datum);
	TupleTableSlot *row = slot_for(reader, address.table);
	bool is_null;
	Pointer value;

	if (!table_tuple_fetch_row_version(
			reader->executor->es_relations[address.table - 1], &address.tid,
			SnapshotAny, row))
		elog(ERROR, "could not fetch a row that the snapshot sees");
	value = DatumGetPointer(slot_getattr(row, address.column, &is_null));
	Assert(!is_null &&
		   toast_raw_datum_size(PointerGetDatum(value)) == address.size);
	value = memcpy(MemoryContextAlloc(memory, VARSIZE_ANY(value)), value,
				   VARSIZE_ANY(value));
	ExecClearTuple(row);
	return PointerGetDatum(value);
}
