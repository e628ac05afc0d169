/*
 * nearest_first.c
 *	  The best-first search of a BoxTree.
 *
 * The heap has one entry for each open node, and not one for each child, as
 * most children are never taken.
 */
#include "index/nearest_first.h"

/* It has no branch, since none could be predicted. */
static inline QueuedChild
nearest_child(const NearestQueue *queue, uint32_t node)
{
	const double *distances = queue->nodes.items[node].distances;
	double least = distances[0];
	unsigned slots = 0;

#pragma GCC unroll 7
	for (int i = 1; i < BOXTREE_FANOUT; i++)
		least = lesser(least, distances[i]);
#pragma GCC unroll 8
	for (int i = 0; i < BOXTREE_FANOUT; i++)
		slots |= (unsigned) (distances[i] <= least) << i;
	return (QueuedChild){least, node, (uint32_t) __builtin_ctz(slots)};
}

static inline void
replace_first(NearestQueue *queue, QueuedChild entry)
{
	QueuedChild *heap = queue->heap.items;
	const size_t count = queue->heap.count;
	size_t place = 0;

	for (size_t child = 1; child < count; child = 2 * place + 1)
	{
		child += child + 1 < count &&
				 heap[child + 1].distance < heap[child].distance;
		if (entry.distance <= heap[child].distance)
			break;
		heap[place] = heap[child];
		place = child;
	}
	heap[place] = entry;
}

static inline void
open_node(Host *host, NearestQueue *queue, Subtree subtree)
{
	MeasuredNode *node = ARRAY_PUSH(host, queue->nodes);
	size_t place = queue->heap.count;
	QueuedChild *heap = ARRAY_PUSH(host, queue->heap) - place;
	QueuedChild entry;

	host_poll_at(host, place);
	node->subtree = subtree;
	queue->measure(queue->context, boxtree_children(queue->tree, subtree),
				   node->distances);
	entry = nearest_child(queue, (uint32_t) place);
	for (; place > 0 && entry.distance <= heap[(place - 1) / 2].distance;
		 place = (place - 1) / 2)
		heap[place] = heap[(place - 1) / 2];
	heap[place] = entry;
}

void
nearest_queue_start(Host *host, const BoxTree *tree, NodeDistances measure,
					void *context, NearestQueue *queue)
{
	queue->tree = tree;
	queue->measure = measure;
	queue->context = context;
	queue->nodes.count = queue->heap.count = 0;
	if (tree->levels > 0)
		open_node(host, queue, (Subtree){tree->levels, 0});
}

bool
nearest_queue_next(Host *host, NearestQueue *queue, double limit,
				   uint32_t *item)
{
	while (queue->heap.count > 0 &&
		   queue->heap.items[0].distance <= lesser(limit, DBL_MAX))
	{
		const QueuedChild first = queue->heap.items[0];
		MeasuredNode *node = &queue->nodes.items[first.node];
		const Subtree child = {node->subtree.height - 1,
							   node->subtree.index * BOXTREE_FANOUT +
								   first.slot};

		node->distances[first.slot] = INFINITY;
		replace_first(queue, nearest_child(queue, first.node));
		if (child.height == 0)
		{
			*item = child.index;
			return true;
		}
		open_node(host, queue, child);
	}
	return false;
}
