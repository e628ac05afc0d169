/*
 * nearest_first.h
 *	  The nearest-first search of one tree, or of two trees together.
 *
 * This is depth-first branch and bound (Roussopoulos, Kelley and Vincent).  It
 * opens a node, takes its children in the order of their distances, and skips
 * those beyond a limit.  The caller measures each item that it is given, and
 * lowers the limit: to the least distance so far, or to the kth least.  So the
 * items come mostly, but not strictly, in order.
 *
 * A tree is anything numbered as a BoxTree is.  Callbacks supply the
 * distances, in any unit that keeps their order.  The search is inlined with
 * them.
 */
#ifndef DE9IM_NEAREST_FIRST_H
#define DE9IM_NEAREST_FIRST_H

#include <float.h>

#include "geometry/host.h"
#include "index/boxtree.h"

/* An item at height 0; else a node, with children from index * FANOUT on. */
typedef struct Subtree
{
	int height;
	uint32_t index;
} Subtree;

/*
 * Sets a lower bound on the distance from each child of pair[side] to the
 * other subtree of the pair.  Returns a bit for each child that it has set.
 */
typedef unsigned (*ChildDistances)(void *context, const Subtree pair[2],
								   int side, double distances[BOXTREE_FANOUT]);

/* Of two nodes, the one of greater size is opened. */
typedef double (*SubtreeSize)(void *context, int side, Subtree subtree);

typedef struct OpenNode
{
	Subtree pair[2];
	int side;		 /* which of them was opened */
	unsigned unseen; /* a bit for each child */
	double distances[BOXTREE_FANOUT];
} OpenNode;

typedef struct NearestSearch
{
	Subtree pair[2]; /* the items last found */
	bool has_started;
	int depth;
	OpenNode path[2 * BOXTREE_MAX_LEVELS];
} NearestSearch;

/* Starts at the roots of two trees that are not empty. */
static inline void
nearest_search_pair(Subtree a, Subtree b, NearestSearch *search)
{
	search->pair[0] = a;
	search->pair[1] = b;
	search->has_started = false;
	search->depth = 0;
}

/* Moves to the nearest unseen child of the deepest node that has one. */
static inline bool
nearest_advance(NearestSearch *search, double limit)
{
	for (; search->depth > 0; search->depth--)
	{
		OpenNode *node = &search->path[search->depth - 1];
		const Subtree parent = node->pair[node->side];
		uint32_t slot;

		if (node->unseen == 0)
			continue;
		slot = (uint32_t) __builtin_ctz(node->unseen);
		for (unsigned left = node->unseen; (left &= left - 1) != 0;)
		{
			const uint32_t other = (uint32_t) __builtin_ctz(left);

			slot =
				node->distances[other] < node->distances[slot] ? other : slot;
		}
		if (node->distances[slot] > limit)
			continue;
		node->unseen &= ~(1U << slot);
		search->pair[!node->side] = node->pair[!node->side];
		search->pair[node->side] =
			(Subtree){parent.height - 1, parent.index * BOXTREE_FANOUT + slot};
		return true;
	}
	return false;
}

/*
 * Finds the next pair of items that may be within the limit, which must not
 * rise from call to call.  Returns false after the last.
 */
static inline __attribute__((always_inline)) bool
nearest_next_pair(NearestSearch *search, double limit, ChildDistances measure,
				  SubtreeSize size, void *context)
{
	const Subtree *pair = search->pair;

	while (!search->has_started || nearest_advance(search, limit))
	{
		OpenNode *node = &search->path[search->depth];

		search->has_started = true;
		if (pair[0].height == 0 && pair[1].height == 0)
			return true;
		node->pair[0] = pair[0];
		node->pair[1] = pair[1];
		node->side = size != NULL && pair[1].height > 0 &&
					 (pair[0].height == 0 ||
					  size(context, 1, pair[1]) > size(context, 0, pair[0]));
		node->unseen = measure(context, pair, node->side, node->distances);
		search->depth++;
	}
	return false;
}

