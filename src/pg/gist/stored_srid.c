/*
 * stored_srid.c
 *	  The SRID of the rows that an index holds.
 *
 * Keys have no SRID, so a search in the wrong one would just find nothing.
 * One row stands for the rest.  The session remembers where it is, so that a
 * query only has to see that it is still there.
 *
 * Rows are read with SnapshotSelf, which takes no predicate locks.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/sysattr.h"
#include "access/table.h"
#include "access/tableam.h"
#include "catalog/index.h"
#include "catalog/pg_am.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/inval.h"
#include "utils/rel.h"

#include "pg/type/datum.h"
#include "pg/gist/stored_srid.h"

#define REMEMBERED_ROWS 64

/* A version of a row, and the SRID that it has in a column of an index. */
typedef struct SampleRow
{
	Oid table;
	Oid index; /* InvalidOid if the entry is unused */
	int column;
	ItemPointerData place;
	TransactionId writer;
	int32 srid;
} SampleRow;

static SampleRow samples[REMEMBERED_ROWS];

static void
forget_relation(Datum argument, Oid relation)
{
	for (int i = 0; i < REMEMBERED_ROWS; i++)
	{
		if (!OidIsValid(relation) || samples[i].table == relation ||
			samples[i].index == relation)
			samples[i].index = InvalidOid;
	}
}

static TransactionId
row_writer(TupleTableSlot *row)
{
	bool is_null;

	return DatumGetTransactionId(
		slot_getsysattr(row, MinTransactionIdAttributeNumber, &is_null));
}

/* VACUUM may have cut its page off the table. */
static bool
sample_is_live(SampleRow *sample, Relation table, TupleTableSlot *row)
{
	return ItemPointerGetBlockNumber(&sample->place) <
			   RelationGetNumberOfBlocks(table) &&
		   table_tuple_fetch_row_version(table, &sample->place, SnapshotSelf,
										 row) &&
		   row_writer(row) == sample->writer;
}

/* BRIN cannot return rows one by one, so its table is scanned. */
typedef struct RowReader
{
	IndexScanDesc by_index;
	TableScanDesc by_table;
} RowReader;

static RowReader
start_reading(Relation table, Relation index, int column)
{
	RowReader reader = {NULL, NULL};
	ScanKeyData not_null;

	if (index->rd_rel->relam == BRIN_AM_OID)
	{
		reader.by_table =
			table_beginscan_strat(table, SnapshotSelf, 0, NULL, true, false);
		return reader;
	}
	ScanKeyEntryInitialize(&not_null, SK_ISNULL | SK_SEARCHNOTNULL,
						   (AttrNumber) (column + 1), InvalidStrategy,
						   InvalidOid, InvalidOid, InvalidOid, (Datum) 0);
	reader.by_index = index_beginscan(table, index, SnapshotSelf,
#if PG_VERSION_NUM >= 180000
									  NULL,
#endif
									  1, 0);
	index_rescan(reader.by_index, &not_null, 1, NULL, 0);
	return reader;
}

static bool
read_row(RowReader reader, TupleTableSlot *row)
{
	CHECK_FOR_INTERRUPTS();
	if (reader.by_table != NULL)
		return table_scan_getnextslot(reader.by_table, ForwardScanDirection,
									  row);
	return index_getnext_slot(reader.by_index, ForwardScanDirection, row);
}

static void
end_reading(RowReader reader)
{
	if (reader.by_table != NULL)
		table_endscan(reader.by_table);
	else
		index_endscan(reader.by_index);
}

/* Finds the first row whose shape is not empty, and leaves it in the slot. */
static bool
find_row(Relation table, Relation index, int column, TupleTableSlot *row,
		 int32 *srid)
{
	EState *executor = CreateExecutorState();
	MemoryContext caller = MemoryContextSwitchTo(executor->es_query_cxt);
	ExprContext *context = GetPerTupleExprContext(executor);
	IndexInfo *info = BuildIndexInfo(index);
	ExprState *predicate = ExecPrepareQual(info->ii_Predicate, executor);
	const RowReader reader = start_reading(table, index, column);
	ShapeHeader header = {.box = EMPTY_BOX};

	context->ecxt_scantuple = row;
	while (box_is_empty(header.box) && read_row(reader, row))
	{
		Datum values[INDEX_MAX_KEYS];
		bool nulls[INDEX_MAX_KEYS];

		if (!ExecQualAndReset(predicate, context))
			continue;
		FormIndexDatum(info, row, executor, values, nulls);
		if (!nulls[column])
			header = datum_get_header(values[column]);
	}
	MemoryContextSwitchTo(caller);

	if (!TupIsNull(row))
		ExecMaterializeSlot(row);
	end_reading(reader);
	FreeExecutorState(executor);
	*srid = header.srid;
	return !box_is_empty(header.box);
}

bool
index_stored_srid(Relation index, int column, int32 *srid)
{
	static bool is_registered = false;
	const Oid index_oid = RelationGetRelid(index);
	SampleRow *sample = &samples[(index_oid + column) % REMEMBERED_ROWS];
	Relation table = table_open(index->rd_index->indrelid, AccessShareLock);
	TupleTableSlot *row = table_slot_create(table, NULL);
	bool found = true;

	Assert(column >= 0 &&
		   column < IndexRelationGetNumberOfKeyAttributes(index));
	if (!is_registered)
		CacheRegisterRelcacheCallback(forget_relation, (Datum) 0);
	is_registered = true;

	if (sample->index == index_oid && sample->column == column &&
		sample_is_live(sample, table, row))
		*srid = sample->srid;
	else
	{
		found = find_row(table, index, column, row, srid);
		if (found && table->rd_rel->relam == HEAP_TABLE_AM_OID)
			*sample = (SampleRow){.table = RelationGetRelid(table),
								  .index = index_oid,
								  .column = column,
								  .place = row->tts_tid,
								  .writer = row_writer(row),
								  .srid = *srid};
	}
	ExecDropSingleTupleTableSlot(row);
	table_close(table, NoLock);
	return found;
}
