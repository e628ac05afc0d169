/*
 * box_grid.c
 *	  Builds a uniform grid over a tree of boxes, by a counting sort.
 */
#include "index/box_grid.h"

#include "geometry/order.h"

#define MIN_SIDE 4
#define MAX_REACH 2

/* The extent is that of a sample, less this share of it at each side. */
#define SAMPLE_SIZE 256
#define OUTLIER_SHARE 32

typedef struct GridRange
{
	int left;
	int bottom;
	int right;
	int top;
} GridRange;

static double
nth_least(Host *host, double *values, uint32_t count, uint32_t rank)
{
	host->sort(values, count, sizeof(double), compare_double_keys,
			   &(size_t){0});
	return values[rank];
}

/* A few far islands must not crowd the mainland into a few cells. */
static Box
usual_extent(Host *host, const BoxTree *tree)
{
	const uint32_t count =
		tree->count < SAMPLE_SIZE ? tree->count : SAMPLE_SIZE;
	const uint32_t outliers = count / OUTLIER_SHARE;
	double xmin[SAMPLE_SIZE];
	double ymin[SAMPLE_SIZE];
	double xmax[SAMPLE_SIZE];
	double ymax[SAMPLE_SIZE];

	for (uint32_t i = 0; i < count; i++)
	{
		const Box box = boxtree_item(
			tree, (uint32_t) ((uint64_t) i * tree->count / count));

		xmin[i] = box.xmin;
		ymin[i] = box.ymin;
		xmax[i] = box.xmax;
		ymax[i] = box.ymax;
	}
	return (Box){nth_least(host, xmin, count, outliers),
				 nth_least(host, ymin, count, outliers),
				 nth_least(host, xmax, count, count - 1 - outliers),
				 nth_least(host, ymax, count, count - 1 - outliers)};
}

static GridRange
cells_reached(const BoxGrid *grid, Box box)
{
	return (GridRange){
		(int) greater(scale_cell(grid->x, box.xmin) - grid->reach, 0),
		(int) greater(scale_cell(grid->y, box.ymin) - grid->reach, 0),
		scale_cell(grid->x, box.xmax), scale_cell(grid->y, box.ymax)};
}

static size_t
count_entries(Host *host, const BoxGrid *grid, const BoxTree *tree)
{
	size_t entries = 0;

	for (uint32_t item = 0; item < tree->count; item++)
	{
		const GridRange range = cells_reached(grid, boxtree_item(tree, item));

		host_poll_at(host, item);
		entries += (size_t) (range.right - range.left + 1) *
				   (size_t) (range.top - range.bottom + 1);
	}
	return entries;
}

/* A window that needs more is left to the tree, as is an empty one. */
static int
reach_for(const BoxGrid *grid, Box window)
{
	const double cells =
		ceil(greater((window.xmax - window.xmin) * grid->x.cells_per_unit,
					 (window.ymax - window.ymin) * grid->y.cells_per_unit));

	return cells > 0 && cells <= MAX_REACH ? (int) cells : 0;
}

/* Sets the finest scales that fit.  Returns the lists' length, or 0. */
static size_t
choose_scales(Host *host, BoxGrid *grid, const BoxTree *tree, Box window,
			  size_t budget)
{
	const size_t box_bytes = tree->count * sizeof(FloatBox);
	Box extent;

	if (tree->levels < 2 || box_bytes >= budget)
		return 0;
	extent = usual_extent(host, tree);
	for (int side = (int) lesser(8 * sqrt(tree->count), BOX_GRID_MAX_SIDE);
		 side >= MIN_SIDE; side = side * 3 / 4)
	{
		size_t entries;

		if (!scale_make(extent.xmin, extent.xmax, side, &grid->x) ||
			!scale_make(extent.ymin, extent.ymax, side, &grid->y))
			break;
		grid->reach = reach_for(grid, window);
		entries = count_entries(host, grid, tree);
		if (entries <= (size_t) side * side * BOX_GRID_MAX_LIST &&
			box_bytes + ((size_t) side * side + entries) * sizeof(uint32_t) <=
				budget)
			return entries;
	}
	return 0;
}

/* Counts the item in each of its cells, or with lists enters it there. */
static void
mark_cells(Host *host, BoxGrid *grid, uint32_t item)
{
	const GridRange range = cells_reached(grid, widen_box(grid->boxes[item]));

	host_poll_at(host, item);
	for (int row = range.bottom; row <= range.top; row++)
	{
		uint32_t *starts = &grid->starts[(ptrdiff_t) row * grid->x.cells];

		for (int column = range.left; column <= range.right; column++)
		{
			if (grid->lists == NULL)
				starts[column]++;
			else
				grid->lists[--starts[column]] = item;
		}
	}
}

BoxGrid *
box_grid_build(Host *host, const BoxTree *tree, Box window, size_t budget)
{
	BoxGrid grid = {0};
	const size_t entries = choose_scales(host, &grid, tree, window, budget);
	const size_t cells = (size_t) grid.x.cells * grid.y.cells;

	if (entries == 0)
		return NULL;
	grid.boxes = host_allocate(host, tree->count * sizeof(FloatBox));
	grid.starts = host_allocate_zeros(host, (cells + 1) * sizeof(uint32_t));
	for (uint32_t item = 0; item < tree->count; item++)
	{
		grid.boxes[item] = narrow_box(boxtree_item(tree, item));
		mark_cells(host, &grid, item);
	}

	/* Each start begins as its list's end, and the lists fill backward. */
	for (size_t cell = 1; cell <= cells; cell++)
		grid.starts[cell] += grid.starts[cell - 1];
	grid.lists = host_allocate(host, entries * sizeof(uint32_t));
	for (uint32_t item = tree->count; item-- > 0;)
		mark_cells(host, &grid, item);
	return host_copy(host, &grid, sizeof(BoxGrid));
}

void
box_grid_prefetch(const BoxGrid *grid, int column, int row, int side)
{
	const int width = (int) lesser(side, grid->x.cells - column);
	const int end = (int) lesser(row + side, grid->y.cells);

	for (; row < end; row++)
	{
		const uint32_t *starts = &grid->starts[row * grid->x.cells + column];

		__builtin_prefetch(&grid->lists[starts[0]]);
		__builtin_prefetch(&grid->lists[starts[width]]);
	}
}
