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
#define MAX_COVERINGS 32
#define ASPECT_SAMPLE 256 /* runs */
#define HAS_SEGMENT INT8_MIN

typedef struct DepthGrid
{
	Scale x;
	Scale y;
	int8_t depths[]; /* by row, then the blocks'; HAS_SEGMENT if not clear */
} DepthGrid;

typedef struct GridCell
{
	int column;
	int row;
} GridCell;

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

/* Of the cells, or with BLOCK_SHIFT the blocks, from one cell to another. */
static inline void
mark_between(DepthGrid *grid, int shift, GridCell low, GridCell high)
{
	const int left = low.column >> shift;
	const size_t width = (size_t) ((high.column >> shift) - left) + 1;

	for (int row = low.row >> shift; row <= high.row >> shift; row++)
	{
		int8_t *start = &grid->depths[depth_index(grid, shift, left, row)];

		if (width <= 2)
			start[0] = start[width - 1] = HAS_SEGMENT;
		else
			memset(start, HAS_SEGMENT, width);
	}
}

static inline GridCell
cell_at(const DepthGrid *grid, Vertex vertex)
{
	return (GridCell){scale_cell(grid->x, vertex.x),
					  scale_cell(grid->y, vertex.y)};
}

/*
 * Marks the cells that the segments' boxes reach.  Returns false if those
 * cover the grid so many times over that few cells can be clear.
 */
static bool
mark_segments(Host *host, const Prepared *shape, DepthGrid *grid)
{
	int64_t allowance =
		(int64_t) MAX_COVERINGS * grid->x.cells * grid->y.cells;

	for (uint32_t item = 0; item < shape->tree.count && allowance > 0; item++)
	{
		const Run *run = &shape->runs[item];
		GridCell from = cell_at(grid, run->vertices[0]);

		host_poll_at(host, item);
		for (uint32_t i = 1; i <= run->segments; i++)
		{
			const GridCell to = cell_at(grid, run->vertices[i]);
			const GridCell low = {from.column < to.column ? from.column
														  : to.column,
								  from.row < to.row ? from.row : to.row};
			const GridCell high = {from.column + to.column - low.column,
								   from.row + to.row - low.row};

			mark_between(grid, 0, low, high);
			mark_between(grid, BLOCK_SHIFT, low, high);
			allowance -= (int64_t) (high.column - low.column + 1) *
						 (high.row - low.row + 1);
			from = to;
		}
	}
	return allowance > 0;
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

/* Where the clear cells that end here start.  They are still zeros. */
static inline int
stretch_start(const int8_t *row, int end)
{
	const uint64_t zeros = 0;

	while (end >= (int) sizeof(zeros) &&
		   memcmp(row + end - sizeof(zeros), &zeros, sizeof(zeros)) == 0)
		end -= (int) sizeof(zeros);
	while (end > 0 && row[end - 1] == 0)
		end--;
	return end;
}

/* That of a clear cell below the stretch, or else by a ray from its end. */
static int8_t
stretch_depth(Host *host, const Prepared *shape, const DepthGrid *grid,
			  int number, int start, int end)
{
	const int8_t *row = &grid->depths[depth_index(grid, 0, 0, number)];
	int depth;

	for (int column = start; number > 0 && column < end; column++)
	{
		if (row[column - grid->x.cells] != HAS_SEGMENT)
			return row[column - grid->x.cells];
	}
	host->poll(host);
	depth = locate_in_row(shape, grid, row, end - 1,
						  (Vertex){middle_of(grid->x, end - 1),
								   middle_of(grid->y, number)})
				.depth;
	return (int8_t) (depth > INT8_MIN && depth <= INT8_MAX ? depth
														   : HAS_SEGMENT);
}

/* From right to left, so that a ray can stop at a cell that is filled. */
static void
fill_row(Host *host, const Prepared *shape, DepthGrid *grid, int number)
{
	int8_t *row = &grid->depths[depth_index(grid, 0, 0, number)];

	for (int end = grid->x.cells; end > 0;)
	{
		const int start = stretch_start(row, end);

		if (start < end)
			memset(row + start,
				   stretch_depth(host, shape, grid, number, start, end),
				   (size_t) (end - start));
		end = start - 1;
	}
}

/* The cells of a clear block all have the depth of its first. */
static void
fill_blocks(DepthGrid *grid, int row)
{
	for (int column = 0; column < grid->x.cells; column += 1 << BLOCK_SHIFT)
	{
		int8_t *block = &grid->depths[block_of(grid, column, row)];

		if (*block != HAS_SEGMENT)
			*block = grid->depths[depth_index(grid, 0, column, row)];
	}
}

/*
 * The ratio of columns to rows that leaves the most cells clear: that of the
 * segments which a level line and an upright one cross on average.
 */
static double
best_aspect(const Prepared *shape)
{
	const Box box = shape->area_box;
	double across = 0;
	double up = 0;

	for (size_t item = 0; item < shape->tree.count;
		 item += shape->tree.count / ASPECT_SAMPLE + 1)
	{
		const Run *run = &shape->runs[item];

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
	const int columns = (int) lesser(
		greater(sqrt(cells * best_aspect(shape)), MIN_SIDE), cells / MIN_SIDE);
	const int rows = (int) cells / columns;
	const size_t size =
		sizeof(DepthGrid) + (size_t) columns * (size_t) rows +
		(size_t) blocks_for(columns) * (size_t) blocks_for(rows);
	Scale x;
	Scale y;
	DepthGrid *draft;

	if (!divide_axis(box.xmin, box.xmax, columns, &x) ||
		!divide_axis(box.ymin, box.ymax, rows, &y))
		return;

	draft = host_allocate_zeros(host, size);
	draft->x = x;
	draft->y = y;
	if (mark_segments(host, shape, draft))
	{
		for (int row = 0; row < rows; row++)
			fill_row(host, shape, draft, row);
		for (int row = 0; row < rows; row += 1 << BLOCK_SHIFT)
			fill_blocks(draft, row);

		/*
		 * The shape outlives an interruption, so it gets only a finished grid.
		 */
		shape->grid = memcpy(host_allocate(shape->host, size), draft, size);
		shape->size += size;
	}
	host_release(host, draft);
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
