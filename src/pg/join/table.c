/*
 * table.c
 *	  The build table: the rows of one batch, under a packed Hilbert R-tree.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "utils/memutils.h"

#include "metric/metric.h"
#include "pg/join/table.h"

/* What the allocator adds to each chunk, at most. */
#define CHUNK_OVERHEAD ((Size) 24)
#define MIN_BLOCK_SIZE ((Size) 1024)

/*
 * A pass costs less than a batch: nothing is sorted, and the shapes that are
 * asked for most come first.  But a probe row may have to visit every pass.
 */
#define MAX_EXPECTED_PASSES 3

/* The array of rows doubles, and the tree takes about as much again. */
#define ROW_OVERHEAD (3 * sizeof(BuildRow) + CHUNK_OVERHEAD)

/* What even the smallest line or polygon takes, once prepared. */
#define PREPARED_OVERHEAD                                                     \
	(sizeof(Prepared) + sizeof(Chain) + 2 * sizeof(PointOrEndpoint) +         \
	 sizeof(BoxNode) + 2 * CHUNK_OVERHEAD)

/* A smaller table stays in the processor's cache by itself. */
#define PREFETCH_LEAST_ROWS 512
#define PREFETCH_MOST_ROWS 32

/* These hold all of a small shape. */
#define PREFETCH_ROW_LINES 8
#define PREFETCH_PREPARED_LINES 12

static Size
prepared_size(Size shape_size)
{
	return shape_size <= POINT_MAX_SIZE ? 0
										: PREPARED_OVERHEAD + shape_size / 2;
}

/* Of the copy that a shape needs unless it can be read in place. */
static Size
fetched_size(Datum shape, Size shape_size)
{
	const struct varlena *value = (struct varlena *) DatumGetPointer(shape);

	return varlena_is_at_hand(value) ? 0 : shape_size;
}

Footprint
footprint_estimate(Size row_size, Size shape_size)
{
	return (Footprint){ROW_OVERHEAD + MAXALIGN(row_size),
					   prepared_size(shape_size)};
}

Footprint
table_row_footprint(const BuildTable *table, const TupleTableSlot *row)
{
	const int column = table->input->shape_column;
	const Size row_size = packed_row_size(row);
	Footprint footprint;
	Size shape_size;

	if (row->tts_isnull[column] || !table->input->is_related)
		return footprint_estimate(row_size, 0);
	shape_size = toast_raw_datum_size(row->tts_values[column]);
	footprint = footprint_estimate(row_size, shape_size);
	footprint.shapes += fetched_size(row->tts_values[column], shape_size);
	return footprint;
}

bool
table_can_take(const BuildTable *table, Footprint footprint)
{
	const Size rows = table->footprint.rows + footprint.rows;
	const Size shapes = table->footprint.shapes + footprint.shapes;

	return table->rows.count == 0 ||
		   (rows <= table->capacity &&
			shapes / MAX_EXPECTED_PASSES <= table->capacity - rows);
}

/* Its blocks are small, so the unused end of the last is of no account. */
static ContextHost
create_memory(const char *name, Size memory_limit)
{
	const Size block_size =
		Min(Max(MAXALIGN(memory_limit / 64), MIN_BLOCK_SIZE),
			ALLOCSET_DEFAULT_MAXSIZE);

	return context_host(GenerationContextCreate(CurrentMemoryContext, name, 0,
												MIN_BLOCK_SIZE, block_size));
}

void
table_init(BuildTable *table, JoinInput *input, Size memory_limit)
{
	*table = (BuildTable){
		.input = input,
		.memory = create_memory("de9im build rows", memory_limit),
		.shapes = create_memory("de9im build shapes", memory_limit),
		.capacity = TABLE_SHARE(memory_limit),
		.grid_budget = GRID_SHARE(memory_limit),
		.pass = 1,
	};
}

void
table_clear(BuildTable *table)
{
	MemoryContextReset(table->memory.context);
	MemoryContextReset(table->shapes.context);
	memset(&table->rows, 0, sizeof(table->rows));
	table->index = (RowIndex){0};
	table->srid_ends = NULL;
	table->footprint = (Footprint){0};
	table->pass = 1;
}

void
table_add(BuildTable *table, TupleTableSlot *row, const JoinKey *key,
		  Footprint footprint)
{
	void *block =
		MemoryContextAlloc(table->memory.context, packed_row_size(row));
	const BuildRow stored = {
		.window = narrow_box(key->distance == 0 ? key->window
												: box_as_stored(key->window)),
		.columns = packed_row_fill(block, row),
		.srid = key->srid,
		.hash = key->hash,
	};

	Assert(table->index.tree.count == 0);
	*ARRAY_PUSH(&table->memory.host, table->rows) = stored;
	table->footprint.rows += footprint.rows;
	table->footprint.shapes += footprint.shapes;
}

