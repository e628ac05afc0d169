/*
 * boxtree.h
 *	  A flat hierarchy of boxes over items in a given order.
 *
 * Each node boxes eight neighbours of the level below.  Nothing is sorted, so
 * the tree is as good as the order: segments along their line, or anything
 * else in the order of hilbert.h.
 */
#ifndef DE9IM_BOXTREE_H
#define DE9IM_BOXTREE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "geometry/box.h"

#define BOXTREE_FANOUT_BITS 3
#define BOXTREE_FANOUT (1 << BOXTREE_FANOUT_BITS)
#define BOXTREE_MAX_LEVELS 11 /* enough for 2^32 items */

/* By coordinate, so that one vector instruction tests several boxes. */
typedef struct BoxNode
{
	double xmin[BOXTREE_FANOUT];
	double ymin[BOXTREE_FANOUT];
	double xmax[BOXTREE_FANOUT];
	double ymax[BOXTREE_FANOUT];
} BoxNode;

typedef struct BoxTree
{
	BoxNode *nodes;
	uint32_t count; /* of items */
	int levels;		/* level 0 holds the items' own boxes */
	uint32_t level_start[BOXTREE_MAX_LEVELS];
} BoxTree;

/*
 * To build a tree: give boxtree_start boxtree_size(count) bytes or more, add
 * at most count items, and finish.  Items are numbered as they are added.
 */
extern size_t boxtree_size(size_t count);
extern void boxtree_finish(BoxTree *tree);

/* Empties the item's box.  A search that is under way may still find it. */
extern void boxtree_remove(BoxTree *tree, uint32_t item);

static inline void
boxtree_start(BoxTree *tree, void *memory)
{
	tree->nodes = memory;
	tree->count = 0;
	tree->levels = 0;
}

static inline void
boxnode_set(BoxNode *node, uint32_t slot, Box box)
{
	node->xmin[slot] = box.xmin;
	node->ymin[slot] = box.ymin;
	node->xmax[slot] = box.xmax;
	node->ymax[slot] = box.ymax;
}

static inline Box
boxnode_get(const BoxNode *node, uint32_t slot)
{
	return (Box){node->xmin[slot], node->ymin[slot], node->xmax[slot],
				 node->ymax[slot]};
}

static inline void
boxtree_add(BoxTree *tree, Box box)
{
	boxnode_set(&tree->nodes[tree->count / BOXTREE_FANOUT],
				tree->count % BOXTREE_FANOUT, box);
	tree->count++;
}

static inline const BoxNode *
boxtree_node(const BoxTree *tree, int level, uint32_t index)
{
	return &tree->nodes[tree->level_start[level] + index];
}

static inline Box
boxtree_item(const BoxTree *tree, uint32_t item)
{
	return boxnode_get(&tree->nodes[item / BOXTREE_FANOUT],
					   item % BOXTREE_FANOUT);
}

/* A bit for each of the node's boxes that meets the window. */
static inline unsigned
boxnode_intersects(const BoxNode *node, Box window)
{
	unsigned slots = 0;

#ifdef __SSE2__
	const __m128d xmin = _mm_set1_pd(window.xmin);
	const __m128d ymin = _mm_set1_pd(window.ymin);
	const __m128d xmax = _mm_set1_pd(window.xmax);
	const __m128d ymax = _mm_set1_pd(window.ymax);

#pragma GCC unroll 4
	for (int i = 0; i < BOXTREE_FANOUT; i += 2)
	{
		const __m128d in_x =
			_mm_and_pd(_mm_cmple_pd(_mm_loadu_pd(&node->xmin[i]), xmax),
					   _mm_cmple_pd(xmin, _mm_loadu_pd(&node->xmax[i])));
		const __m128d in_y =
			_mm_and_pd(_mm_cmple_pd(_mm_loadu_pd(&node->ymin[i]), ymax),
					   _mm_cmple_pd(ymin, _mm_loadu_pd(&node->ymax[i])));

		slots |= (unsigned) _mm_movemask_pd(_mm_and_pd(in_x, in_y)) << i;
	}
#else
	for (uint32_t i = 0; i < BOXTREE_FANOUT; i++)
		slots |= (unsigned) box_intersects(boxnode_get(node, i), window) << i;
#endif
	return slots;
}

/* A search for the items that meet a finite window, in their order. */
typedef struct BoxSearch
{
	const BoxTree *tree;
	Box window;
	int level;
	uint32_t node;
	unsigned unseen[BOXTREE_MAX_LEVELS]; /* slots, on the way to the root */
} BoxSearch;

static inline void
boxtree_search(const BoxTree *tree, Box window, BoxSearch *search)
{
	search->tree = tree;
	search->window = window;
	search->level = tree->levels - 1;
	search->node = 0;
	if (tree->levels > 0)
		search->unseen[search->level] =
			boxnode_intersects(boxtree_node(tree, search->level, 0), window);
}

/* Whether to pass over the items from first to last, which have this box. */
typedef bool (*BoxPruner)(const void *context, Box box, uint32_t first,
						  uint32_t last);

/* Inlined, so that the pruner is too. */
static inline __attribute__((always_inline)) bool
boxtree_next_pruned(BoxSearch *search, uint32_t *item, BoxPruner prunes,
					const void *context)
{
	const BoxTree *tree = search->tree;
	int level = search->level;
	uint32_t node = search->node;

	while (level >= 0 && level < tree->levels)
	{
		const unsigned unseen = search->unseen[level];
		uint32_t child;

		if (unseen == 0)
		{
			level++;
			node /= BOXTREE_FANOUT;
			continue;
		}
		child = node * BOXTREE_FANOUT + (uint32_t) __builtin_ctz(unseen);
		search->unseen[level] = unseen & (unseen - 1);
		if (prunes != NULL)
		{
			const uint64_t width = (uint64_t) 1
								   << (BOXTREE_FANOUT_BITS * level);
			const uint64_t end = (child + 1) * width;

			if (prunes(context,
					   boxnode_get(boxtree_node(tree, level, node),
								   child % BOXTREE_FANOUT),
					   (uint32_t) (end - width),
					   (uint32_t) (end < tree->count ? end : tree->count) - 1))
				continue;
		}
		if (level == 0)
		{
			search->level = 0;
			search->node = node;
			*item = child;
			return true;
		}
		level--;
		node = child;
		search->unseen[level] = boxnode_intersects(
			boxtree_node(tree, level, node), search->window);
	}
	search->level = level;
	return false;
}

static inline bool
boxtree_next(BoxSearch *search, uint32_t *item)
{
	return boxtree_next_pruned(search, item, NULL, NULL);
}

#endif /* DE9IM_BOXTREE_H */
