/*
 * table.c
 *	  The build table: the rows of one batch, indexed, and their shapes.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "utils/memutils.h"

#include "metric/metric.h"
#include "pg/join/table.h"

/* What the allocator adds to each chunk, at most. */
#define CHUNK_OVERHEAD ((Size) 24)
#define MIN_BLOCK_SIZE ((Size) 1024)

/* A block is freed only with its last shape, so it should hold few. */
#define SHAPE_BLOCK_SIZE ((Size) 16 * 1024)

/*
 * Each sweep may load all shapes anew.  While they take at most so many times
 * the room that the rows leave, that costs less than batches would.
 */
#define MAX_OVERCOMMIT 6

/* The array of rows doubles, and each has a box in the tree and a list. */
#define ROW_OVERHEAD                                                          \
	(2 * sizeof(BuildRow) + 3 * sizeof(Box) / 2 + CHUNK_OVERHEAD)

/* What even the smallest line or polygon takes, once prepared. */
#define PREPARED_OVERHEAD                                                     \
	(sizeof(Prepared) + sizeof(Chain) + 2 * sizeof(PointOrEndpoint) +         \
	 sizeof(BoxNode) + 2 * CHUNK_OVERHEAD)

/* A shape of this size is worth caching even if it is needed only once. */
#define LARGE_SHAPE ((Size) 32 * 1024)

/* Any other is, once loading it has cost about as much as new memory does. */
#define RELEASES_BEFORE_CACHING 4

/* It pays sooner for a shape that would have to be loaded again. */
#define POINTS_BEFORE_SIGNATURE 16

static Size
prepared_size(Size shape_size)
{
	return shape_size < POINT_MAX_SIZE ? 0
									   : PREPARED_OVERHEAD + shape_size / 2;
}

static Size
shape_size(Datum shape)
{
	return datum_is_address(shape) ? datum_get_address(shape).size
								   : toast_raw_datum_size(shape);
}

/* A shape needs a copy too, unless it can be read in place. */
static Size
loaded_size(Datum shape)
{
	const Size size = shape_size(shape);

	return prepared_size(size) +
		   (datum_is_address(shape) || datum_is_toasted(shape) ? size : 0);
}

Footprint
footprint_estimate(Size width)
{
	if (width < LEAST_ADDRESSED_SIZE)
		return (Footprint){ROW_OVERHEAD + MAXALIGN(width),
						   prepared_size(width)};
	return (Footprint){ROW_OVERHEAD + 2 * sizeof(AddressDatum),
					   width + prepared_size(width)};
}

bool
footprint_fits(double rows, double shapes, Size capacity)
{
	return rows + shapes / MAX_OVERCOMMIT <= (double) capacity;
}

Footprint
table_row_footprint(const BuildTable *table, const TupleTableSlot *row)
{
	const JoinInput *input = table->input;
	const Datum shape = row->tts_values[input->shape_column];
	Footprint footprint = {ROW_OVERHEAD + packed_row_size(row)};

	if (!row->tts_isnull[input->shape_column] &&
		(input->is_related || input->shape_is_read))
	{
		footprint.shapes = loaded_size(shape);
		footprint.toasted = datum_is_toasted(shape) ? footprint.shapes : 0;
	}
	return footprint;
}

bool
table_can_take(const BuildTable *table, Footprint footprint)
{
	return table->rows.count == 0 ||
		   footprint_fits(
			   (double) (table->footprint.rows + footprint.rows),
			   (double) (table->footprint.shapes + footprint.shapes),
			   table->capacity);
}

/* Its blocks are small, so the unused end of the last is of no account. */
static ContextHost
create_memory(const char *name, Size memory_limit, Size most_block_size)
{
	const Size block_size =
		Min(Max(MAXALIGN(memory_limit / 64), MIN_BLOCK_SIZE), most_block_size);

	return context_host(GenerationContextCreate(CurrentMemoryContext, name, 0,
												MIN_BLOCK_SIZE, block_size));
}

