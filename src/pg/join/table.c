/*
 * table.c
 *	  The held rows of one batch: in memory, under a tree of their boxes.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "access/htup_details.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "index/hilbert.h"
#include "pg/join/table.h"

/* What the allocator adds to each chunk, at most. */
#define CHUNK_OVERHEAD ((Size) 24)
#define MIN_BLOCK_SIZE ((Size) 1024)

/*
 * A turn costs less than a batch: nothing is sorted, and the shapes that are
 * asked for most come first.  But a streamed row may have to visit every turn.
 */
#define MAX_EXPECTED_TURNS 3

/* The array of rows doubles, and the tree takes about as much again. */
#define ROW_OVERHEAD (3 * sizeof(HeldRow) + CHUNK_OVERHEAD)

/* What even the smallest line or polygon takes, once prepared. */
#define PREPARED_OVERHEAD                                                     \
	(sizeof(Prepared) + sizeof(Chain) + 2 * sizeof(PointOrEndpoint) +         \
	 sizeof(BoxNode) + 2 * CHUNK_OVERHEAD)

static Size
prepared_weight(Size shape_size)
{
	return shape_size <= POINT_MAX_SIZE ? 0
										: PREPARED_OVERHEAD + shape_size / 2;
}

Weight
held_row_weight(Size tuple_size, Size shape_size)
{
	return (Weight){ROW_OVERHEAD + MAXALIGN(tuple_size),
					prepared_weight(shape_size)};
}

bool
table_can_take(const HeldTable *table, Weight weight)
{
	const Weight sum = weight_add(table->weight, weight);

	return table->rows.count == 0 ||
		   (sum.rows <= table->capacity &&
			sum.shapes / MAX_EXPECTED_TURNS <= table->capacity - sum.rows);
}

/*
 * Of the copy that a shape needs unless it can be read in place.  A small one
 * that was just computed gets a short header when its row is held.
 */
static Size
fetched_weight(Datum shape, Size shape_size)
{
	const Pointer value = DatumGetPointer(shape);

	return (VARATT_IS_EXTENDED(value) || VARATT_CAN_MAKE_SHORT(value)) &&
				   shape_size > POINT_MAX_SIZE
			   ? shape_size
			   : 0;
}

RowSummary
table_summarize(const HeldTable *table, TupleTableSlot *row)
{
	RowSummary summary = {.outline.box = EMPTY_BOX};
	Size shape_size = 0;
	Size fetched = 0;
	Size size;

	slot_getallattrs(row);
	size = SizeofMinimalTupleHeader +
		   heap_compute_data_size(row->tts_tupleDescriptor, row->tts_values,
								  row->tts_isnull);
	if (!row->tts_isnull[table->shape_column])
	{
		const Datum shape = row->tts_values[table->shape_column];

		summary.outline = datum_get_header(shape);
		if (table->prepares)
			shape_size = toast_raw_datum_size(shape);
		fetched = fetched_weight(shape, shape_size);
	}
	summary.weight = held_row_weight(size, shape_size);
	summary.weight.shapes += fetched;
	return summary;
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
table_init(HeldTable *table, TupleTableSlot *slot, int shape_column,
		   bool prepares, Size memory_limit)
{
	*table = (HeldTable){
		.memory = create_memory("de9im held rows", memory_limit),
		.shapes = create_memory("de9im held shapes", memory_limit),
		.slot = slot,
		.shape_column = shape_column,
		.prepares = prepares,
		.capacity = TABLE_SHARE(memory_limit),
		.atlas_budget = ATLAS_SHARE(memory_limit),
		.turn = 1,
	};
}

void
table_clear(HeldTable *table)
{
	ExecClearTuple(table->slot);
	MemoryContextReset(table->memory.context);
	MemoryContextReset(table->shapes.context);
	memset(&table->rows, 0, sizeof(table->rows));
	boxtree_start(&table->tree, NULL);
	table->atlas = NULL;
	table->searches = 0;
	table->weight = (Weight){0};
	table->turn = 1;
}

void
table_add(HeldTable *table, TupleTableSlot *row, const RowSummary *summary)
{
	MemoryContext caller = MemoryContextSwitchTo(table->memory.context);
	const HeldRow held = {
		.box = narrow_box(summary->outline.box),
		.tuple = ExecCopySlotMinimalTuple(row),
		.srid = summary->outline.srid,
	};

	MemoryContextSwitchTo(caller);
	*ARRAY_PUSH(&table->memory.host, table->rows) = held;
	table->weight = weight_add(table->weight, summary->weight);
}

static Box
row_box(const void *row)
{
	return widen_box(((const HeldRow *) row)->box);
}

void
table_finish(HeldTable *table)
{
	const size_t boxed =
		hilbert_sort(&table->memory.host, table->rows.items, table->rows.count,
					 sizeof(HeldRow), row_box);

	boxtree_start(&table->tree,
				  host_allocate(&table->memory.host, boxtree_size(boxed)));
	for (size_t i = 0; i < boxed; i++)
	{
		CHECK_FOR_INTERRUPTS();
		boxtree_add(&table->tree, widen_box(table->rows.items[i].box));
	}
	boxtree_finish(&table->tree);
}

/* A turn always has room for its first shape. */
static bool
has_room(const HeldTable *table, Size weight)
{
	return table->shapes.context->isReset ||
		   MemoryContextMemAllocated(table->memory.context, false) +
				   MemoryContextMemAllocated(table->shapes.context, false) +
				   weight <=
			   table->capacity;
}

bool
table_admit(HeldTable *table, HeldRow *row)
{
	const Datum datum = table_fetch_shape(table, row);
	Prepared point;

	if (table->prepares && !datum_prepare_point(datum, &point))
	{
		const Size size = toast_raw_datum_size(datum);
		ShapeFault obstacle;
		Shape shape;

		if (!has_room(table,
					  fetched_weight(datum, size) + prepared_weight(size)))
			return false;
		shape = datum_get_shape_in(datum, table->shapes.context);
		row->prepared = prepare_shape(&table->shapes.host, &shape, &obstacle);
	}
	row->turn = table->turn;
	return true;
}

void
table_next_turn(HeldTable *table)
{
	MemoryContextReset(table->shapes.context);
	table->turn++;
}

/* If one turn was enough, the prepared shapes serve again. */
void
table_restart(HeldTable *table)
{
	for (size_t i = 0; i < table->rows.count; i++)
	{
		HeldRow *row = &table->rows.items[i];

		row->matched = false;
		if (table->turn > 1)
		{
			row->turn = 0;
			row->prepared = NULL;
		}
	}
	if (table->turn > 1)
		MemoryContextReset(table->shapes.context);
	table->turn = 1;
}
