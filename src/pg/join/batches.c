/*
 * batches.c
 *	  Joining piece by piece, when the held side does not fit in memory.
 */
#include "postgres.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"

#include "index/hilbert.h"
#include "pg/join/batches.h"

/* How the memory limit is shared out. */
#define SORT_SHARE(limit) ((limit) / 2)
#define DIRECTORY_SHARE(limit) ((limit) / 16)
#define BUFFER_SHARE(limit) ((limit) / 16)

#define DIRECTORY_ENTRY_SIZE (2 * sizeof(Box))

typedef struct Batch
{
	size_t row_count;
	Spill waiting; /* streamed rows */
} Batch;

struct Batches
{
	ContextHost memory;
	Size memory_limit;
	HeldTable *table;

	/* Until the cut: the held rows, with a sort key as a last column. */
	Tuplesortstate *sort;
	TupleTableSlot *keyed_row;
	size_t row_count;
	Size weight;

	/* From the cut on. */
	Spill held; /* batch after batch */
	Batch *batches;
	int count;
	size_t max_count;
	int current;

	/* Each entry boxes a stretch of the sorted rows, all of one batch. */
	BoxTree directory;
	int *batch_of_entry;
};

static void
begin_sort(Batches *batches)
{
	TupleDesc columns = batches->table->slot->tts_tupleDescriptor;
	AttrNumber key = (AttrNumber) (columns->natts + 1);
	TupleDesc keyed = CreateTemplateTupleDesc(key);
	Oid less = Int8LessOperator;
	Oid collation = InvalidOid;
	bool nulls_first = false;

	for (AttrNumber column = 1; column < key; column++)
		TupleDescCopyEntry(keyed, column, columns, column);
	TupleDescInitEntry(keyed, key, NULL, INT8OID, -1, 0);
	batches->keyed_row = MakeSingleTupleTableSlot(keyed, &TTSOpsVirtual);
	batches->sort = tuplesort_begin_heap(
		keyed, 1, &key, &less, &collation, &nulls_first,
		(int) Min(SORT_SHARE(batches->memory_limit) / 1024, PG_INT32_MAX),
		NULL, TUPLESORT_NONE);
}

Batches *
batches_begin(HeldTable *table, Size memory_limit)
{
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "de9im batches", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Batches *batches = palloc(sizeof(Batches));
	Spill parked = {0};

	*batches = (Batches){
		.memory = context_host(context),
		.memory_limit = memory_limit,
		.table = table,
		.current = -1,
	};

	/* By way of a file, so that the table is gone before the sort fills. */
	for (size_t i = 0; i < table->rows.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		spill_write(&parked, context,
					table_fetch(table, &table->rows.items[i]), false);
	}
	table_clear(table);

	begin_sort(batches);
	while (spill_read(&parked, table->slot, NULL))
	{
		const RowSummary summary = table_summarize(table, table->slot);

		batches_add(batches, table->slot, &summary);
	}
	spill_close(&parked);
	MemoryContextSwitchTo(caller);
	return batches;
}

void
batches_add(Batches *batches, TupleTableSlot *row, const RowSummary *summary)
{
	TupleTableSlot *keyed = ExecClearTuple(batches->keyed_row);
	const int key = row->tts_tupleDescriptor->natts;

	CHECK_FOR_INTERRUPTS();
	memcpy(keyed->tts_values, row->tts_values, key * sizeof(Datum));
	memcpy(keyed->tts_isnull, row->tts_isnull, key * sizeof(bool));
	keyed->tts_values[key] =
		Int64GetDatum((int64) (hilbert_key_global(summary->outline.box) >> 1));
	keyed->tts_isnull[key] = false;
	tuplesort_puttupleslot(batches->sort, ExecStoreVirtualTuple(keyed));
	batches->row_count++;
	batches->weight += weight_total(summary->weight);
}

/* Makes room for the batches, and returns the rows to a directory entry. */
static size_t
begin_directory(Batches *batches)
{
	Host *host = &batches->memory.host;
	const Size limit = batches->memory_limit;
	const size_t stride =
		batches->row_count / (DIRECTORY_SHARE(limit) / DIRECTORY_ENTRY_SIZE) +
		1;

	/* Any two batches in a row are together too heavy to be one. */
	const size_t max_batches = 2 * (batches->weight / TABLE_SHARE(limit) + 1);
	const size_t max_entries = batches->row_count / stride + max_batches;

	batches->max_count = max_batches;
	batches->batches = palloc0(max_batches * sizeof(Batch));
	batches->batch_of_entry = host_allocate(host, max_entries * sizeof(int));
	boxtree_start(&batches->directory,
				  host_allocate(host, boxtree_size(max_entries)));
	return stride;
}

