/*
 * batches.c
 *	  Cuts a build side that does not fit in memory into batches, by an
 *	  external sort, and routes probe rows to them.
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
#define DIRECTORY_SHARE(limit) (BATCHES_SHARE(limit) / 2)
#define BUFFER_SHARE(limit) (BATCHES_SHARE(limit) / 2)

#define DIRECTORY_ENTRY_SIZE (2 * sizeof(Box))

/* The columns that follow a build row's own in the sort. */
typedef enum SortColumn
{
	SORT_HASH,	 /* a key only if the join has a hash */
	SORT_PLACE,	 /* on the curve */
	SORT_NUMBER, /* no key */
	SORT_COLUMNS
} SortColumn;

typedef struct Batch
{
	size_t row_count;
	RowFile deferred; /* probe rows */
} Batch;

/* Some consecutive sorted rows, all of one batch. */
typedef struct DirectoryEntry
{
	int batch;
	uint32 least_hash;
	uint32 greatest_hash;
} DirectoryEntry;

struct Batches
{
	ContextHost memory;
	Size memory_limit;
	BuildTable *table;

	/* Until the cut: the build rows, with their sort keys as last columns. */
	Tuplesortstate *sort;
	TupleTableSlot *keyed_row;
	TupleTableSlot *sorted_row;
	size_t row_count;
	Size footprint;

	/* From the cut on. */
	RowFile build_rows; /* batch after batch */
	Batch *batches;
	int count;
	size_t max_count;
	int current;

	/* Item i of the tree is the box of entry i. */
	BoxTree directory;
	DirectoryEntry *entries;
};

/* What a probe row looks for in the directory. */
typedef struct DirectorySearch
{
	const Batches *batches;
	uint32 hash;
} DirectorySearch;

static void
begin_sort(Batches *batches)
{
	const JoinInput *input = batches->table->input;
	TupleDesc columns = input->slot->tts_tupleDescriptor;
	const SortColumn first_key =
		input->hashed_count > 0 ? SORT_HASH : SORT_PLACE;
	TupleDesc keyed = CreateTemplateTupleDesc(columns->natts + SORT_COLUMNS);
	AttrNumber added[SORT_COLUMNS];
	Oid less[] = {Int8LessOperator, Int8LessOperator};
	Oid collations[] = {InvalidOid, InvalidOid};
	bool nulls_first[] = {false, false};

	for (AttrNumber column = 1; column <= (AttrNumber) columns->natts;
		 column++)
		TupleDescCopyEntry(keyed, column, columns, column);
	for (int i = 0; i < SORT_COLUMNS; i++)
	{
		added[i] = (AttrNumber) (columns->natts + 1 + i);
		TupleDescInitEntry(keyed, added[i], NULL, INT8OID, -1, 0);
	}
	batches->keyed_row = MakeSingleTupleTableSlot(keyed, &TTSOpsVirtual);
	batches->sorted_row = MakeSingleTupleTableSlot(keyed, &TTSOpsMinimalTuple);
	batches->sort = tuplesort_begin_heap(
		keyed, SORT_NUMBER - (int) first_key, &added[first_key], less,
		collations, nulls_first,
		(int) Min(SORT_SHARE(batches->memory_limit) / 1024, PG_INT32_MAX),
		NULL, TUPLESORT_NONE);
}

Batches *
batches_begin(BuildTable *table, Size memory_limit)
{
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "de9im batches", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Batches *batches = palloc(sizeof(Batches));

	/* The input's own slot may hold the row that did not fit. */
	TupleTableSlot *row = MakeSingleTupleTableSlot(
		table->input->slot->tts_tupleDescriptor, &TTSOpsMinimalTuple);
	RowFile stored = {0};
	uint32 number;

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
		row_file_write(&stored, context,
					   packed_row_store(table->rows.items[i].columns,
										table->input->unpacked),
					   table->rows.items[i].number);
	}
	table_clear(table);

	begin_sort(batches);
	while (row_file_read(&stored, row, &number))
	{
		JoinKey key;

		input_read_key(table->input, row, &key);
		batches_add(batches, row, number, &key,
					table_row_footprint(table, row));
	}
	ExecDropSingleTupleTableSlot(row);
	row_file_close(&stored);
	MemoryContextSwitchTo(caller);
	return batches;
}

void
batches_add(Batches *batches, TupleTableSlot *row, uint32 number,
			const JoinKey *key, Footprint footprint)
{
	TupleTableSlot *keyed = ExecClearTuple(batches->keyed_row);
	const int columns = row->tts_tupleDescriptor->natts;
	Datum *added = &keyed->tts_values[columns];

	CHECK_FOR_INTERRUPTS();
	memcpy(keyed->tts_values, row->tts_values, columns * sizeof(Datum));
	memcpy(keyed->tts_isnull, row->tts_isnull, columns * sizeof(bool));
	added[SORT_HASH] = Int64GetDatum(key->hash);
	added[SORT_PLACE] =
		Int64GetDatum((int64) (hilbert_key_global(key->window) >> 1));
	added[SORT_NUMBER] = Int64GetDatum(number);
	memset(&keyed->tts_isnull[columns], false, SORT_COLUMNS * sizeof(bool));
	tuplesort_puttupleslot(batches->sort, ExecStoreVirtualTuple(keyed));
	batches->row_count++;
	batches->footprint += footprint_total(footprint);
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

	/* Any two batches in a row are together too large to be one. */
	const size_t max_batches =
		2 * (batches->footprint / TABLE_SHARE(limit) + 1);
	const size_t max_entries = batches->row_count / stride + max_batches;

	batches->max_count = max_batches;
	batches->batches = palloc0(max_batches * sizeof(Batch));
	batches->entries =
		host_allocate(host, max_entries * sizeof(DirectoryEntry));
	boxtree_start(&batches->directory,
				  host_allocate(host, boxtree_size(max_entries)));
	return stride;
}

