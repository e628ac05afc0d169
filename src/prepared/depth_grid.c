/*
 * depth_grid.c
 *	  The grid method for point in polygon (Haines, Graphics Gems IV): a raster
 *	  over a shape's area that locates most points in one step.
 *
 * A cell is clear if no segment's box reaches it, and then has one depth
 * throughout.  Blocks of cells are marked likewise, in a raster that is small
 * enough to stay in the processor's cache.
 */
#include "prepared/depth_grid.h"

#include <float.h>
#include <string.h>

#include "index/scale.h"

#define CELLS_PER_RUN 32
#define MIN_SIDE 4
#define MAX_CELLS (1 << 22)
#define MAX_BOX_CELLS 16  /* past which the tree is quicker */
#define MAX_SCAN_CELLS 64 /* cells that are searched for a clear one */
#define BLOCK_SHIFT 2	  /* a block is 4 by 4 cells */
#define HAS_SEGMENT INT8_MIN

typedef struct DepthGrid
{
	Scale x;
	Scale y;
	int8_t depths[]; /* by row, then the blocks'; HAS_SEGMENT if not clear */
} DepthGrid;

static inline int
blocks_for(int cells)
{
	return ((cells - 1) >> BLOCK_SHIFT) + 1;
}

/* Where the depth of a cell is kept, or with BLOCK_SHIFT that of a block. */
static inline int
depth_index(const DepthGrid *grid, int shift, int column, int row)
{
	const int columns = grid->x.cells;

	return shift == 0
			   ? row * columns + column
			   : columns * grid->y.cells + row * blocks_for(columns) + column;
}

static inline int
block_of(const DepthGrid *grid, int column, int row)
{
	return depth_index(grid, BLOCK_SHIFT, column >> BLOCK_SHIFT,
					   row >> BLOCK_SHIFT);
}

static inline double
middle_of(Scale scale, int cell)
{
	return scale.origin + (cell + 0.5) / scale.cells_per_unit;
}

/* False unless every cell holds its own middle. */
static bool
divide_axis(double low, double high, int cells, Scale *scale)
{
	if (!scale_make(low, high, cells, scale))
		return false;
	for (int cell = 0; cell < cells; cell++)
	{
		if (!isfinite(middle_of(*scale, cell)) ||
			scale_cell(*scale, middle_of(*scale, cell)) != cell)
			return false;
	}
	return true;
}

/*
 * Counts the segments' boxes that reach each cell, in rows one longer than
 * the grid's.  Each box changes only four corners, which are then summed.
 */
static int *
count_boxes(Host *host, const Prepared *shape, Scale x, Scale y)
{
	const int width = x.cells + 1;
	const size_t size = (size_t) width * (size_t) (y.cells + 1) * sizeof(int);
	int *counts = host_allocate_zeros(host, size);

	for (uint32_t item = 0; item < shape->tree.count; item++)
	{
		const Run *run = &shape->runs[item];

		host_poll_at(host, item);
		for (uint32_t i = 0; i < run->segments; i++)
		{
			const Box box =
				box_of_segment(run->vertices[i], run->vertices[i + 1]);
			const int left = scale_cell(x, box.xmin);
			const int right = scale_cell(x, box.xmax) + 1;
			const int bottom = scale_cell(y, box.ymin) * width;
			const int top = (scale_cell(y, box.ymax) + 1) * width;

			counts[bottom + left]++;
			counts[bottom + right]--;
			counts[top + left]--;
			counts[top + right]++;
		}
	}
	for (int row = 0; row < y.cells; row++)
	{
		int sum = 0;

		for (int cell = row * width; cell < row * width + x.cells; cell++)
		{
			sum += counts[cell];
			counts[cell] = sum + (row > 0 ? counts[cell - width] : 0);
		}
	}
	return counts;
}

/* Casts a ray only as far as the next clear cell right of the column. */
static PointLocation
locate_in_row(const Prepared *shape, const DepthGrid *grid, const int8_t *row,
			  int column, Vertex vertex)
{
	const int end = (int) lesser(column + MAX_SCAN_CELLS, grid->x.cells);
	PointLocation location;

	do
		column++;
	while (column < end && row[column] == HAS_SEGMENT);
	if (column == end)
		return locate_up_to(shape, vertex, DBL_MAX);

	location = locate_up_to(shape, vertex, middle_of(grid->x, column));
	location.depth += row[column];
	return location;
}

