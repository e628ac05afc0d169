/*
 * probe_buffer.h
 *	  Reorders the probe rows, some thousands at a time, by where they lie.
 *
 * Scattered points each meet another build shape, and the join would spend
 * most of its time waiting for memory.  After a counting sort by the tiles of
 * the table's grid, one row after another meets the same shapes, and
 * all those of a tile can be fetched from memory at once.
 *
 * The buffer is first used when the table has its grid, after many probes, so
 * a query that wants few rows reads no more than it needs.  It is given up if
 * the table is small, or the rows turn out wide or in good order already.
 */
#ifndef DE9IM_PROBE_BUFFER_H
#define DE9IM_PROBE_BUFFER_H

#include "executor/executor.h"

#include "pg/join/table.h"

typedef struct BufferEntry
{
	uint32 offset; /* of a PackedRow */
	uint32 tile;
} BufferEntry;

typedef struct ProbeBuffer
{
	JoinInput *input;
	MemoryContext memory;
	char *bytes; /* NULL until it is first filled */
	Size size;
	BufferEntry *entries; /* by tile */
	uint32 count;
	uint32 next;
	TupleTableSlot *held_back; /* the child's row, if that did not fit */
	bool is_given_up;
	bool is_exhausted; /* the child has given its last row */
} ProbeBuffer;

extern void probe_buffer_init(ProbeBuffer *buffer, JoinInput *input,
							  MemoryContext memory);

/* Frees the rows, and expects the child to start again. */
extern void probe_buffer_reset(ProbeBuffer *buffer);

/* The parts of the next function that are not inlined. */
extern void probe_buffer_fill(ProbeBuffer *buffer, const BuildTable *table);
extern void probe_buffer_enter_tile(const BuildTable *table, uint32 tile);

/* The rows ahead that are fetched into the processor's cache. */
#define PROBE_PREFETCH_DISTANCE 8

/* The child's next row, in some order; NULL after the last. */
static inline TupleTableSlot *
probe_buffer_next(ProbeBuffer *buffer, const BuildTable *table)
{
	TupleTableSlot *row;

	if (buffer->next == buffer->count && table->index.grid != NULL &&
		!buffer->is_given_up && !buffer->is_exhausted)
		probe_buffer_fill(buffer, table);

	if (buffer->next < buffer->count)
	{
		const uint32 next = buffer->next++;
		const BufferEntry *entries = buffer->entries;
		const char *ahead =
			buffer->bytes +
			entries[Min(next + PROBE_PREFETCH_DISTANCE, buffer->count - 1)]
				.offset;

		__builtin_prefetch(ahead);
		__builtin_prefetch(ahead + PROCESSOR_LINE_SIZE - 1);
		if (next == 0 || entries[next].tile != entries[next - 1].tile)
			probe_buffer_enter_tile(table, entries[next].tile);
		return packed_row_store(
			(const PackedRow *) (buffer->bytes + entries[next].offset),
			buffer->input->unpacked);
	}
	if (buffer->is_exhausted)
		return NULL;
	row = buffer->held_back != NULL ? buffer->held_back
									: input_next_row(buffer->input);
	buffer->held_back = NULL;
	return row;
}

#endif /* DE9IM_PROBE_BUFFER_H */
