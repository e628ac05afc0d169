/*
 * histogram.c
 *	  Estimates from the histogram that PostGIS keeps of a geometry column.
 *
 * The histogram is a grid of equal cells, within each of which the rows are
 * taken to be spread evenly.  PostGIS's own estimators know of no distance,
 * and in a join they take all the shapes of a cell to meet.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "snap/condition.h"
#include "pg/cache/lru.h"
#include "pg/planner/histogram.h"
#include "pg/planner/shape_size.h"

#define STATISTIC_KIND_POSTGIS_2D 103

/* The places of one column around which the other is counted. */
#define SAMPLE_POINTS 32

/* Decompressing one takes longer than a lookup, so the last few are cached. */
#define KEPT_HISTOGRAMS 8

/* The numbers of the slot.  Only the first two axes are in use. */
typedef struct Histogram
{
	float4 axis_count;
	float4 size[4];
	float4 low[4];
	float4 high[4];
	float4 counts[5];
	float4 total_weight;				 /* the sum of the cells */
	float4 cells[FLEXIBLE_ARRAY_MEMBER]; /* row by row */
} Histogram;

/* Known by the TID and xmin of its row in pg_statistic. */
typedef struct KeptHistogram
{
	LruNode lru;
	ItemPointerData place;
	TransactionId writer;
	bool has_size; /* the first join samples it */
	ShapeSize size;
	float4 numbers[FLEXIBLE_ARRAY_MEMBER];
} KeptHistogram;

static int
cell_count(const Histogram *histogram)
{
	return (int) (histogram->size[0] * histogram->size[1]);
}

static double
cell_side(const Histogram *histogram, int axis)
{
	return ((double) histogram->high[axis] - histogram->low[axis]) /
		   histogram->size[axis];
}

/* Whether the numbers are a histogram in the layout that is known here. */
static bool
is_histogram(const AttStatsSlot *slot)
{
	const int header = offsetof(Histogram, cells) / sizeof(float4);
	const Histogram *histogram = (const Histogram *) slot->numbers;

	if (slot->nnumbers <= header)
		return false;
	for (int axis = 0; axis < 2; axis++)
	{
		if (!(histogram->size[axis] >= 1 && cell_side(histogram, axis) > 0 &&
			  isfinite(cell_side(histogram, axis))))
			return false;
	}
	return (double) histogram->size[0] * histogram->size[1] ==
		   slot->nnumbers - header;
}

/* PostGIS counts no row if its cells are narrower than a float can tell. */
static void
merge_cells_if_empty(Histogram *histogram)
{
	if (histogram->total_weight > 0)
		return;
	histogram->size[0] = histogram->size[1] = 1;
	histogram->total_weight = histogram->cells[0] = 1;
}

/* Returns NULL if the statistics have no histogram. */
static KeptHistogram *
copy_histogram(HeapTuple statistics)
{
	KeptHistogram *kept = NULL;
	AttStatsSlot slot;

	if (get_attstatsslot(&slot, statistics, STATISTIC_KIND_POSTGIS_2D,
						 InvalidOid, ATTSTATSSLOT_NUMBERS) &&
		is_histogram(&slot))
	{
		const size_t size = slot.nnumbers * sizeof(float4);

		kept = MemoryContextAlloc(CacheMemoryContext,
								  offsetof(KeptHistogram, numbers) + size);
		kept->has_size = false;
		kept->place = statistics->t_self;
		kept->writer = HeapTupleHeaderGetRawXmin(statistics->t_data);
		memcpy(kept->numbers, slot.numbers, size);
		merge_cells_if_empty((Histogram *) kept->numbers);
	}
	free_attstatsslot(&slot);
	return kept;
}

/* NULL if the user may see none.  The result outlasts the next few calls. */
static KeptHistogram *
find_histogram(const VariableStatData *column)
{
	static Lru recent;
	HeapTuple statistics = column->statsTuple;
	KeptHistogram *kept;
	LruNode *oldest;
	dlist_iter iterator;

	/* The statistics of an expression may be in no row of their own. */
	if (!HeapTupleIsValid(statistics) || !column->acl_ok ||
		!ItemPointerIsValid(&statistics->t_self))
		return NULL;

	dlist_foreach(iterator, &recent.nodes)
	{
		kept = dlist_container(KeptHistogram, lru.link, iterator.cur);
		if (ItemPointerEquals(&kept->place, &statistics->t_self) &&
			kept->writer == HeapTupleHeaderGetRawXmin(statistics->t_data))
		{
			lru_touch(&recent, &kept->lru);
			return kept;
		}
	}

	kept = copy_histogram(statistics);
	if (kept == NULL)
		return NULL;
	lru_add(&recent, &kept->lru, 0);
	oldest = lru_evict(&recent, 0, KEPT_HISTOGRAMS);
	if (oldest != NULL)
		pfree(lru_entry(KeptHistogram, lru, oldest));
	return kept;
}

