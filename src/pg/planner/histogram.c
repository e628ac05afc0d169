/*
 * histogram.c
 *	  Estimates from the histogram that PostGIS keeps of a geometry column.
 *
 * PostGIS's own estimators know of no distance.  Its histogram is a grid of
 * equal cells, within each of which the rows are taken to be spread evenly.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "snap/condition.h"
#include "pg/cache/lru.h"
#include "pg/planner/histogram.h"

#define STATISTIC_KIND_POSTGIS_2D 103

/* The places of one column around which the other is counted. */
#define SAMPLE_POINTS 32

/* Decompressing one takes longer than a whole lookup, so the last few stay. */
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
			   slot->nnumbers - header &&
		   histogram->total_weight > 0;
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
		kept->place = statistics->t_self;
		kept->writer = HeapTupleHeaderGetRawXmin(statistics->t_data);
		memcpy(kept->numbers, slot.numbers, size);
	}
	free_attstatsslot(&slot);
	return kept;
}

/* NULL if the user may see none.  The result outlasts the next few calls. */
static const Histogram *
read_histogram(const VariableStatData *column)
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
			return (const Histogram *) kept->numbers;
		}
	}

	kept = copy_histogram(statistics);
	if (kept == NULL)
		return NULL;
	lru_add(&recent, &kept->lru, 0);
	oldest = lru_evict(&recent, 0, KEPT_HISTOGRAMS);
	if (oldest != NULL)
		pfree(lru_entry(KeptHistogram, lru, oldest));
	return (const Histogram *) kept->numbers;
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

static Vertex
cell_centre(const Histogram *histogram, int cell)
{
	const int column = cell % (int) histogram->size[0];
	const int row = cell / (int) histogram->size[0];

	return (Vertex){histogram->low[0] +
						(column + 0.5) * cell_side(histogram, 0),
					histogram->low[1] + (row + 0.5) * cell_side(histogram, 1)};
}

/* A systematic sample: each point stands for an equal share of the weight. */
static Selectivity
near_fraction(const Histogram *a, const Histogram *b, double distance)
{
	const double share = a->total_weight / SAMPLE_POINTS;
	double weight_passed = 0;
	double weight_near = 0;
	int points = 0;

	for (int cell = 0; cell < cell_count(a); cell++)
	{
		weight_passed += a->cells[cell];
		for (; (points + 0.5) * share <= weight_passed; points++)
			weight_near += weight_in_box(
				b, box_expand(box_of_vertex(cell_centre(a, cell)), distance));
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
	return near_fraction(of_a ? of_a : of_b, of_b ? of_b : of_a, distance);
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
