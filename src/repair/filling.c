/*
 * filling.c
 *	  Gives the cells of narrow gaps to the rows beside them.
 *
 * A row that lies along all of a gap takes it whole, and so moves to the other
 * side's vertices.  Otherwise each cell goes to a row on one of its long
 * sides, which shares a crack among the rows along it.
 */
#include "repair/coverage.h"

/* Of a gap's sides: a row with so much of them lies along it. */
#define WHOLE_SHARE 0.4

/* The same for a cell, or for a row that is outvoted. */
#define SIDE_SHARE 0.2

/* All that one row has of the sides of some cells. */
typedef struct GapSide
{
	uint32_t row;
	double length;
	bool is_long;
} GapSide;

typedef struct Filler
{
	Coverage *coverage;
	NumberList edges;
	ARRAY(GapSide) sides;	   /* those of free rows, from the first to ask */
	double total;			   /* with the frozen rows' */
	const CoverageRow *frozen; /* one of those, or NULL */
} Filler;

static int
compare_side_rows(const void *a, const void *b, void *context)
{
	const GapSide *first = a;
	const GapSide *second = b;

	if (first->row != second->row)
		return first->row < second->row ? -1 : 1;
	return (first->length > second->length) - (first->length < second->length);
}

static int
compare_takers(const void *a, const void *b, void *context)
{
	const CoverageRow *rows = context;
	const GapSide *first = a;
	const GapSide *second = b;

	if (first->is_long != second->is_long)
		return first->is_long ? -1 : 1;
	return (rows[first->row].rank > rows[second->row].rank) -
		   (rows[first->row].rank < rows[second->row].rank);
}

/* Cells that have been taken count as sides only if that is asked for. */
static void
list_sides(Filler *filler, const uint32_t *cells, size_t count, bool of_cells)
{
	const Coverage *coverage = filler->coverage;
	const Graph *graph = &coverage->graph;
	GapSide *sides;
	size_t kept = 0;

	filler->edges.count = filler->sides.count = 0;
	filler->total = 0;
	filler->frozen = NULL;
	for (size_t i = 0; i < count; i++)
		append_face_edges(graph, cells[i], &filler->edges);
	for (size_t i = 0; i < filler->edges.count; i++)
	{
		const uint32_t edge = filler->edges.items[i];
		const uint32_t beyond = graph_right_face(graph, edge);
		const uint32_t row = face_holder(coverage, beyond);
		double length;

		if (row == NO_ROW ||
			(!of_cells && coverage->gaps.gap_of[beyond] != GRAPH_NONE))
			continue;
		length = gauge_length(&coverage->search.gauge, graph, edge);
		if (!isfinite(length))
			length = 0;
		filler->total += length;
		if (coverage->rows[row].is_frozen)
			filler->frozen = &coverage->rows[row];
		else
			*ARRAY_PUSH(coverage->host, filler->sides) =
				(GapSide){row, length};
	}

	ARRAY_SORT(coverage->host, filler->sides, compare_side_rows, NULL);
	sides = filler->sides.items;
	for (size_t i = 0; i < filler->sides.count; i++)
	{
		if (kept > 0 && sides[kept - 1].row == sides[i].row)
			sides[kept - 1].length += sides[i].length;
		else
			sides[kept++] = sides[i];
		sides[kept - 1].is_long =
			sides[kept - 1].length >= SIDE_SHARE * filler->total;
	}
	filler->sides.count = kept;
	ARRAY_SORT(coverage->host, filler->sides, compare_takers, coverage->rows);
}

/* Ground that a filtered row covers is no gap to be filled. */
static bool
is_open(const Coverage *coverage, uint32_t cell)
{
	return graph_face_cover(&coverage->graph, cell).count == 0 &&
		   coverage->faces[cell].taker == NO_ROW;
}

static bool
take_if_near(Coverage *coverage, uint32_t row, const uint32_t *cells,
			 size_t count)
{
	for (size_t i = 0; i < count; i++)
	{
		host_poll_at(coverage->host, i);
		if (!is_open(coverage, cells[i]) ||
			!is_within_reach(coverage, cells[i], row))
			return false;
	}
	for (size_t i = 0; i < count; i++)
		give_face(coverage, cells[i], row);
	return true;
}

/* Whether no other row has more cause to yield; the gap's sides are listed. */
static bool
is_among_first_to_yield(const Filler *filler, const CoverageRow *row)
{
	for (size_t i = 0; i < filler->sides.count; i++)
	{
		const CoverageRow *other =
			&filler->coverage->rows[filler->sides.items[i].row];

		if (other->rank < row->rank && filler->sides.items[i].is_long &&
			(other->given->priority != row->given->priority ||
			 other->outvoted != row->outvoted))
			return false;
	}
	return true;
}

static bool
fill_whole(Filler *filler, const uint32_t *cells, size_t count)
{
	Coverage *coverage = filler->coverage;

	for (size_t i = 0;
		 i < filler->sides.count && filler->sides.items[i].is_long; i++)
	{
		const GapSide side = filler->sides.items[i];
		const CoverageRow *row = &coverage->rows[side.row];

		if ((row->outvoted > 0 ||
			 side.length >= WHOLE_SHARE * filler->total) &&
			is_among_first_to_yield(filler, row) &&
			take_if_near(coverage, side.row, cells, count))
			return true;
	}
	return false;
}

/*
 * At first only a long side may take the cell.  Later any may, or the taker of
 * the next cell, unless that would be a whisker between frozen rows.
 */
