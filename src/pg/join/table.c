/*
 * table.c
 *	  The build table: the rows of one batch, under a packed Hilbert R-tree.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "index/hilbert.h"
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

/* A hash bucket of so few rows is searched without the tree. */
#define SMALL_BUCKET 32

/* A smaller table stays in the processor's cache by itself. */
#define PREFETCH_LEAST_ROWS 512
#define PREFETCH_MOST_ROWS 32

/* These hold all of a small shape. */
#define PREFETCH_ROW_LINES 8
#define PREFETCH_PREPARED_LINES 12

#define ST_SORT sort_by_hash
#define ST_ELEMENT_TYPE BuildRow
#define ST_COMPARE(a, b) (((a)->hash > (b)->hash) - ((a)->hash < (b)->hash))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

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
	boxtree_start(&table->tree, NULL);
	table->has_removals = false;
	table->buckets = NULL;
	table->srid_ends = NULL;
	table->grid = NULL;
	table->searches = 0;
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

	Assert(table->tree.count == 0);
	*ARRAY_PUSH(&table->memory.host, table->rows) = stored;
	table->footprint.rows += footprint.rows;
	table->footprint.shapes += footprint.shapes;
}

static Box
row_window(const void *row)
{
	return widen_box(((const BuildRow *) row)->window);
}

/* Orders the first rows by hash, and those of one hash along the curve. */
static void
group_by_hash(BuildTable *table, size_t count)
{
	BuildRow *rows = table->rows.items;

	sort_by_hash(rows, count);
	for (size_t start = 0, end = 0; start < count; start = end)
	{
		while (end < count && rows[end].hash == rows[start].hash)
			end++;
		if (end - start > SMALL_BUCKET)
			hilbert_sort(&table->memory.host, rows + start, end - start,
						 sizeof(BuildRow), row_window);
	}
}

static void
make_buckets(BuildTable *table, uint32 count)
{
	const int bits = pg_leftmost_one_pos32(Max(count, 2));
	const uint32 buckets = (uint32) 1 << bits;
	uint32 row = 0;

	table->bucket_shift = 32 - bits;
	table->buckets =
		host_allocate(&table->memory.host, (buckets + 1) * sizeof(uint32));
	for (uint32 bucket = 0; bucket <= buckets; bucket++)
	{
		while (row < count &&
			   table->rows.items[row].hash >> table->bucket_shift < bucket)
			row++;
		table->buckets[bucket] = row;
	}
}

static void
fill_tree(BuildTable *table, BoxNode *nodes, size_t count)
{
	boxtree_start(&table->tree, nodes);
	for (size_t i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		boxtree_add(&table->tree, row_window(&table->rows.items[i]));
	}
	boxtree_finish(&table->tree);
	table->has_removals = false;
}

static void
undo_removals(BuildTable *table)
{
	if (table->has_removals)
		fill_tree(table, table->tree.nodes, table->tree.count);
}

void
table_finish(BuildTable *table)
{
	Host *host = &table->memory.host;
	const size_t count =
		hilbert_sort(host, table->rows.items, table->rows.count,
					 sizeof(BuildRow), row_window);

	if (table->input->hashed_count > 0)
	{
		group_by_hash(table, count);
		make_buckets(table, (uint32) count);
	}
	fill_tree(table, host_allocate(host, boxtree_size(count)), count);
}

/*
 * The grid outlives a scan, so it lists the removed rows too.  The window of
 * the present search is taken to be a usual one.
 */
void
table_build_grid(BuildTable *table, Box window)
{
	undo_removals(table);
	table->grid = box_grid_build(&table->memory.host, &table->tree, window,
								 table->grid_budget);
}

void
table_search_bucket(const BuildTable *table, TableSearch *search)
{
	const uint32 *bucket =
		&table->buckets[search->hash >> table->bucket_shift];

	search->next = bucket[0];
	search->end = bucket[1];
	search->method = SEARCH_BY_SCAN;
	if (search->end - search->next > SMALL_BUCKET)
	{
		search->method = SEARCH_BY_BUCKET;
		boxtree_search(&table->tree, search->window, &search->in_tree);
	}
}

static inline bool
is_outside_bucket(const void *context, Box box, uint32 first, uint32 last)
{
	const TableSearch *search = context;

	return last < search->next || first >= search->end;
}

BuildRow *
table_next_in_range(BuildTable *table, TableSearch *search)
{
	BuildRow *rows = table->rows.items;
	uint32 item;

	if (search->method == SEARCH_BY_BUCKET)
	{
		while (boxtree_next_pruned(&search->in_tree, &item, is_outside_bucket,
								   search))
		{
			if (rows[item].hash == search->hash)
				return &rows[item];
		}
		return NULL;
	}

	while (search->next < search->end)
	{
		BuildRow *row = &rows[search->next++];

		if (row->hash == search->hash &&
			box_intersects(row_window(row), search->window))
			return row;
	}
	return NULL;
}

static void
find_srid_ends(BuildTable *table)
{
	const BuildRow *rows = table->rows.items;
	const uint32 count = table->tree.count;
	uint32 *ends = host_allocate(&table->memory.host, count * sizeof(uint32));

	for (uint32 i = count; i-- > 0;)
		ends[i] = i + 1 < count && rows[i + 1].srid == rows[i].srid
					  ? ends[i + 1]
					  : i + 1;
	table->srid_ends = ends;
}

/* It skips whole runs, so a layer with one SRID for each key costs little. */
BuildRow *
table_next_of_other_srid(BuildTable *table, uint32 hash, int32 srid,
						 uint32 *place)
{
	uint32 end = table->tree.count;

	if (table->srid_ends == NULL)
		find_srid_ends(table);
	if (table->buckets != NULL)
	{
		const uint32 *bucket = &table->buckets[hash >> table->bucket_shift];

		*place = Max(*place, bucket[0]);
		end = bucket[1];
	}
	while (*place < end)
	{
		BuildRow *row = &table->rows.items[*place];

		*place = row->srid == srid ? table->srid_ends[*place] : *place + 1;
		if (row->srid != srid && row->hash == hash)
			return row;
	}
	return NULL;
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

	if (table->tree.count < PREFETCH_LEAST_ROWS)
		return;
	boxtree_search(&table->tree, window, &search);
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

/* The other methods look at only a few rows in any case. */
void
table_remove(BuildTable *table, const TableSearch *search, const BuildRow *row)
{
	if (search->method != SEARCH_BY_TREE && search->method != SEARCH_BY_BUCKET)
		return;
	boxtree_remove(&table->tree, (uint32) (row - table->rows.items));
	table->has_removals = true;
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
	undo_removals(table);
}