void
table_init(BuildTable *table, JoinInput *input, Size memory_limit)
{
	*table = (BuildTable){
		.input = input,
		.memory = create_memory("de9im build rows", memory_limit,
								ALLOCSET_DEFAULT_MAXSIZE),
		.shapes = create_memory("de9im build shapes", memory_limit,
								SHAPE_BLOCK_SIZE),
		.capacity = TABLE_SHARE(memory_limit),
		.grid_budget = GRID_SHARE(memory_limit),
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
}

void
table_add(BuildTable *table, TupleTableSlot *row, uint32 number,
		  const JoinKey *key, Footprint footprint)
{
	void *block =
		MemoryContextAlloc(table->memory.context, packed_row_size(row));
	const BuildRow stored = {
		.window = narrow_box(key->distance == 0 ? key->window
												: box_as_stored(key->window)),
		.columns = packed_row_fill(block, row),
		.srid = key->srid,
		.hash = key->hash,
		.number = number,
	};

	Assert(table->index.tree.count == 0);
	*ARRAY_PUSH(&table->memory.host, table->rows) = stored;
	table->footprint.rows += footprint.rows;
	table->footprint.shapes += footprint.shapes;
	table->footprint.toasted += footprint.toasted;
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

/* What the shapes are not expected to need goes to the probe rows. */
static void
share_out_room(BuildTable *table, Size limit)
{
	const Size used = MemoryContextMemAllocated(table->memory.context, false);
	const Size room = limit - Min(used, limit);
	const Size shapes = table->footprint.shapes - table->footprint.toasted;

	table->is_short = shapes > room / 8 * 7;
	table->queue_budget = table->is_short ? room / 2 : room / 16;
	table->buffer_budget =
		table->is_short
			? room / 6
			: Min((room - table->queue_budget - shapes) / 4 * 3, room / 3);
	table->shape_budget = room - table->queue_budget - table->buffer_budget;
	table->signature_budget = table->is_short ? table->shape_budget / 4 * 3
											  : table->shape_budget - shapes;
}

void
table_finish(BuildTable *table, Size extra)
{
	table->index =
		row_index_build(&table->memory.host, table->rows.items,
						table->rows.count, sizeof(BuildRow), row_window,
						table->input->hashed_count > 0 ? row_hash : NULL);
	table->index.grid_budget = table->grid_budget;
	share_out_room(table, table->capacity + extra);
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

static ShapeCopies *
copies_of(BuildTable *table, BuildRow *row)
{
	if (row->copies == NULL)
		row->copies =
			MemoryContextAllocZero(table->shapes.context, sizeof(ShapeCopies));
	return row->copies;
}

static void
free_copies(BuildTable *table, BuildRow *row)
{
	if (row->copies == NULL)
		return;
	host_release(&table->shapes.host, row->copies->fetched);
	host_release(&table->shapes.host, row->copies->detoasted);
	pfree(row->copies);
	row->copies = NULL;
}

/*
 * New memory is slow to touch.  So where shapes will be released in any case,
 * the cache gets only those that are large or have been loaded often.
 */
static bool
borrow_shape(BuildTable *table, BuildRow *row)
{
	const Datum shape = table_row_shape(table, row);

	if (datum_is_address(shape) || row->is_borrowed)
		return row->is_borrowed;
	if (row->releases < RELEASES_BEFORE_CACHING &&
		(!datum_is_toasted(shape) ||
		 (table->is_short && shape_size(shape) < LARGE_SHAPE)))
		return false;
	row->prepared =
		input_borrow_shape(table->input, shape, table->memory.context);
	return row->is_borrowed = row->prepared != NULL;
}

Prepared *
table_prepare(BuildTable *table, BuildRow *row)
{
	const Datum datum = table_row_shape(table, row);
	MemoryContext caller;
	struct varlena *value;
	ShapeError fault;
	Shape shape;

	Assert(row->is_loaded);
	if (row->prepared != NULL || borrow_shape(table, row))
		return row->prepared;

	caller = MemoryContextSwitchTo(table->shapes.context);
	value = row->copies != NULL && row->copies->detoasted != NULL
				? row->copies->detoasted
				: PG_DETOAST_DATUM(datum);
	MemoryContextSwitchTo(caller);
	if (PointerGetDatum(value) != datum)
		copies_of(table, row)->detoasted = value;
	shape = varlena_get_shape(value);
	return row->prepared =
			   prepare_any_shape(&table->shapes.host, &shape, &fault);
}

static bool
has_room_for(const BuildTable *table, Size size, Urgency urgency)
{
	const Size budget = table->is_short && urgency == LOAD_IF_CHEAP
							? table->shape_budget / 8
							: table->shape_budget;

	return size == 0 ||
		   MemoryContextMemAllocated(table->shapes.context, false) + size <=
			   budget;
}

bool
table_load(BuildTable *table, BuildRow *row, Urgency urgency)
{
	JoinInput *input = table->input;
	const Datum shape = table_row_shape(table, row);

	Assert(!row->is_loaded);
	if (!input->is_related && !input->shape_is_read)
		return row->is_loaded = true;

	if (datum_is_toasted(shape) && borrow_shape(table, row))
		return row->is_loaded = true;
	if (urgency != LOAD_ALWAYS &&
		!has_room_for(table, loaded_size(shape), urgency))
		return false;

	row->is_loaded = true;
	if (datum_is_address(shape))
		copies_of(table, row)->fetched = DatumGetPointer(
			address_fetch(&input->addresses, shape, table->shapes.context));
	if (input->is_related && loaded_size(shape) > 0)
		table_prepare(table, row);
	if (row->is_borrowed && !input->shape_is_read)
		free_copies(table, row);
	return true;
}

void
table_count_point(BuildTable *table, BuildRow *row, Host *scratch)
{
	const Size size = sizeof(RasterSignature) + CHUNK_OVERHEAD;
	RasterSignature *signature;

	if (row->signature != NULL || table->signature_budget < size ||
		++row->points < (table->is_short ? POINTS_BEFORE_SIGNATURE / 4
										 : POINTS_BEFORE_SIGNATURE))
		return;
	table->signature_budget -= size;
	table->shape_budget -= size;
	signature =
		MemoryContextAlloc(table->memory.context, sizeof(RasterSignature));
	signature_build(scratch, row->prepared, row->window, signature);
	row->signature = signature;
}

void
table_release(BuildTable *table, BuildRow *row)
{
	if (!row->is_loaded || (row->is_borrowed && row->copies == NULL))
		return;
	if (!row->is_borrowed && row->prepared != NULL)
	{
		prepared_free(row->prepared);
		row->prepared = NULL;
	}
	free_copies(table, row);
	row->is_loaded = false;
	row->releases += row->releases < RELEASES_BEFORE_CACHING;
}

bool
table_needs_room(const BuildTable *table)
{
	return table->is_short ||
		   !has_room_for(table, table->shape_budget / 8 + 1, LOAD_IF_IT_FITS);
}

void
table_restart(BuildTable *table)
{
	for (size_t i = 0; i < table->rows.count; i++)
		table->rows.items[i].matched = false;
	row_index_restore(&table->index);
}
