/*
 * box_grid.c
 *	  A raster over a tree of boxes, which lists the items in each cell.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "pg/join/box_grid.h"

#define MAX_SIDE 512
#define MIN_SIDE 4

/* The extent is that of a sample, less this share of it at each side. */
#define SAMPLE_SIZE 256
#define OUTLIER_SHARE 32

typedef struct CellRange
{
	int left;
	int bottom;
	int right;
	int top;
} CellRange;

static int
compare_doubles(const void *a, const void *b)
{
	return (*(const double *) a > *(const double *) b) -
		   (*(const double *) a < *(const double *) b);
}

static double
nth_least(double *values, uint32 count, uint32 rank)
{
	qsort(values, count, sizeof(double), compare_doubles);
	return values[rank];
}

/* A few far islands must not crowd the mainland into a few cells. */
static Box
usual_extent(const BoxTree *tree)
{
	const uint32 count = Min(tree->count, SAMPLE_SIZE);
	const uint32 outliers = count / OUTLIER_SHARE;
	double xmin[SAMPLE_SIZE];
	double ymin[SAMPLE_SIZE];
	double xmax[SAMPLE_SIZE];
	double ymax[SAMPLE_SIZE];

	for (uint32 i = 0; i < count; i++)
	{
		const Box box =
			boxtree_item(tree, (uint32) ((uint64) i * tree->count / count));

		xmin[i] = box.xmin;
		ymin[i] = box.ymin;
		xmax[i] = box.xmax;
		ymax[i] = box.ymax;
	}
	return (Box){nth_least(xmin, count, outliers),
				 nth_least(ymin, count, outliers),
				 nth_least(xmax, count, count - 1 - outliers),
				 nth_least(ymax, count, count - 1 - outliers)};
}

static CellRange
cells_reached(const BoxGrid *atlas, Box box)
{
	return (CellRange){
		scale_cell(atlas->x, box.xmin), scale_cell(atlas->y, box.ymin),
		scale_cell(atlas->x, box.xmax), scale_cell(atlas->y, box.ymax)};
}

static Size
count_entries(const BoxGrid *atlas, const BoxTree *tree)
{
	Size entries = 0;

	for (uint32 item = 0; item < tree->count; item++)
	{
		const CellRange range = cells_reached(atlas, boxtree_item(tree, item));

		CHECK_FOR_INTERRUPTS();
		entries += (Size) (range.right - range.left + 1) *
				   (Size) (range.top - range.bottom + 1);
	}
	return entries;
}

/* Sets the finest scales that fit.  Returns the lists' length, or 0. */
static Size
choose_scales(BoxGrid *atlas, const BoxTree *tree, Size budget)
{
	const Size box_bytes = tree->count * sizeof(FloatBox);
	Box extent;

	if (tree->levels < 2 || box_bytes >= budget)
		return 0;
	extent = usual_extent(tree);
	for (int side = (int) Min(8 * sqrt(tree->count), MAX_SIDE);
		 side >= MIN_SIDE; side = side * 3 / 4)
	{
		Size entries;

		if (!scale_make(extent.xmin, extent.xmax, side, &atlas->x) ||
			!scale_make(extent.ymin, extent.ymax, side, &atlas->y))
			break;
		entries = count_entries(atlas, tree);
		if (entries <= (Size) side * side * ATLAS_MAX_LIST &&
			box_bytes + ((Size) side * side + entries) * sizeof(uint32) <=
				budget)
			return entries;
	}
	return 0;
}

/* Counts the item in each of its cells, or with lists enters it there. */
static void
mark_cells(BoxGrid *atlas, uint32 item)
{
	const CellRange range =
		cells_reached(atlas, widen_box(atlas->boxes[item]));

	CHECK_FOR_INTERRUPTS();
	for (int row = range.bottom; row <= range.top; row++)
	{
		uint32 *starts = &atlas->starts[(ptrdiff_t) row * atlas->x.cells];

		for (int column = range.left; column <= range.right; column++)
		{
			if (atlas->lists == NULL)
				starts[column]++;
			else
				atlas->lists[--starts[column]] = item;
		}
	}
}

BoxGrid *
atlas_build(const BoxTree *tree, MemoryContext context, Size budget)
{
	BoxGrid atlas = {0};
	const Size entries =
		choose_scales(&atlas, tree, Min(budget, MaxAllocSize));
	const Size cells = (Size) atlas.x.cells * atlas.y.cells;

	if (entries == 0)
		return NULL;
	atlas.boxes = MemoryContextAlloc(context, tree->count * sizeof(FloatBox));
	atlas.starts =
		MemoryContextAllocZero(context, (cells + 1) * sizeof(uint32));
	for (uint32 item = 0; item < tree->count; item++)
	{
		atlas.boxes[item] = narrow_box(boxtree_item(tree, item));
		mark_cells(&atlas, item);
	}

	/* Each start begins as its list's end, and the lists fill backward. */
	for (Size cell = 1; cell <= cells; cell++)
		atlas.starts[cell] += atlas.starts[cell - 1];
	atlas.lists = MemoryContextAlloc(context, entries * sizeof(uint32));
	for (uint32 item = tree->count; item-- > 0;)
		mark_cells(&atlas, item);
	return memcpy(MemoryContextAlloc(context, sizeof(BoxGrid)), &atlas,
				  sizeof(BoxGrid));
}