static Box
row_window(const void *row)
{
	return widen_box(((const BuildRow *) row)->window);
}

static uint32
row_hash(const void *row)
{
	return ((const BuildRow *) row)->hash;
}

void
table_finish(BuildTable *table)
{
	table->index =
		row_index_build(&table->memory.host, table->rows.items,
						table->rows.count, sizeof(BuildRow), row_window,
						table->input->hashed_count > 0 ? row_hash : NULL);
	table->index.grid_budget = table->grid_budget;
}

static void
find_srid_ends(BuildTable *table)
{
	const BuildRow *rows = table->rows.items;
	const uint32 count = table->index.tree.count;
	uint32 *ends = host_allocate(&table->memory.host, count * sizeof(uint32));

	for (uint32 i = count; i-- > 0;)
		ends[i] = i + 1 < count && rows[i + 1].srid == rows[i].srid
					  ? ends[i + 1]
					  : i + 1;
	table->srid_ends = ends;
}

/* It skips whole runs, so a layer with one SRID for each key costs little. */
BuildRow *
table_next_of_other_srid(BuildTable *table, RowRange *range, int32 srid)
{
	if (table->srid_ends == NULL)
		find_srid_ends(table);
	if (range->start < range->end &&
		table->rows.items[range->start].srid == srid)
		range->start = table->srid_ends[range->start];
	return range->start < range->end ? &table->rows.items[range->start++]
									 : NULL;
}

static inline void
prefetch_lines(const void *start, int lines)
{
	for (int i = 0; start != NULL && i < lines; i++)
		__builtin_prefetch((const char *) start + i * PROCESSOR_LINE_SIZE);
}

void
table_prefetch(const BuildTable *table, Box window)
{
	const BuildRow *rows[PREFETCH_MOST_ROWS];
	BoxSearch search;
	uint32 item;
	int count = 0;

	if (table->index.tree.count < PREFETCH_LEAST_ROWS)
		return;
	boxtree_search(&table->index.tree, window, &search);
	while (count < PREFETCH_MOST_ROWS && boxtree_next(&search, &item))
	{
		rows[count] = &table->rows.items[item];
		__builtin_prefetch(rows[count++]);
	}
	for (int i = 0; i < count; i++)
	{
		prefetch_lines(rows[i]->prepared, PREFETCH_PREPARED_LINES);
		prefetch_lines(rows[i]->columns, PREFETCH_ROW_LINES);
	}
}

/*
 * The parent context has all the join's memory, with the buffers of the files
 * that are open so far.
 */
Size
table_room(const BuildTable *table)
{
	const Size limit = table->capacity + table->grid_budget;
	const Size used = MemoryContextMemAllocated(
		MemoryContextGetParent(table->shapes.context), true);

	return limit - Min(used, limit);
}

/* A pass always has room for its first shape. */
static bool
prepare_row(BuildTable *table, BuildRow *row)
{
	const bool is_first = table->shapes.context->isReset;
	const Datum datum = build_row_value(row, table->input->shape_column);
	Prepared point;
	ShapeError fault;
	Shape shape;
	Size size;

	if (datum_prepare_point(datum, &point))
		return true;
	row->prepared =
		input_borrow_shape(table->input, datum, table->shapes.context);
	if (row->prepared != NULL)
		return true;

	size = toast_raw_datum_size(datum);
	if (!is_first &&
		fetched_size(datum, size) + prepared_size(size) > table_room(table))
		return false;
	shape = datum_get_shape_in(datum, table->shapes.context);
	row->prepared = prepare_any_shape(&table->shapes.host, &shape, &fault);
	return true;
}

bool
table_admit(BuildTable *table, BuildRow *row)
{
	/*
	 * A refusal stands for the whole pass, even if room appears: the probe
	 * rows that were deferred will look for this row in a later one.
	 */
	Assert(!row->is_admitted && row->pass <= table->pass);
	if (row->pass == table->pass)
		return false;
	row->pass = table->pass;
	row->is_admitted = !table->input->is_related || prepare_row(table, row);
	return row->is_admitted;
}

void
table_next_pass(BuildTable *table)
{
	MemoryContextReset(table->shapes.context);
	table->pass++;
}

/* If one pass was enough, the prepared shapes serve again. */
void
table_restart(BuildTable *table)
{
	for (size_t i = 0; i < table->rows.count; i++)
	{
		BuildRow *row = &table->rows.items[i];

		row->matched = false;
		if (table->pass > 1 || !row->is_admitted)
		{
			row->pass = 0;
			row->is_admitted = false;
			row->prepared = NULL;
		}
	}
	if (table->pass > 1)
		MemoryContextReset(table->shapes.context);
	table->pass = 1;
	row_index_restore(&table->index);
}
