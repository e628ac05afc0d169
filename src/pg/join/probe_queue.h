/*
 * probe_queue.h
 *	  Probe rows that wait in memory for their next candidate.
 *
 * Each build row has a list of the probe rows that wait for it.  A sweep takes
 * the lists in the order of the build rows.  A probe row meets its candidates
 * in that same order, so a shape that the sweep has passed is needed no more.
 */
#ifndef DE9IM_PROBE_QUEUE_H
#define DE9IM_PROBE_QUEUE_H

#include "pg/join/packed_row.h"

/* So many candidates are remembered, which spares most rows a new search. */
#define LISTED_CANDIDATES 4

/* A PackedRow follows it. */
typedef struct WaitingRow
{
	uint32 next; /* its place in the queue's block; 0 at the end of a list */
	uint32 candidates[LISTED_CANDIDATES];
	uint8 count;   /* of those; at least one */
	bool has_more; /* may have others after them */
	bool matched;
} WaitingRow;

typedef struct ProbeQueue
{
	char *block; /* NULL until a row is added */
	Size size;
	Size used;
	uint32 *lists; /* the first row that waits for each build row */
	uint32 list_count;

	uint32 rows; /* added since the last sweep */
	bool is_full;

	bool is_sweeping;
	uint32 swept; /* the lists before this one are done with */
} ProbeQueue;

/* Makes an empty queue that takes so many bytes, its lists included. */
extern void probe_queue_begin(ProbeQueue *queue, MemoryContext memory,
							  Size size, uint32 build_rows);
extern void probe_queue_end(ProbeQueue *queue);

/* Empties the block, after a sweep. */
extern void probe_queue_restart(ProbeQueue *queue);

/* Copies the row, which is in no list yet.  NULL if it does not fit. */
static inline WaitingRow *
probe_queue_add(ProbeQueue *queue, const TupleTableSlot *slot)
{
	const Size size = MAXALIGN(sizeof(WaitingRow)) + packed_row_size(slot);
	char *row = queue->block + queue->used;

	Assert(!queue->is_sweeping);
	if (queue->used + size > queue->size)
	{
		queue->is_full = queue->rows > 0;
		return NULL;
	}
	packed_row_fill(row + MAXALIGN(sizeof(WaitingRow)), slot);
	queue->used += size;
	queue->rows++;

	/* Sweep while a row like this one would still have fitted. */
	queue->is_full = queue->used + 4 * size > queue->size;
	return (WaitingRow *) row;
}

/* Puts the row in the list of its first candidate. */
static inline void
probe_queue_link(ProbeQueue *queue, WaitingRow *row)
{
	const uint32 list = row->candidates[0];

	Assert(list < queue->list_count);
	Assert(!queue->is_sweeping || list > queue->swept);
	row->next = queue->lists[list];
	queue->lists[list] = (uint32) ((char *) row - queue->block);
}

static inline void
probe_queue_prefetch(const ProbeQueue *queue, uint32 place)
{
	__builtin_prefetch(queue->block + place);
	__builtin_prefetch(queue->block + place + PG_CACHE_LINE_SIZE / 2);
}

/* Takes a row from the list that is being swept; NULL if that is empty. */
static inline WaitingRow *
probe_queue_take(ProbeQueue *queue)
{
	uint32 *list = &queue->lists[queue->swept];
	WaitingRow *row = (WaitingRow *) (queue->block + *list);

	Assert(queue->is_sweeping && queue->swept < queue->list_count);
	if (*list == 0)
		return NULL;
	*list = row->next;
	probe_queue_prefetch(queue, row->next != 0 ? row->next : list[1]);
	return row;
}

static inline const PackedRow *
waiting_row_columns(const WaitingRow *row)
{
	return (const PackedRow *) ((const char *) row +
								MAXALIGN(sizeof(WaitingRow)));
}

#endif /* DE9IM_PROBE_QUEUE_H */
