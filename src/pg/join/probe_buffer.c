/*
 * probe_buffer.c
 *	  Reorders the probe rows, some thousands at a time, by where they lie.
 *
 * One block has the rows from its start, and their entries from its end.  The
 * sorted entries go in the gap that is left between them.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "pg/join/probe_buffer.h"
#include "pg/type/search.h"

/* A larger buffer would itself crowd the shapes out of the cache. */
#define MAX_BUFFER_SIZE ((Size) 2 * 1024 * 1024)
#define MIN_BUFFER_SIZE ((Size) 64 * 1024)

/* The shapes of a smaller table stay there in any order. */
#define LEAST_TABLE_SIZE ((Size) 1024 * 1024)

/* Wider rows cost more to copy than their order gains. */
#define MAX_AVERAGE_ROW_SIZE 256

/* The buffer counts as full when it has less room than this. */
#define SPARE_ROOM 2048

/* Fewer rows stay in the processor's cache by themselves. */
#define PREFETCH_LEAST_ROWS 512
#define PREFETCH_MOST_ROWS 32

/* These hold the start of a prepared shape, and all of a small row. */
#define PREFETCH_PREPARED_LINES 2
#define PREFETCH_ROW_LINES 8

/* A tile is a square of the grid's cells. */
#define TILE_SHIFT 3
#define TILES_PER_SIDE (BOX_GRID_MAX_SIDE >> TILE_SHIFT)
#define TILES (TILES_PER_SIDE * TILES_PER_SIDE)

void
probe_buffer_init(ProbeBuffer *buffer, JoinInput *input, MemoryContext memory)
{
	*buffer = (ProbeBuffer){.input = input, .memory = memory};
}

void
probe_buffer_reset(ProbeBuffer *buffer)
{
	if (buffer->bytes != NULL)
		pfree(buffer->bytes);
	probe_buffer_init(buffer, buffer->input, buffer->memory);
}

/* Shapes whose box is not at hand all count as in the first. */
static inline uint32
tile_of(const BoxGrid *grid, const TupleTableSlot *row, int column)
{
	const Datum shape = row->tts_values[column];
	ShapeHeader header;
	Vertex corner;
	int32 srid;

	if (row->tts_isnull[column])
		return 0;
	if (!datum_peek_point(shape, &corner, &srid))
	{
		if (!search_peek_header((struct varlena *) DatumGetPointer(shape),
								&header))
			return 0;
		corner = (Vertex){header.box.xmin, header.box.ymin};
	}
	return (scale_cell(grid->y, corner.y) >> TILE_SHIFT) * TILES_PER_SIDE +
		   (scale_cell(grid->x, corner.x) >> TILE_SHIFT);
}

/* Returns the bytes that the rows take. */
static Size
read_rows(ProbeBuffer *buffer, const BoxGrid *grid, BufferEntry *entries_end)
{
	const Size overhead = 2 * sizeof(BufferEntry);
	Size room = buffer->size;
	Size used = 0;

	while (room >= SPARE_ROOM)
	{
		TupleTableSlot *row = input_next_row(buffer->input);
		Size size;

		CHECK_FOR_INTERRUPTS();
		buffer->is_exhausted = row == NULL;
		if (buffer->is_exhausted)
			break;
		slot_getallattrs(row);
		size = packed_row_size(row);
		if (size + overhead > room)
		{
			buffer->held_back = row;
			break;
		}
		*(entries_end - ++buffer->count) = (BufferEntry){
			(uint32) used, tile_of(grid, row, buffer->input->shape_column)};
		packed_row_fill(buffer->bytes + used, row);
		used += size;
		room -= size + overhead;
	}
	return used;
}

/* Returns how many rows were in another tile than the one before them. */
static uint32
sort_by_tile(const BufferEntry *entries, uint32 count, BufferEntry *sorted)
{
	uint32 ends[TILES] = {0};
	uint32 moves = 0;

	for (uint32 i = 0; i < count; i++)
	{
		ends[entries[i].tile]++;
		moves += i > 0 && entries[i].tile != entries[i - 1].tile;
	}
	for (int tile = 1; tile < TILES; tile++)
		ends[tile] += ends[tile - 1];
	for (uint32 i = 0; i < count; i++)
		sorted[--ends[entries[i].tile]] = entries[i];
	return moves;
}

void
probe_buffer_fill(ProbeBuffer *buffer, const BuildTable *table)
{
	BufferEntry *entries_end;
	uint32 moves;
	Size used;

	if (buffer->bytes == NULL)
	{
		buffer->size =
			MAXALIGN_DOWN(Min(table->buffer_budget, MAX_BUFFER_SIZE));
		buffer->is_given_up =
			buffer->size < MIN_BUFFER_SIZE ||
			footprint_total(table->footprint) < LEAST_TABLE_SIZE;
		if (buffer->is_given_up)
			return;
		buffer->bytes = MemoryContextAlloc(buffer->memory, buffer->size);
	}

	buffer->count = buffer->next = 0;
	entries_end = (BufferEntry *) (buffer->bytes + buffer->size);
	used = read_rows(buffer, table->index.grid, entries_end);
	buffer->entries = (BufferEntry *) (buffer->bytes + used);
	Assert(buffer->entries + buffer->count <= entries_end - buffer->count);
	moves = sort_by_tile(entries_end - buffer->count, buffer->count,
						 buffer->entries);
	buffer->is_given_up = buffer->held_back != NULL ||
						  used > (Size) buffer->count * MAX_AVERAGE_ROW_SIZE ||
						  moves < buffer->count / 2;
}

static inline void
prefetch_lines(const void *start, int lines)
{
	for (int i = 0; start != NULL && i < lines; i++)
		__builtin_prefetch((const char *) start + i * PROCESSOR_LINE_SIZE);
}

static void
prefetch_build_rows(const BuildTable *table, Box window)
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
		if (rows[i]->signature != NULL)
			prefetch_lines(rows[i]->signature,
						   sizeof(RasterSignature) / PROCESSOR_LINE_SIZE + 1);
		else
		{
			prefetch_lines(rows[i]->prepared, PREFETCH_PREPARED_LINES);
			prefetch_lines(rows[i]->columns, PREFETCH_ROW_LINES);
		}
	}
}

static double
tile_start(Scale scale, uint32 tile)
{
	return scale.origin + (tile << TILE_SHIFT) / scale.cells_per_unit;
}

void
probe_buffer_enter_tile(const BuildTable *table, uint32 tile)
{
	const BoxGrid *grid = table->index.grid;
	const uint32 column = tile % TILES_PER_SIDE;
	const uint32 row = tile / TILES_PER_SIDE;

	box_grid_prefetch(grid, (int) column << TILE_SHIFT,
					  (int) row << TILE_SHIFT, 1 << TILE_SHIFT);
	prefetch_build_rows(table, (Box){tile_start(grid->x, column),
									 tile_start(grid->y, row),
									 tile_start(grid->x, column + 1),
									 tile_start(grid->y, row + 1)});
}
