/*
 * boxtree.c
 *	  Builds a flat hierarchy of boxes.
 */
#include "index/boxtree.h"

#define HILBERT_BITS 16

static size_t
nodes_for(size_t boxes)
{
	return (boxes + BOXTREE_FANOUT - 1) / BOXTREE_FANOUT;
}

size_t
boxtree_size(size_t count)
{
	size_t total = nodes_for(count);

	for (size_t nodes = total; nodes > 1; total += nodes)
		nodes = nodes_for(nodes);
	return total * sizeof(BoxNode);
}

static Box
node_extent(const BoxNode *node)
{
	Box extent = boxnode_get(node, 0);

	for (uint32_t slot = 1; slot < BOXTREE_FANOUT; slot++)
		extent = box_union(extent, boxnode_get(node, slot));
	return extent;
}

void
boxtree_finish(BoxTree *tree)
{
	uint32_t boxes = tree->count;
	uint32_t start = 0;

	while (boxes > 0)
	{
		const uint32_t nodes = (uint32_t) nodes_for(boxes);
		BoxNode *level = &tree->nodes[start];

		for (uint32_t slot = boxes % BOXTREE_FANOUT;
			 slot > 0 && slot < BOXTREE_FANOUT; slot++)
			boxnode_set(&level[nodes - 1], slot, EMPTY_BOX);
		tree->level_start[tree->levels++] = start;
		if (nodes == 1)
			break;

		for (uint32_t i = 0; i < nodes; i++)
			boxnode_set(&level[nodes + i / BOXTREE_FANOUT], i % BOXTREE_FANOUT,
						node_extent(&level[i]));
		start += nodes;
		boxes = nodes;
	}
}

/* The step, of 2^HILBERT_BITS from low to high, that holds a range's middle.
 */
static uint32_t
step_of(double low, double high, double from, double to)
{
	/* Divide first, so that nothing overflows; 0 / 0 falls to step 0. */
	const double fraction =
		(from / 4 + to / 4 - low / 2) / (high / 2 - low / 2);

	return (uint32_t) (lesser(greater(fraction, 0), 1) *
					   ((1U << HILBERT_BITS) - 1));
}

uint32_t
hilbert_key(Box extent, Box box)
{
	uint32_t x = step_of(extent.xmin, extent.xmax, box.xmin, box.xmax);
	uint32_t y = step_of(extent.ymin, extent.ymax, box.ymin, box.ymax);
	uint32_t key = 0;

	/* Masks stand for branches, which could not be predicted here. */
	for (int bit = HILBERT_BITS - 1; bit >= 0; bit--)
	{
		const uint32_t right = x >> bit & 1;
		const uint32_t upper = y >> bit & 1;
		const uint32_t lower_mask = upper - 1;
		const uint32_t flip = lower_mask & (0 - right);
		const uint32_t swap = (x ^ y) & lower_mask;

		key = key << 2 | ((3 * right) ^ upper);
		x ^= swap ^ flip;
		y ^= swap ^ flip;
	}
	return key;
}
