/*
 * lru.h
 *	  A least-recently-used list with a budget, for any cache.
 *
 * The cache embeds an LruNode in each entry, finds entries in its own way, and
 * frees those that lru_evict returns.  An entry that must stay is pinned.
 */
#ifndef DE9IM_LRU_H
#define DE9IM_LRU_H

#include "lib/ilist.h"

typedef struct LruNode
{
	dlist_node link; /* while it is not pinned */
	size_t size;
	int pins;
} LruNode;

/* Starts as all zeros.  Pinned entries are neither listed nor counted. */
typedef struct Lru
{
	dlist_head nodes; /* the most recently used first */
	size_t count;
	size_t size;
} Lru;

#define lru_entry(type, member, node)                                         \
	((type *) ((char *) (node) -offsetof(type, member)))

/* Adds an entry as the most recently used. */
static inline void
lru_add(Lru *lru, LruNode *node, size_t size)
{
	node->size = size;
	node->pins = 0;
	dlist_push_head(&lru->nodes, &node->link);
	lru->count++;
	lru->size += size;
}

/* The entry must not be pinned. */
static inline void
lru_remove(Lru *lru, LruNode *node)
{
	Assert(lru->count > 0 && lru->size >= node->size);
	dlist_delete(&node->link);
	lru->count--;
	lru->size -= node->size;
}

/* Makes an entry the most recently used. */
static inline void
lru_touch(Lru *lru, LruNode *node)
{
	if (node->pins == 0)
		dlist_move_head(&lru->nodes, &node->link);
}

static inline void
lru_resize(Lru *lru, LruNode *node, size_t size)
{
	if (node->pins == 0)
		lru->size += size - node->size;
	node->size = size;
}

static inline void
lru_pin(Lru *lru, LruNode *node)
{
	if (node->pins++ == 0)
		lru_remove(lru, node);
}

static inline void
lru_unpin(Lru *lru, LruNode *node)
{
	Assert(node->pins > 0);
	if (--node->pins == 0)
		lru_add(lru, node, node->size);
}

/*
 * Removes and returns the least recently used entry if the list exceeds either
 * limit; otherwise returns NULL.
 */
static inline LruNode *
lru_evict(Lru *lru, size_t max_size, size_t max_count)
{
	LruNode *oldest;

	if (lru->size <= max_size && lru->count <= max_count)
		return NULL;
	oldest = dlist_tail_element(LruNode, link, &lru->nodes);
	lru_remove(lru, oldest);
	return oldest;
}

#endif /* DE9IM_LRU_H */
