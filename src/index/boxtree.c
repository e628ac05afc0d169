/*
 * boxtree.c
 *	  Builds a flat hierarchy of boxes.
 */
#include "index/boxtree.h"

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

void
boxtree_remove(BoxTree *tree, uint32_t item)
{
	Box box = EMPTY_BOX;

	for (int level = 0; level < tree->levels; level++)
	{
		BoxNode *node =
			&tree->nodes[tree->level_start[level] + item / BOXTREE_FANOUT];

		boxnode_set(node, item % BOXTREE_FANOUT, box);
		box = node_extent(node);
		item /= BOXTREE_FANOUT;
	}
}
