/*
 * box_grid.h
 *	  A raster over a tree of boxes, which lists the items in each cell.
 *
 * A descent of the tree takes several branches that cannot be predicted.  A
 * window within one cell, as a point's is, needs only that cell's list.
 */
#ifndef DE9IM_BOX_GRID_H
#define DE9IM_BOX_GRID_H

#include "index/boxtree.h"
#include "index/scale.h"
#include "pg/gist/boxes.h"

/* A bit of AtlasSearch.unseen stands for each item of a list. */
#define ATLAS_MAX_LIST 32

typedef struct BoxGrid
{
	Scale x;
	Scale y;
	uint32 *starts; /* of each cell's list, by row, and the end of the last */
	uint32 *lists;
	FloatBox *boxes; /* by item */
} BoxGrid;

/* Returns NULL if no useful atlas fits in so many bytes. */
extern BoxGrid *atlas_build(const BoxTree *tree, MemoryContext context,
							Size budget);

typedef struct AtlasSearch
{
	const uint32 *list;
	uint32 unseen;
} AtlasSearch;

/* Returns false if the window must be left to the tree. */
static inline bool
atlas_search(const BoxGrid *atlas, Box window, AtlasSearch *search)
{
	const int column = scale_cell(atlas->x, window.xmin);
	const int row = scale_cell(atlas->y, window.ymin);
	const uint32 *start = &atlas->starts[row * atlas->x.cells + column];
	const uint32 count = start[1] - start[0];
	uint32 unseen = 0;

	if (count > ATLAS_MAX_LIST ||
		scale_cell(atlas->x, window.xmax) != column ||
		scale_cell(atlas->y, window.ymax) != row)
		return false;

	search->list = &atlas->lists[start[0]];
	for (uint32 i = 0; i < count; i++)
		unseen |= (uint32) box_intersects_branchless(
					  widen_box(atlas->boxes[search->list[i]]), window)
				  << i;
	search->unseen = unseen;
	return true;
}

/* Gives the items that the tree would, in the same order. */
static inline bool
atlas_next(AtlasSearch *search, uint32 *item)
{
	if (search->unseen == 0)
		return false;
	*item = search->list[__builtin_ctz(search->unseen)];
	search->unseen &= search->unseen - 1;
	return true;
}

#endif /* DE9IM_BOX_GRID_H */