static void
add_entry(Batches *batches, Box *box)
{
	if (box_is_empty(*box))
		return;
	batches->batch_of_entry[batches->directory.count] = batches->count - 1;
	boxtree_add(&batches->directory, *box);
	*box = EMPTY_BOX;
}

int
batches_cut(Batches *batches)
{
	MemoryContext caller = MemoryContextSwitchTo(batches->memory.context);
	const size_t stride = begin_directory(batches);
	TupleTableSlot *row = batches->table->slot;
	Box entry = EMPTY_BOX;
	Size weight = 0;

	tuplesort_performsort(batches->sort);
	batches->count = 1;

	/* The slot does not know of the key column, and ignores it. */
	while (tuplesort_gettupleslot(batches->sort, true, false, row, NULL))
	{
		const RowSummary summary = table_summarize(batches->table, row);

		CHECK_FOR_INTERRUPTS();
		if (weight > 0 && weight + weight_total(summary.weight) >
							  TABLE_SHARE(batches->memory_limit))
		{
			if ((size_t) batches->count == batches->max_count)
				elog(ERROR, "held rows of spatial join have grown heavier");
			add_entry(batches, &entry);
			batches->count++;
			weight = 0;
		}
		spill_write(&batches->held, batches->memory.context, row, false);
		weight += weight_total(summary.weight);
		entry = box_union(entry, summary.outline.box);
		if (++batches->batches[batches->count - 1].row_count % stride == 0)
			add_entry(batches, &entry);
	}
	add_entry(batches, &entry);
	boxtree_finish(&batches->directory);

	tuplesort_end(batches->sort);
	batches->sort = NULL;
	MemoryContextSwitchTo(caller);
	return batches->count;
}

bool
batches_load_next(Batches *batches)
{
	HeldTable *table = batches->table;
	const Batch *batch;

	if (batches->current + 1 == batches->count)
		return false;
	batch = &batches->batches[++batches->current];

	table_clear(table);
	while (table->rows.count < batch->row_count)
	{
		RowSummary summary;

		CHECK_FOR_INTERRUPTS();
		if (!spill_read(&batches->held, table->slot, NULL))
			elog(ERROR, "held rows of spatial join are missing");
		summary = table_summarize(table, table->slot);
		table_add(table, table->slot, &summary);
	}
	table_finish(table);
	return true;
}

/*
 * Each open file has a buffer, so with very many batches a row cannot wait for
 * just any of them.  Batch numbers are read as digits, and the row goes as far
 * as the first digit that differs takes it.  It finds no partner there, and is
 * sent on.
 */
static int
next_stop(const Batches *batches, int destination)
{
	const Size buffers = BUFFER_SHARE(batches->memory_limit) / BLCKSZ;
	const int digit_bits = pg_leftmost_one_pos64(Max(buffers, 2));
	const int differing =
		pg_leftmost_one_pos32((uint32) (destination ^ batches->current));
	const int dropped = differing - differing % digit_bits;

	return destination >> dropped << dropped;
}

bool
batches_postpone(Batches *batches, TupleTableSlot *streamed, Box window,
				 bool matched)
{
	BoxSearch search;
	uint32 entry;

	boxtree_search(&batches->directory, window, &search);
	while (boxtree_next(&search, &entry))
	{
		const int destination = batches->batch_of_entry[entry];
		Batch *stop;

		if (destination <= batches->current)
			continue;
		stop = &batches->batches[next_stop(batches, destination)];
		spill_write(&stop->waiting, batches->memory.context, streamed,
					matched);
		return true;
	}
	return false;
}

Spill
batches_take_waiting(Batches *batches)
{
	return spill_take(&batches->batches[batches->current].waiting);
}

void
batches_end(Batches *batches)
{
	for (int i = 0; i < batches->count; i++)
		spill_close(&batches->batches[i].waiting);
	spill_close(&batches->held);
	MemoryContextDelete(batches->memory.context);
}