/* The box is that of the entry's rows so far. */
static void
extend_entry(Batches *batches, Box *box, const JoinKey *key)
{
	DirectoryEntry *entry = &batches->entries[batches->directory.count];

	if (box_is_empty(key->window))
		return;
	if (box_is_empty(*box))
		*entry = (DirectoryEntry){batches->count - 1, key->hash};
	entry->greatest_hash = key->hash;
	*box = box_union(*box, key->window);
}

static void
end_entry(Batches *batches, Box *box)
{
	if (!box_is_empty(*box))
		boxtree_add(&batches->directory, *box);
	*box = EMPTY_BOX;
}

int
batches_cut(Batches *batches)
{
	MemoryContext caller = MemoryContextSwitchTo(batches->memory.context);
	const size_t stride = begin_directory(batches);
	BuildTable *table = batches->table;
	TupleTableSlot *sorted = batches->sorted_row;
	TupleTableSlot *row = table->input->unpacked;
	const int columns = row->tts_tupleDescriptor->natts;
	Box entry_box = EMPTY_BOX;
	Size filled = 0;

	Assert(batches->count == 0 && table->rows.count == 0);
	tuplesort_performsort(batches->sort);
	batches->count = 1;
	while (tuplesort_gettupleslot(batches->sort, true, false, sorted, NULL))
	{
		JoinKey key;
		Size size;

		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(sorted);
		slot_store_columns(row, sorted);
		input_read_key(table->input, row, &key);
		size = footprint_total(table_row_footprint(table, row));
		if (filled > 0 && filled + size > table->capacity)
		{
			if ((size_t) batches->count == batches->max_count)
				elog(ERROR, "build rows of spatial join have grown");
			end_entry(batches, &entry_box);
			batches->count++;
			filled = 0;
		}
		row_file_write(
			&batches->build_rows, batches->memory.context, row,
			(uint32) DatumGetInt64(sorted->tts_values[columns + SORT_NUMBER]));
		filled += size;
		extend_entry(batches, &entry_box, &key);
		if (++batches->batches[batches->count - 1].row_count % stride == 0)
			end_entry(batches, &entry_box);
	}
	end_entry(batches, &entry_box);
	boxtree_finish(&batches->directory);

	tuplesort_end(batches->sort);
	batches->sort = NULL;
	MemoryContextSwitchTo(caller);
	return batches->count;
}

bool
batches_load_next(Batches *batches)
{
	BuildTable *table = batches->table;
	TupleTableSlot *row = table->input->slot;
	const Batch *batch;

	if (batches->current + 1 == batches->count)
		return false;
	batch = &batches->batches[++batches->current];

	table_clear(table);
	while (table->rows.count < batch->row_count)
	{
		JoinKey key;
		uint32 number;

		CHECK_FOR_INTERRUPTS();
		if (!row_file_read(&batches->build_rows, row, &number))
			elog(ERROR, "build rows of spatial join are missing");
		input_read_key(table->input, row, &key);
		table_add(table, row, number, &key, table_row_footprint(table, row));
	}
	table_finish(table, 0);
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

static inline bool
is_past_or_of_other_hash(const void *context, Box box, uint32 first,
						 uint32 last)
{
	const DirectorySearch *search = context;
	const DirectoryEntry *entries = search->batches->entries;

	return entries[last].batch <= search->batches->current ||
		   entries[last].greatest_hash < search->hash ||
		   entries[first].least_hash > search->hash;
}

bool
batches_defer(Batches *batches, JoinInput *input, TupleTableSlot *probe_row,
			  const JoinKey *key, Box window, bool matched)
{
	const DirectorySearch wanted = {batches, key->hash};
	BoxSearch in_directory;
	uint32 entry;
	int stop;

	boxtree_search(&batches->directory, window, &in_directory);
	if (!boxtree_next_pruned(&in_directory, &entry, is_past_or_of_other_hash,
							 &wanted))
		return false;
	stop = next_stop(batches, batches->entries[entry].batch);
	Assert(stop > batches->current && stop < batches->count);
	row_file_write(&batches->batches[stop].deferred, batches->memory.context,
				   input_address_row(input, probe_row, key), matched);
	return true;
}

RowFile
batches_take_deferred(Batches *batches)
{
	return row_file_take(&batches->batches[batches->current].deferred);
}

void
batches_end(Batches *batches)
{
	for (int i = 0; i < batches->count; i++)
		row_file_close(&batches->batches[i].deferred);
	row_file_close(&batches->build_rows);
	MemoryContextDelete(batches->memory.context);
}
