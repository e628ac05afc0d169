/*
 * row_index.h
 *	  An index of rows by their boxes, and optionally by a hash.
 *
 * It is a packed Hilbert R-tree over an array that the caller keeps: building
 * sorts the array, and item i of the tree is then row i.  With hashes the rows
 * are ordered by hash first, so those of one hash are a range of items, and a
 * search looks at no others.
 */
#ifndef DE9IM_ROW_INDEX_H
#define DE9IM_ROW_INDEX_H

#include "index/box_grid.h"
#include "index/hilbert.h"

/* A range of so few items is searched without the tree. */
#define ROW_INDEX_SHORT_RANGE 32

typedef struct RowIndex
{
	Host *host;
	const char *rows;
	size_t row_size;
	BoxOfItem box_of;

	BoxTree tree;
	bool has_removals;
	uint32_t *hashes;  /* of the items, ascending; or NULL */
	uint32_t *buckets; /* the first item of each, and then the end */
	int bucket_shift;  /* takes a hash to its bucket */

	/* Set this to allow a grid, if the boxes are rounded to floats. */
	size_t grid_budget;
	BoxGrid *grid; /* once the searches have been many */
	size_t searches;
} RowIndex;

typedef struct RowRange
{
	uint32_t start;
	uint32_t end;
} RowRange;

/*
 * Sorts and indexes fewer than 2^32 rows of the given size.  They must stay
 * where they are.  Those with empty boxes go last, and are not items.  hash_of
 * may be NULL.
 */
extern RowIndex row_index_build(Host *host, void *rows, size_t count,
								size_t size, BoxOfItem box_of,
								HashOfItem hash_of);

static inline RowRange
row_index_all(const RowIndex *index)
{
	return (RowRange){0, index->tree.count};
}

/* The parts of the next functions that are not inlined. */
extern RowRange row_index_find_hash(const RowIndex *index, uint32_t hash);
extern void row_index_build_grid(RowIndex *index, Box window);

/* The items that have the hash; all, if the index has no hashes. */
static inline RowRange
row_index_range(const RowIndex *index, uint32_t hash)
{
	return index->hashes != NULL ? row_index_find_hash(index, hash)
								 : row_index_all(index);
}

/* A BoxPruner, whose context is an RowRange. */
static inline bool
row_range_excludes(const void *context, Box box, uint32_t first, uint32_t last)
{
	const RowRange *range = context;

	return last < range->start || first >= range->end;
}

typedef enum SearchMethod
{
	SEARCH_BY_GRID,
	SEARCH_BY_TREE,
	SEARCH_BY_PART_OF_TREE,
	SEARCH_BY_SCAN
} SearchMethod;

/* A search for the items of a range that meet a window, in their order. */
typedef struct ItemSearch
{
	const RowIndex *index;
	Box window;
	RowRange range; /* in a scan, what is left of it */
	SearchMethod method;
	BoxGridSearch in_grid;
	BoxSearch in_tree;
} ItemSearch;

static inline __attribute__((always_inline)) void
row_index_search(RowIndex *index, Box window, RowRange range,
				 ItemSearch *search)
{
	const uint32_t count = range.end - range.start;

	search->index = index;
	search->window = window;
	search->range = range;
	if (count < index->tree.count)
		search->method = count <= ROW_INDEX_SHORT_RANGE
							 ? SEARCH_BY_SCAN
							 : SEARCH_BY_PART_OF_TREE;
	else
	{
		/* Build the grid once searches have cost about as much as it will. */
		if (++index->searches == 4096 + 4 * (size_t) count)
			row_index_build_grid(index, window);
		search->method =
			index->grid != NULL &&
					box_grid_search(index->grid, window, &search->in_grid)
				? SEARCH_BY_GRID
				: SEARCH_BY_TREE;
	}
	if (search->method == SEARCH_BY_TREE ||
		search->method == SEARCH_BY_PART_OF_TREE)
		boxtree_search(&index->tree, window, &search->in_tree);
}

extern bool row_index_next_in_range(ItemSearch *search, uint32_t *item);

/* Returns false after the last item. */
static inline bool
row_index_next(ItemSearch *search, uint32_t *item)
{
	if (search->method == SEARCH_BY_GRID)
		return box_grid_next(&search->in_grid, item);
	if (search->method == SEARCH_BY_TREE)
		return boxtree_next(&search->in_tree, item);
	return row_index_next_in_range(search, item);
}

/* Most later searches will not give the item, although some may. */
extern void row_index_remove(RowIndex *index, uint32_t item);

/* Undoes all removals. */
extern void row_index_restore(RowIndex *index);

#endif /* DE9IM_ROW_INDEX_H */