/* The node that holds the boxes of a subtree's children. */
static inline const BoxNode *
boxtree_children(const BoxTree *tree, Subtree subtree)
{
	return boxtree_node(tree, subtree.height - 1, subtree.index);
}

/*
 * A lower bound on the distance to the items from first to last, which have
 * this box; or infinity to pass over them.
 */
typedef double (*BoxDistance)(void *context, Box box, uint32_t first,
							  uint32_t last);

/* A search of one BoxTree, from whatever the callback measures from. */
typedef struct NearestBoxSearch
{
	const BoxTree *tree;
	NearestSearch nodes;
} NearestBoxSearch;

typedef struct BoxMeasure
{
	const BoxTree *tree;
	BoxDistance distance;
	void *context;
	double limit;
} BoxMeasure;

static inline __attribute__((always_inline)) unsigned
measure_child_boxes(void *context, const Subtree pair[2], int side,
					double distances[BOXTREE_FANOUT])
{
	const BoxMeasure *measure = context;
	const BoxNode *node = boxtree_children(measure->tree, pair[0]);
	const uint64_t count = measure->tree->count;
	const uint64_t width = (uint64_t) 1
						   << (BOXTREE_FANOUT_BITS * (pair[0].height - 1));
	uint64_t first = pair[0].index * width * BOXTREE_FANOUT;
	unsigned slots = 0;

	for (uint32_t slot = 0; slot < BOXTREE_FANOUT && first < count;
		 slot++, first += width)
	{
		distances[slot] = measure->distance(
			measure->context, boxnode_get(node, slot), (uint32_t) first,
			(uint32_t) (first + width < count ? first + width : count) - 1);
		slots |= (unsigned) (distances[slot] <= measure->limit) << slot;
	}
	return slots;
}

static inline void
boxtree_nearest_search(const BoxTree *tree, NearestBoxSearch *search)
{
	search->tree = tree;
	nearest_search_pair((Subtree){tree->levels, 0}, (Subtree){0, 0},
						&search->nodes);
	search->nodes.has_started = tree->levels == 0;
}

/* As nearest_next_pair. */
static inline __attribute__((always_inline)) bool
boxtree_nearest_next(NearestBoxSearch *search, double limit,
					 BoxDistance distance, void *context, uint32_t *item)
{
	BoxMeasure measure = {search->tree, distance, context,
						  lesser(limit, DBL_MAX)};
	const bool found = nearest_next_pair(&search->nodes, limit,
										 measure_child_boxes, NULL, &measure);

	*item = search->nodes.pair[0].index;
	return found;
}

/*
 * Sets a lower bound for each of the node's boxes; infinity for an empty one.
 */
typedef void (*NodeDistances)(void *context, const BoxNode *node,
							  double distances[BOXTREE_FANOUT]);

/* A node whose children have been measured.  One that is taken is infinite. */
typedef struct MeasuredNode
{
	Subtree subtree;
	double distances[BOXTREE_FANOUT];
} MeasuredNode;

/* The nearest child of a measured node.  The others wait outside the heap. */
typedef struct QueuedChild
{
	double distance;
	uint32_t node;
	uint32_t slot;
} QueuedChild;

/*
 * The same search, best first (Hjaltason and Samet), for a caller that cannot
 * tell how many items it wants.  It starts as all zeros, and can be used
 * again.  The caller releases its arrays.
 */
typedef struct NearestQueue
{
	const BoxTree *tree;
	NodeDistances measure;
	void *context;
	ARRAY(MeasuredNode) nodes;
	ARRAY(QueuedChild) heap;
} NearestQueue;

extern void nearest_queue_start(Host *host, const BoxTree *tree,
								NodeDistances measure, void *context,
								NearestQueue *queue);

/*
 * Finds the items in the order of their boxes' distances.  False if the next
 * is beyond the limit, which may be raised to go on.
 */
extern bool nearest_queue_next(Host *host, NearestQueue *queue, double limit,
							   uint32_t *item);

#endif /* DE9IM_NEAREST_FIRST_H */
