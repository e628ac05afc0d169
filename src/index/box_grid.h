/*
 * box_grid.h
 *	  A uniform grid over a tree of boxes, which lists the items in each cell.
 *
 * A descent of the tree takes several branches that cannot be predicted.  A
 * window within one cell, as a point's is, needs only that cell's list.  So
 * does a small window that starts in it, since each item is also listed in
 * some cells to its left and below.
 */
#ifndef DE9IM_BOX_GRID_H
#define DE9IM_BOX_GRID_H

#include "geometry/host.h"
#include "index/boxtree.h"
#include "index/float_box.h"
#include "index/scale.h"

#define BOX_GRID_MAX_SIDE 512

/* A bit of BoxGridSearch.unseen stands for each item of a list. */
#define BOX_GRID_MAX_LIST 32

typedef struct BoxGrid
{
	Scale x;
	Scale y;
	int reach;		  /* the further cells that a window may span */
	uint32_t *starts; /* of each cell's list, by row, and then the end */
	uint32_t *lists;
	FloatBox *boxes; /* by item */
} BoxGrid;

/*
 * The tree's boxes must be rounded to floats.  The grid serves windows up to
 * the size of the given one.  Returns NULL if no useful grid fits in so many
 * bytes.
 */
extern BoxGrid *box_grid_build(Host *host, const BoxTree *tree, Box window,
							   size_t budget);

/* Asks the processor for the lists of a square of cells, from this one. */
extern void box_grid_prefetch(const BoxGrid *grid, int column, int row,
							  int side);

typedef struct BoxGridSearch
{
	const uint32_t *list;
	uint32_t unseen;
} BoxGridSearch;

/* Returns false if the window must be left to the tree. */
static inline __attribute__((always_inline)) bool
box_grid_search(const BoxGrid *grid, Box window, BoxGridSearch *search)
{
	const int column = scale_cell(grid->x, window.xmin);
	const int row = scale_cell(grid->y, window.ymin);
	const uint32_t *start = &grid->starts[row * grid->x.cells + column];
	const uint32_t count = start[1] - start[0];
	uint32_t unseen = 0;

	if (count > BOX_GRID_MAX_LIST ||
		scale_cell(grid->x, window.xmax) > column + grid->reach ||
		scale_cell(grid->y, window.ymax) > row + grid->reach)
		return false;

	search->list = &grid->lists[start[0]];
	for (uint32_t i = 0; i < count; i++)
		unseen |= (uint32_t) box_intersects_branchless(
					  widen_box(grid->boxes[search->list[i]]), window)
				  << i;
	search->unseen = unseen;
	return true;
}

/* Gives the items that the tree would, in the same order. */
static inline bool
box_grid_next(BoxGridSearch *search, uint32_t *item)
{
	if (search->unseen == 0)
		return false;
	*item = search->list[__builtin_ctz(search->unseen)];
	search->unseen &= search->unseen - 1;
	return true;
}

#endif /* DE9IM_BOX_GRID_H */