static bool
fill_cell(Filler *filler, uint32_t cell, bool is_first_round)
{
	Coverage *coverage = filler->coverage;
	const GapSide *sides;

	list_sides(filler, &cell, 1, false);
	if (!is_first_round)
	{
		if (filler->frozen != NULL &&
			(filler->sides.count == 0 || !filler->sides.items->is_long))
			return false;
		list_sides(filler, &cell, 1, true);
	}
	sides = filler->sides.items;
	for (size_t i = 0; i < filler->sides.count; i++)
	{
		if ((sides[i].is_long || !is_first_round) &&
			take_if_near(coverage, sides[i].row, &cell, 1))
			return true;
	}
	return false;
}

/* Leaves in the list the cells that no row can take. */
static void
fill_cells(Filler *filler, NumberList *cells)
{
	size_t before;
	int round = 0;

	do
	{
		before = cells->count;
		cells->count = 0;
		for (size_t i = 0; i < before; i++)
		{
			const uint32_t cell = cells->items[i];

			host_poll_at(filler->coverage->host, i);
			if (!fill_cell(filler, cell, round == 0))
				cells->items[cells->count++] = cell;
		}
	} while (cells->count > 0 && (round++ == 0 || cells->count < before));
}

/* Such a sliver is what rounding leaves along a row that gains no vertex. */
static bool
is_rounding(const Coverage *coverage, const uint32_t *cells, size_t count)
{
	double excess = 0;

	for (size_t i = 0; i < count; i++)
		excess +=
			coverage->faces[cells[i]].area - coverage->faces[cells[i]].noise;
	return excess <= 0;
}

/*
 * Takes back the stretch of filled cells that has this one, and adds it to the
 * list if it is a crack by itself.
 */
static void
keep_if_long(Filler *filler, uint32_t first, NumberList *cells,
			 NumberList *kept)
{
	Coverage *coverage = filler->coverage;
	const size_t start = kept->count;
	double sides = 0;
	double width = 0;
	double excess = 0; /* of its area over what rounding can make */

	cells->count = 0;
	*ARRAY_PUSH(coverage->host, *cells) = first;
	while (cells->count > 0)
	{
		const uint32_t cell = cells->items[--cells->count];

		if (coverage->faces[cell].taker == NO_ROW)
			continue;
		*ARRAY_PUSH(coverage->host, *kept) = cell;
		*ARRAY_PUSH(coverage->host, *kept) = coverage->faces[cell].taker;
		coverage->faces[cell].taker = NO_ROW;
		list_sides(filler, &cell, 1, false);
		sides += filler->total;
		excess += coverage->faces[cell].area - coverage->faces[cell].noise;
		width = greater(width, coverage->gaps.widths[cell]);
		for (size_t i = 0; i < filler->edges.count; i++)
		{
			const uint32_t beyond =
				graph_right_face(&coverage->graph, filler->edges.items[i]);

			if (coverage->gaps.gap_of[beyond] != GRAPH_NONE)
				*ARRAY_PUSH(coverage->host, *cells) = beyond;
		}
	}
	if (sides < 2 * CRACK_ASPECT * width || excess <= 0)
		kept->count = start;
}

/*
 * Of a gap that cannot be filled, only long stretches are.  Otherwise each
 * repair would take a little more of its ends.
 */
static void
give_back_scraps(Filler *filler, const uint32_t *cells, size_t count)
{
	Coverage *coverage = filler->coverage;
	NumberList pending = {0};
	NumberList kept = {0}; /* each cell, and then its taker */

	for (size_t i = 0; i < count; i++)
	{
		host_poll_at(coverage->host, i);
		keep_if_long(filler, cells[i], &pending, &kept);
	}
	for (size_t i = 0; i < kept.count; i += 2)
		coverage->faces[kept.items[i]].taker = kept.items[i + 1];
	host_release(coverage->host, pending.items);
	host_release(coverage->host, kept.items);
}

static void
fill_gap(Filler *filler, NarrowGap gap, NumberList *open)
{
	Coverage *coverage = filler->coverage;
	const uint32_t *cells = &coverage->gaps.cells.items[gap.first];
	bool has_filtered_ground;

	list_sides(filler, cells, gap.count, false);
	if (filler->frozen != NULL && is_rounding(coverage, cells, gap.count))
	{
		coverage->left[filler->frozen->obstacle]++;
		return;
	}
	if (fill_whole(filler, cells, gap.count))
		return;

	open->count = 0;
	for (uint32_t i = 0; i < gap.count; i++)
	{
		if (is_open(coverage, cells[i]))
			*ARRAY_PUSH(coverage->host, *open) = cells[i];
	}
	has_filtered_ground = open->count < gap.count;
	fill_cells(filler, open);
	if (open->count == 0 && !has_filtered_ground)
		return;
	list_sides(filler, open->items, open->count, false);
	coverage->left[has_filtered_ground		? OBSTACLE_LOCK
				   : filler->frozen != NULL ? filler->frozen->obstacle
											: OBSTACLE_MAX_MOVE]++;
	give_back_scraps(filler, cells, gap.count);
}

void
fill_gaps(Coverage *coverage)
{
	Filler filler = {coverage};
	NumberList open = {0};

	memset(coverage->left, 0, sizeof(coverage->left));
	for (size_t i = 0; i < coverage->gaps.list.count; i++)
	{
		host_poll_at(coverage->host, i);
		fill_gap(&filler, coverage->gaps.list.items[i], &open);
	}
	host_release(coverage->host, open.items);
	host_release(coverage->host, filler.edges.items);
	host_release(coverage->host, filler.sides.items);
}
