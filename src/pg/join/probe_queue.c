/*
 * probe_queue.c
 *	  Probe rows that wait in memory for their next candidate.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/join/probe_queue.h"

/* The lists start the block, so that no row is at place 0. */
static Size
lists_size(const ProbeQueue *queue)
{
	return MAXALIGN((queue->list_count + (Size) 1) * sizeof(uint32));
}

void
probe_queue_begin(ProbeQueue *queue, MemoryContext memory, Size size,
				  uint32 build_rows)
{
	*queue = (ProbeQueue){.list_count = build_rows};
	queue->size = Max(Min(size, MaxAllocSize), lists_size(queue));
	queue->block = MemoryContextAllocHuge(memory, queue->size);
	queue->lists = memset(queue->block, 0, lists_size(queue));
	probe_queue_restart(queue);
}

void
probe_queue_end(ProbeQueue *queue)
{
	if (queue->block != NULL)
		pfree(queue->block);
	*queue = (ProbeQueue){0};
}

void
probe_queue_restart(ProbeQueue *queue)
{
	queue->used = lists_size(queue);
	queue->rows = queue->swept = 0;
	queue->is_full = queue->is_sweeping = false;
}
