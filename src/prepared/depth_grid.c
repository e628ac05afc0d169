/*
 * depth_grid.c
 *	  The grid method for point in polygon (Haines, Graphics Gems IV): a raster
 *	  over a shape's area that locates most points in one step.
 *
 * A cell is clear if no segment's box reaches it, and then has one depth
 * throughout.  Blocks of cells are marked likewise, in a raster that is small
 * enough to stay in the processor's cache.
 *
 * The depths come from a scanline fill.  A segment that crosses the foot of a
 * row notes its change of depth in one of the cells that it reaches there.  A
 * clear cell is wholly on one side of each such segment, so its depth is the
 * sum of the changes to its right.
 */
#include "prepared/depth_grid.h"

#include <float.h>
#include <string.h>

#include "index/scale.h"

#define CELLS_PER_RUN 32
#define MAX_CELLS (1 << 22)
#define MAX_BOX_CELLS 16  /* past which the tree is quicker */
#define MAX_SCAN_CELLS 64 /* cells that are searched for a clear one */
#define BLOCK_SHIFT 2	  /* a block is 4 by 4 cells */
#define BLOCK_SIDE (1 << BLOCK_SHIFT)
#define MAX_RUN_CELLS 9 /* past which its segments are marked one by one */
#define MAX_COVERINGS 32
#define ASPECT_SAMPLE 256 /* runs */
#define HAS_SEGMENT INT8_MIN

/* In a draft, a cell is twice its change of depth, plus this if not clear. */
#define REACHED 1

/* Its sides are whole numbers of blocks. */
typedef struct DepthGrid
{
	Scale x;
	Scale y;
	int8_t depths[]; /* the blocks', then the cells', by row; or HAS_SEGMENT */
} DepthGrid;

typedef struct GridCell
{
	int column;
	int row;
} GridCell;

/* Where the depth of a cell is kept, or with BLOCK_SHIFT that of a block. */
static inline int
depth_index(const DepthGrid *grid, int shift, int column, int row)
{
	const int blocks = grid->x.cells * grid->y.cells >> 2 * BLOCK_SHIFT;

	return (shift == 0 ? blocks : 0) + row * (grid->x.cells >> shift) + column;
}

static inline GridCell
cell_at(Scale x, Scale y, Vertex vertex)
{
	return (GridCell){scale_cell(x, vertex.x), scale_cell(y, vertex.y)};
}

typedef struct GridSpan
{
	GridCell low;
	GridCell high;
} GridSpan;

static inline GridSpan
cells_reached(Scale x, Scale y, Box box)
{
	return (GridSpan){cell_at(x, y, (Vertex){box.xmin, box.ymin}),
					  cell_at(x, y, (Vertex){box.xmax, box.ymax})};
}

static inline int
cell_count(GridSpan range)
{
	return (range.high.column - range.low.column + 1) *
		   (range.high.row - range.low.row + 1);
}

typedef struct Draft
{
	Scale x;
	Scale y;
	int8_t *cells;
	int64_t allowance; /* of cells still to be marked */
} Draft;

/* For a part of a chain that stays in the range, between these heights. */
static inline void
mark_path(Draft *draft, GridSpan range, double from, double to, int winding)
{
	const int from_row = scale_cell(draft->y, from);
	const int to_row = scale_cell(draft->y, to);
	const int last = range.high.column - range.low.column;

	draft->allowance -= cell_count(range);
	for (int row = range.low.row; row <= range.high.row; row++)
	{
		int8_t *cells = &draft->cells[row * draft->x.cells + range.low.column];
		const int rise = (to_row >= row) - (from_row >= row);

		if (__builtin_add_overflow(cells[0] | REACHED, 2 * rise * winding,
								   cells))
			draft->allowance = 0;
		cells[last] |= REACHED;
		for (int column = 1; column < last; column++)
			cells[column] |= REACHED;
	}
}

/*
 * Marks the cells that the segments' boxes reach.  Returns false if those
 * cover the grid so many times over that few cells can be clear.
 */
static bool
mark_segments(Host *host, const Prepared *shape, Draft draft)
{
	for (uint32_t item = 0; item < shape->tree.count && draft.allowance > 0;
		 item++)
	{
		const Run run = shape->runs[item];
		const Vertex *end = run.vertices + run.segments;
		const int winding = shape->chains[run.chain].winding;
		const GridSpan range =
			cells_reached(draft.x, draft.y, boxtree_item(&shape->tree, item));

		host_poll_at(host, item);
		if (cell_count(range) <= MAX_RUN_CELLS)
		{
			mark_path(&draft, range, run.vertices->y, end->y, winding);
			continue;
		}
		for (const Vertex *v = run.vertices; v < end; v++)
			mark_path(
				&draft,
				cells_reached(draft.x, draft.y, box_of_segment(v[0], v[1])),
				v[0].y, v[1].y, winding);
	}
	return draft.allowance > 0;
}