/* From right to left, as probe_from needs. */
static void
fill_row(Host *host, const Prepared *shape, DepthGrid *grid, int number,
		 const int *counts)
{
	const int width = grid->x.cells;
	int8_t *row = &grid->depths[(ptrdiff_t) number * width];

	for (int column = width - 1; column >= 0; column--)
	{
		if (counts[column] > 0)
			row[column] = HAS_SEGMENT;
		else if (column + 1 < width && row[column + 1] != HAS_SEGMENT)
			row[column] = row[column + 1];
		else if (number > 0 && row[column - width] != HAS_SEGMENT)
			row[column] = row[column - width];
		else
		{
			const Vertex middle = {middle_of(grid->x, column),
								   middle_of(grid->y, number)};
			const int depth =
				locate_in_row(shape, grid, row, column, middle).depth;

			host->poll(host);
			row[column] =
				(int8_t) (depth > INT8_MIN && depth <= INT8_MAX ? depth
																: HAS_SEGMENT);
		}
	}
}

static void
fill_blocks(DepthGrid *grid, int row)
{
	for (int column = 0; column < grid->x.cells; column++)
	{
		const int8_t depth = grid->depths[depth_index(grid, 0, column, row)];
		int8_t *block = &grid->depths[block_of(grid, column, row)];

		if ((column | row) % (1 << BLOCK_SHIFT) == 0 || depth == HAS_SEGMENT)
			*block = depth;
	}
}

/*
 * The ratio of columns to rows that leaves the most cells clear: that of the
 * segments which a level line and an upright one cross on average.
 */
static double
best_aspect(Host *host, const Prepared *shape)
{
	const Box box = shape->area_box;
	double across = 0;
	double up = 0;

	for (uint32_t item = 0; item < shape->tree.count; item++)
	{
		const Run *run = &shape->runs[item];

		host_poll_at(host, item);
		for (const Vertex *v = run->vertices;
			 v < run->vertices + run->segments; v++)
		{
			across += fabs(v[1].x - v[0].x);
			up += fabs(v[1].y - v[0].y);
		}
	}
	return (up / (box.ymax - box.ymin)) / (across / (box.xmax - box.xmin));
}

void
depth_grid_build(Host *host, Prepared *shape)
{
	const Box box = shape->area_box;
	const double cells =
		lesser((double) CELLS_PER_RUN * shape->tree.count, MAX_CELLS);

	/* greater turns a NaN into its second argument. */
	const int columns =
		(int) lesser(greater(sqrt(cells * best_aspect(host, shape)), MIN_SIDE),
					 cells / MIN_SIDE);
	const int rows = (int) cells / columns;
	const size_t size =
		sizeof(DepthGrid) + (size_t) columns * (size_t) rows +
		(size_t) blocks_for(columns) * (size_t) blocks_for(rows);
	Scale x;
	Scale y;
	int *counts;
	DepthGrid *draft;

	if (!divide_axis(box.xmin, box.xmax, columns, &x) ||
		!divide_axis(box.ymin, box.ymax, rows, &y))
		return;

	counts = count_boxes(host, shape, x, y);
	draft = host_allocate(host, size);
	draft->x = x;
	draft->y = y;
	for (int row = 0; row < rows; row++)
	{
		fill_row(host, shape, draft, row,
				 &counts[(ptrdiff_t) row * (columns + 1)]);
		fill_blocks(draft, row);
	}

	/* The shape outlives an interruption, so it gets only a finished grid. */
	shape->grid = memcpy(host_allocate(shape->host, size), draft, size);
	shape->size += size;
	host_release(host, draft);
	host_release(host, counts);
}

PointLocation
depth_grid_locate(const Prepared *shape, Vertex vertex)
{
	const DepthGrid *grid = shape->grid;
	const int column = scale_cell(grid->x, vertex.x);
	const int number = scale_cell(grid->y, vertex.y);
	const int8_t block = grid->depths[block_of(grid, column, number)];
	const int8_t *row = &grid->depths[depth_index(grid, 0, 0, number)];

	if (block != HAS_SEGMENT)
		return (PointLocation){block, false};
	if (row[column] != HAS_SEGMENT)
		return (PointLocation){row[column], false};
	return locate_in_row(shape, grid, row, column, vertex);
}

/* Whether the box reaches only a few cells, or blocks, and all are clear. */
static inline bool
is_clear(const DepthGrid *grid, int shift, Box box, int *depth)
{
	const int left = scale_cell(grid->x, box.xmin) >> shift;
	const int right = scale_cell(grid->x, box.xmax) >> shift;
	const int bottom = scale_cell(grid->y, box.ymin) >> shift;
	const int top = scale_cell(grid->y, box.ymax) >> shift;

	if ((right - left + 1) * (top - bottom + 1) > MAX_BOX_CELLS)
		return false;
	for (int row = bottom; row <= top; row++)
	{
		for (int column = left; column <= right; column++)
		{
			*depth = (int) grid->depths[depth_index(grid, shift, column, row)];
			if (*depth == HAS_SEGMENT)
				return false;
		}
	}
	return true;
}

bool
depth_grid_locate_box(const DepthGrid *grid, Box box, int *depth)
{
	return is_clear(grid, BLOCK_SHIFT, box, depth) ||
		   is_clear(grid, 0, box, depth);
}