static const Histogram *
read_histogram(const VariableStatData *column)
{
	const KeptHistogram *kept = find_histogram(column);

	return kept != NULL ? (const Histogram *) kept->numbers : NULL;
}

/* A coordinate in cells from the grid's edge, kept within the grid. */
static double
grid_position(const Histogram *histogram, int axis, double coordinate)
{
	const double position =
		(coordinate - histogram->low[axis]) / cell_side(histogram, axis);

	return lesser(greater(position, 0), histogram->size[axis]);
}

static double
weight_in_box(const Histogram *histogram, Box box)
{
	const Box window = {grid_position(histogram, 0, box.xmin),
						grid_position(histogram, 1, box.ymin),
						grid_position(histogram, 0, box.xmax),
						grid_position(histogram, 1, box.ymax)};
	double weight = 0;

	for (int y = (int) window.ymin; y < window.ymax; y++)
	{
		for (int x = (int) window.xmin; x < window.xmax; x++)
		{
			const Box part =
				box_intersection(window, (Box){x, y, x + 1, y + 1});

			weight += histogram->cells[y * (int) histogram->size[0] + x] *
					  (part.xmax - part.xmin) * (part.ymax - part.ymin);
		}
	}
	return weight;
}

/* The points with successive numbers are spread evenly: the R2 sequence. */
static Vertex
point_in_cell(const Histogram *histogram, int cell, int number)
{
	const int column = cell % (int) histogram->size[0];
	const int row = cell / (int) histogram->size[0];
	const double x = column + fmod(0.5 + number * 0.7548776662, 1);
	const double y = row + fmod(0.5 + number * 0.5698402910, 1);

	return (Vertex){histogram->low[0] + x * cell_side(histogram, 0),
					histogram->low[1] + y * cell_side(histogram, 1)};
}

/*
 * The chance that a point of b is in a box of this size around a point of a.
 * It takes a systematic sample: each point stands for an equal share of a.
 */
static Selectivity
near_fraction(const Histogram *a, const Histogram *b, ShapeSize window)
{
	const double share = a->total_weight / SAMPLE_POINTS;
	const int cells = cell_count(a);
	double weight_passed = 0;
	double weight_near = 0;
	int points = 0;

	for (int cell = 0; cell < cells; cell++)
	{
		weight_passed += a->cells[cell];
		for (; (points + 0.5) * share <= weight_passed; points++)
		{
			const Vertex at = point_in_cell(a, cell, points);

			weight_near += weight_in_box(
				b, (Box){at.x - window.width / 2, at.y - window.height / 2,
						 at.x + window.width / 2, at.y + window.height / 2});
		}
	}
	return lesser(weight_near / SAMPLE_POINTS / b->total_weight, 1);
}

Selectivity
histogram_near_fraction(const VariableStatData *a, const VariableStatData *b,
						double distance)
{
	const Histogram *of_a = read_histogram(a);
	const Histogram *of_b = read_histogram(b);

	if (of_a == NULL && of_b == NULL)
		return 0;
	return near_fraction(of_a ? of_a : of_b, of_b ? of_b : of_a,
						 (ShapeSize){2 * distance, 2 * distance});
}

/* Shapes of unknown size are taken to be a tenth as wide as a cell. */
static ShapeSize
typical_size(PlannerInfo *root, const VariableStatData *column)
{
	KeptHistogram *kept = find_histogram(column);
	const Histogram *histogram = (const Histogram *) kept->numbers;

	if (!kept->has_size && !sample_shape_size(root, column, &kept->size))
		return (ShapeSize){cell_side(histogram, 0) / 10,
						   cell_side(histogram, 1) / 10};
	kept->has_size = true;
	return kept->size;
}

bool
histogram_meeting_fraction(PlannerInfo *root, const VariableStatData *a,
						   const VariableStatData *b, double distance,
						   Selectivity guess, Selectivity *fraction)
{
	const Histogram *of_a = read_histogram(a);
	const Histogram *of_b = read_histogram(b);
	ShapeSize size_a;
	ShapeSize size_b;
	Selectivity sharing_cell;

	if (of_a == NULL || of_b == NULL)
		return false;
	Assert(a->acl_ok && b->acl_ok && distance >= 0);
	size_a = typical_size(root, a);
	size_b = typical_size(root, b);
	*fraction = near_fraction(
		of_a, of_b,
		(ShapeSize){size_a.width + size_b.width + 2 * distance,
					size_a.height + size_b.height + 2 * distance});

	/* Rows may crowd within a cell, and the sample may miss a huge shape. */
	sharing_cell = near_fraction(
		of_a, of_b, (ShapeSize){cell_side(of_b, 0), cell_side(of_b, 1)});
	*fraction = greater(*fraction, lesser(guess, sharing_cell));
	return true;
}

bool
histogram_box_fraction(const VariableStatData *column, Box box,
					   Selectivity *fraction)
{
	const Histogram *histogram = read_histogram(column);

	if (histogram != NULL)
		*fraction =
			lesser(weight_in_box(histogram, box) / histogram->total_weight, 1);
	return histogram != NULL;
}