static inline int8_t
stored_depth(int depth)
{
	return (int8_t) (depth == (int8_t) depth ? depth : HAS_SEGMENT);
}

/* Also marks the blocks that are not clear, and fills the others. */
static void
fill_row(DepthGrid *grid, const int8_t *draft, int number)
{
	int8_t *row = &grid->depths[depth_index(grid, 0, 0, number)];
	int8_t *blocks = &grid->depths[depth_index(grid, BLOCK_SHIFT, 0,
											   number >> BLOCK_SHIFT)];
	const int8_t clear[BLOCK_SIDE] = {0};
	const bool starts_blocks = number % BLOCK_SIDE == 0;
	int depth = 0;
	int8_t stored = 0;

	for (int start = grid->x.cells - BLOCK_SIDE; start >= 0;
		 start -= BLOCK_SIDE)
	{
		if (memcmp(&draft[start], clear, BLOCK_SIDE) == 0)
		{
			memset(&row[start], stored, BLOCK_SIDE);
			if (starts_blocks)
				blocks[start >> BLOCK_SHIFT] = stored;
			continue;
		}
#pragma GCC unroll 4
		for (int column = BLOCK_SIDE - 1; column >= 0; column--)
		{
			const int cell = (int) draft[start + column];

			depth += cell >> 1;
			stored = stored_depth(depth);
			row[start + column] =
				(int8_t) (cell & REACHED ? HAS_SEGMENT : stored);
		}
		blocks[start >> BLOCK_SHIFT] = HAS_SEGMENT;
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
	const double blocks =
		lesser((double) CELLS_PER_RUN * shape->tree.count, MAX_CELLS) /
		(BLOCK_SIDE * BLOCK_SIDE);

	/* greater turns a NaN into its second argument. */
	const int across = (int) lesser(
		greater(sqrt(blocks * best_aspect(shape)) + 0.5, 1), blocks);
	const int columns = across * BLOCK_SIDE;
	const int rows = (int) (blocks / across + 0.5) * BLOCK_SIDE;
	const size_t cells = (size_t) columns * (size_t) rows;
	const size_t size = sizeof(DepthGrid) + (cells >> 2 * BLOCK_SHIFT) + cells;
	Scale x;
	Scale y;
	int8_t *draft;

	if (!scale_make(box.xmin, box.xmax, columns, &x) ||
		!scale_make(box.ymin, box.ymax, rows, &y))
		return;

	draft = host_allocate_zeros(host, cells);
	if (mark_segments(host, shape,
					  (Draft){x, y, draft, MAX_COVERINGS * (int64_t) cells}))
	{
		/* The shape outlives an interruption, so nothing polls from here. */
		DepthGrid *grid = host_allocate(shape->host, size);

		grid->x = x;
		grid->y = y;
		for (int row = 0; row < rows; row++)
			fill_row(grid, &draft[(size_t) row * columns], row);
		shape->grid = grid;
		shape->size += size;
	}
	host_release(host, draft);
}

/* Casts a ray only as far as the next clear cell right of the column. */
static __attribute__((noinline)) PointLocation
locate_in_row(const Prepared *shape, const int8_t *row, int column,
			  Vertex vertex)
{
	const Scale x = shape->grid->x;
	const int end = (int) lesser(column + MAX_SCAN_CELLS, x.cells);
	PointLocation location;
	double middle;

	do
		column++;
	while (column < end && row[column] == HAS_SEGMENT);

	middle = scale_middle(x, column);
	if (column == end || !isfinite(middle) || scale_cell(x, middle) != column)
		return locate_up_to(shape, vertex, DBL_MAX);

	location = locate_up_to(shape, vertex, middle);
	location.depth += row[column];
	return location;
}

PointLocation
depth_grid_locate(const Prepared *shape, Vertex vertex)
{
	const DepthGrid *grid = shape->grid;
	const GridCell cell = cell_at(grid->x, grid->y, vertex);
	const int8_t *row = &grid->depths[depth_index(grid, 0, 0, cell.row)];
	const int8_t block =
		grid->depths[depth_index(grid, BLOCK_SHIFT, cell.column >> BLOCK_SHIFT,
								 cell.row >> BLOCK_SHIFT)];

	if (block != HAS_SEGMENT)
		return (PointLocation){block, false};
	if (row[cell.column] != HAS_SEGMENT)
		return (PointLocation){row[cell.column], false};
	return locate_in_row(shape, row, cell.column, vertex);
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
