/*
 * histogram.c
 *	  Estimates from the histogram that PostGIS keeps of a geometry column.
 *
 * PostGIS's own estimators know of no distance.  Its histogram is a grid of
 * equal cells, within each of which the rows are taken to be spread evenly.
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "relate/condition.h"
#include "pg/planner/histogram.h"

#define STATISTIC_KIND_POSTGIS_2D 103

/* The places of one column around which the other is counted. */
#define SAMPLE_POINTS 32

/* The numbers of the slot.  Only the first two axes are in use. */
typedef struct Histogram
{
	float4 axis_count;
	float4 size[4];
	float4 low[4];
	float4 high[4];
	float4 totals[6];
	float4 cells[FLEXIBLE_ARRAY_MEMBER]; /* row by row */
} Histogram;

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

static double
total_weight(const Histogram *histogram)
{
	double total = 0;

	for (int cell = 0; cell < cell_count(histogram); cell++)
		total += histogram->cells[cell];
	return total;
}

/* NULL unless the column has a histogram in the layout that is known here. */
static const Histogram *
read_histogram(const VariableStatData *column, AttStatsSlot *slot)
{
	const int header = offsetof(Histogram, cells) / sizeof(float4);
	const Histogram *histogram;

	if (!HeapTupleIsValid(column->statsTuple) ||
		!get_attstatsslot(slot, column->statsTuple, STATISTIC_KIND_POSTGIS_2D,
						  InvalidOid, ATTSTATSSLOT_NUMBERS) ||
		slot->nnumbers <= header)
		return NULL;

	histogram = (const Histogram *) slot->numbers;
	for (int axis = 0; axis < 2; axis++)
	{
		if (!(histogram->size[axis] >= 1 && cell_side(histogram, axis) > 0 &&
			  isfinite(cell_side(histogram, axis))))
			return NULL;
	}
	return (double) histogram->size[0] * histogram->size[1] ==
					   slot->nnumbers - header &&
				   total_weight(histogram) > 0
			   ? histogram
			   : NULL;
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
	const double share = total_weight(a) / SAMPLE_POINTS;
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
	return weight_near / SAMPLE_POINTS / total_weight(b);
}

Selectivity
histogram_near_fraction(const VariableStatData *a, const VariableStatData *b,
						double distance)
{
	AttStatsSlot slots[2] = {{0}};
	const Histogram *of_a = read_histogram(a, &slots[0]);
	const Histogram *of_b = read_histogram(b, &slots[1]);
	Selectivity fraction = 0;

	if (of_a != NULL || of_b != NULL)
		fraction =
			near_fraction(of_a ? of_a : of_b, of_b ? of_b : of_a, distance);
	free_attstatsslot(&slots[0]);
	free_attstatsslot(&slots[1]);
	return fraction;
}
