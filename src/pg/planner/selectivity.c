/*
 * selectivity.c
 *	  How often two shapes pass a box filter.
 *
 * Geometry and geography columns have PostGIS's histograms.  Shape columns
 * have the sample that analyze.c takes.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_statistic.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "index/float_box.h"
#include "snap/condition.h"
#include "sphere/geocentric.h"
#include "pg/type/search.h"
#include "pg/gist/search_box.h"
#include "pg/planner/distance_bound.h"
#include "pg/planner/histogram.h"
#include "pg/planner/postgis.h"
#include "pg/planner/selectivity.h"

/* For one shape of which nothing is known, or that misses the sample. */
#define DEFAULT_MEETING_SELECTIVITY 0.0001

/* The boxes that a row of the larger layer meets, if nothing else is known. */
#define DEFAULT_PARTNERS 2

/* The most boxes of each sample that are compared with each other. */
#define JOIN_SAMPLE_BOXES 128

/* However many pairs there are, some rows are taken to have no partner. */
#define MAX_SEMI_SELECTIVITY 0.9

/* The bytes of a point with a height; any line has more. */
#define POINT_WIDTH 40

/* The box filter whose selectivity is wanted. */
typedef struct Estimate
{
	PlannerInfo *root;
	List *shapes;
	BoxFilter filter;
	double distance; /* a typical one */
} Estimate;

typedef struct Sample
{
	AttStatsSlot slot;
	const FloatBox *boxes;
	int count; /* 0 if there are no statistics */
	bool is_geodetic;
} Sample;

/*
 * Estimates would show where rows lie, so a user who may not read them all
 * gets none from the statistics.
 */
static bool
has_statistics(const VariableStatData *column)
{
	return HeapTupleIsValid(column->statsTuple) && column->acl_ok;
}

static Sample
read_sample(const VariableStatData *column)
{
	Sample sample = {0};

	if (!has_statistics(column))
		return sample;
	sample.is_geodetic = get_attstatsslot(&sample.slot, column->statsTuple,
										  STATISTIC_KIND_SPHERE_BOX_SAMPLE,
										  InvalidOid, ATTSTATSSLOT_NUMBERS);
	if (sample.is_geodetic ||
		get_attstatsslot(&sample.slot, column->statsTuple,
						 STATISTIC_KIND_BOX_SAMPLE, InvalidOid,
						 ATTSTATSSLOT_NUMBERS))
	{
		sample.boxes = (const FloatBox *) sample.slot.numbers;
		sample.count =
			sample.slot.nnumbers / (int) (sizeof(FloatBox) / sizeof(float4));
	}
	return sample;
}

/* 0 if the type is not one of numbers. */
static double
number_get_double(Datum number, Oid type)
{
	switch (getBaseType(type))
	{
		case FLOAT8OID:
			return DatumGetFloat8(number);
		case FLOAT4OID:
			return DatumGetFloat4(number);
		case INT2OID:
			return DatumGetInt16(number);
		case INT4OID:
			return DatumGetInt32(number);
		case INT8OID:
			return (double) DatumGetInt64(number);
		case NUMERICOID:
			return DatumGetFloat8(
				DirectFunctionCall1(numeric_float8_no_overflow, number));
		default:
			return 0;
	}
}

/* The median of the histogram, or else the middle one of the common values. */
static double
typical_column_value(PlannerInfo *root, Node *expression)
{
	VariableStatData column;
	AttStatsSlot slot;
	double value = 0;

	examine_variable(root, strip_implicit_coercions(expression), 0, &column);
	if (has_statistics(&column) &&
		(get_attstatsslot(&slot, column.statsTuple, STATISTIC_KIND_HISTOGRAM,
						  InvalidOid, ATTSTATSSLOT_VALUES) ||
		 get_attstatsslot(&slot, column.statsTuple, STATISTIC_KIND_MCV,
						  InvalidOid, ATTSTATSSLOT_VALUES)))
	{
		value =
			number_get_double(slot.values[slot.nvalues / 2], slot.valuetype);
		free_attstatsslot(&slot);
	}
	ReleaseVariableStats(column);
	return value;
}

/* 0 if nothing is known of it, or it is invalid. */
static double
typical_distance(PlannerInfo *root, Node *expression)
{
	const Const *constant;
	double distance = 0;

	if (expression == NULL)
		return 0;
	constant = (const Const *) estimate_expression_value(root, expression);
	if (!IsA(constant, Const))
		distance =
			typical_column_value(root, strip_search_distance(expression));
	else if (!constant->constisnull)
		distance = DatumGetFloat8(constant->constvalue);
	return distance > 0 ? lesser(distance, FLT_MAX) : 0;
}

static Estimate
estimate_of_test(PlannerInfo *root, const ConditionExpr *test)
{
	return (Estimate){root, list_make2(test->shapes[0], test->shapes[1]),
					  test->filter.meet ? test->filter : BOXES_MEET,
					  typical_distance(root, test->distance)};
}

static Oid
column_type(Node *column)
{
	return getBaseType(exprType(strip_relabels(column)));
}

/*
 * Boxes meet about as often as a point falls into a square whose side is the
 * sum of theirs.  A distance lengthens that side.
 */
static Selectivity
allow_for_distance(Selectivity meeting, const VariableStatData *a,
				   const VariableStatData *b, double distance)
{
	double side;

	if (distance == 0)
		return meeting;

	/* The histogram of a geography is of the unit sphere. */
	if (postgis_type(column_type(a->var)) == POSTGIS_GEOGRAPHY ||
		postgis_type(column_type(b->var)) == POSTGIS_GEOGRAPHY)
		distance /= EARTH_RADIUS;
	side = sqrt(meeting) + sqrt(histogram_near_fraction(a, b, distance));
	return Min(side * side, 1);
}

static Selectivity
sample_selectivity(const VariableStatData *column, SearchWindow window)
{
	Sample sample = read_sample(column);
	int hits = 0;

	for (int i = 0; i < sample.count; i++)
		hits += search_window_admits(window, widen_box(sample.boxes[i]));
	free_attstatsslot(&sample.slot);
	return hits > 0 ? (double) hits / sample.count
					: DEFAULT_MEETING_SELECTIVITY;
}

/* The histogram of a geography is of the unit sphere, seen from a pole. */
static Box
histogram_window(PostgisType type, Box box, double distance)
{
	GeocentricBox space;

	if (type == POSTGIS_GEOMETRY)
		return box_expand(box, distance);
	space = geocentric_box_around(box, distance);
	return (Box){space.low.x, space.low.y, space.high.x, space.high.y};
}

static Selectivity
constant_selectivity(const Estimate *estimate, const VariableStatData *column,
					 const Const *constant)
{
	const PostgisType type = postgis_type(column_type(column->var));
	Selectivity fraction;
	bool not_finite;
	ShapeHeader header;

	if (constant->constisnull)
		return 0;
	header = search_get_header(constant->constvalue, &not_finite);
	if (box_is_empty(header.box))
		return 0;
	if (type == NOT_POSTGIS)
		return sample_selectivity(
			column,
			search_window(estimate->filter, header, estimate->distance));
	return histogram_box_fraction(
			   column, histogram_window(type, header.box, estimate->distance),
			   &fraction)
			   ? fraction
			   : DEFAULT_MEETING_SELECTIVITY;
}

/*
 * Equal boxes are not counted: a self join compares a sample with itself,
 * which overstates them.  If no sampled pair meets, returns the guess, but no
 * more than one in the number of pairs tried.
 */
static Selectivity
fraction_of_pairs(const Estimate *estimate, const Sample *a, const Sample *b,
				  Selectivity guess)
{
	const int step_a = a->count / JOIN_SAMPLE_BOXES + 1;
	const int step_b = b->count / JOIN_SAMPLE_BOXES + 1;
	int pairs = 0;
	int hits = 0;

	for (int j = 0; j < b->count; j += step_b)
	{
		const Box box_b = widen_box(b->boxes[j]);
		const SearchWindow window = search_window(
			estimate->filter,
			(ShapeHeader){b->is_geodetic ? SRID_GEODETIC : 0, box_b},
			estimate->distance);

		for (int i = 0; i < a->count; i += step_a, pairs++)
		{
			const Box box_a = widen_box(a->boxes[i]);

			hits += search_window_admits(window, box_a) &&
					!(box_covers(box_a, box_b) && box_covers(box_b, box_a));
		}
	}
	return hits > 0 ? (double) hits / pairs : Min(guess, 1.0 / pairs);
}

/* The rows that the column is drawn from, before any filter. */
static double
layer_rows(const VariableStatData *column)
{
	if (column->rel == NULL)
		return 1;
	return clamp_row_est(Max(column->rel->tuples, column->rel->rows));
}

static Selectivity
guess_selectivity(const VariableStatData *a, const VariableStatData *b)
{
	return Min(DEFAULT_PARTNERS / Min(layer_rows(a), layer_rows(b)), 1);
}

Selectivity
typical_meeting_selectivity(PlannerInfo *root, Node *shape_a, Node *shape_b)
{
	VariableStatData a;
	VariableStatData b;
	Selectivity selectivity;

	examine_variable(root, shape_a, 0, &a);
	examine_variable(root, shape_b, 0, &b);
	selectivity = guess_selectivity(&a, &b);
	ReleaseVariableStats(a);
	ReleaseVariableStats(b);
	return selectivity;
}

/* Returns false, and changes nothing, unless both columns have a sample. */
static bool
compare_samples(const Estimate *estimate, const VariableStatData *a,
				const VariableStatData *b, Selectivity *selectivity)
{
	Sample sample_a = read_sample(a);
	Sample sample_b = read_sample(b);
	const bool both = sample_a.count > 0 && sample_b.count > 0;

	if (both)
		*selectivity = Min(fraction_of_pairs(estimate, &sample_a, &sample_b,
											 guess_selectivity(a, b)) +
							   1 / Max(layer_rows(a), layer_rows(b)),
						   1);
	free_attstatsslot(&sample_a.slot);
	free_attstatsslot(&sample_b.slot);
	return both;
}

static bool
holds_points(const VariableStatData *column)
{
	return has_statistics(column) &&
		   ((Form_pg_statistic) GETSTRUCT(column->statsTuple))->stawidth <=
			   POINT_WIDTH;
}

/* Each row of the smaller layer has one partner, as under a unique key. */
static Selectivity
least_selectivity(const VariableStatData *a, const VariableStatData *b)
{
	return 1 / Max(layer_rows(a), layer_rows(b));
}

static Selectivity
pair_selectivity(const Estimate *estimate, const VariableStatData *a,
				 const VariableStatData *b)
{
	const Oid type = column_type(a->var);
	Selectivity selectivity = guess_selectivity(a, b);

	/* Equal boxes are as rare as equal keys. */
	if (estimate->filter.covers[0] && estimate->filter.covers[1])
		return least_selectivity(a, b);
	if (compare_samples(estimate, a, b, &selectivity))
		return selectivity;

	if (postgis_type(type) == POSTGIS_GEOMETRY &&
		column_type(b->var) == type &&
		histogram_meeting_fraction(estimate->root, a, b, estimate->distance,
								   least_selectivity(a, b), &selectivity))
		return selectivity;
	if (holds_points(a) && holds_points(b))
		selectivity = least_selectivity(a, b);
	return allow_for_distance(selectivity, a, b, estimate->distance);
}

static Selectivity
restriction_estimate(Estimate estimate, int relid)
{
	Selectivity selectivity = DEFAULT_MEETING_SELECTIVITY;
	VariableStatData column;
	Node *other;
	bool on_left;

	if (!get_restriction_variable(estimate.root, estimate.shapes, relid,
								  &column, &other, &on_left))
		return selectivity;
	if (!on_left)
		estimate.filter = box_filter_transpose(estimate.filter);

	if (IsA(other, Const))
		selectivity =
			constant_selectivity(&estimate, &column, (Const *) other);
	else
	{
		/* An index is probed with each row of another table. */
		VariableStatData probes;

		examine_variable(estimate.root, other, 0, &probes);
		if (probes.rel != NULL &&
			postgis_type(column_type(column.var)) == POSTGIS_GEOGRAPHY)
			selectivity = pair_selectivity(&estimate, &column, &probes);
		else if (!compare_samples(&estimate, &column, &probes, &selectivity))
			selectivity = allow_for_distance(selectivity, &probes, &column,
											 estimate.distance);
		ReleaseVariableStats(probes);
	}
	ReleaseVariableStats(column);
	Assert(selectivity >= 0 && selectivity <= 1);
	return selectivity;
}

Selectivity
test_selectivity(PlannerInfo *root, const ConditionExpr *test, int relid)
{
	return restriction_estimate(estimate_of_test(root, test), relid);
}

static Selectivity
join_estimate(Estimate estimate, JoinType type, SpecialJoinInfo *join)
{
	VariableStatData a;
	VariableStatData b;
	bool reversed;
	Selectivity selectivity;

	get_join_variables(estimate.root, estimate.shapes, join, &a, &b,
					   &reversed);
	selectivity = pair_selectivity(&estimate, &a, &b);

	/* These ask for the fraction of the outer rows that have a partner. */
	if (type == JOIN_SEMI || type == JOIN_ANTI)
	{
		const RelOptInfo *inner = reversed ? a.rel : b.rel;

		if (inner != NULL)
			selectivity *= inner->rows;
		selectivity = Min(selectivity, MAX_SEMI_SELECTIVITY);
	}
	ReleaseVariableStats(a);
	ReleaseVariableStats(b);
	return selectivity;
}

Selectivity
test_join_selectivity(PlannerInfo *root, const ConditionExpr *test,
					  JoinType type, SpecialJoinInfo *join)
{
	return join_estimate(estimate_of_test(root, test), type, join);
}

/*
 * From the arguments of an operator's estimator.  A search box has no
 * statistics, but the shape that it is made of may.
 */
static Estimate
estimate_of_operator(FunctionCallInfo fcinfo)
{
	PlannerInfo *root = (PlannerInfo *) PG_GETARG_POINTER(0);
	List *operands = (List *) PG_GETARG_POINTER(2);
	const FuncExpr *box = llast(operands);

	if (!is_funcclause(box) || box->funcformat != PLANNER_CALL_FORMAT)
		return (Estimate){root, operands, BOXES_MEET};
	return (Estimate){root,
					  list_make2(linitial(operands), linitial(box->args)),
					  BOXES_MEET, typical_distance(root, lsecond(box->args))};
}

PG_FUNCTION_INFO_V1(de9im_meeting_sel);

Datum
de9im_meeting_sel(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(restriction_estimate(estimate_of_operator(fcinfo),
										  PG_GETARG_INT32(3)));
}

PG_FUNCTION_INFO_V1(de9im_meeting_joinsel);

Datum
de9im_meeting_joinsel(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(join_estimate(estimate_of_operator(fcinfo),
								   (JoinType) PG_GETARG_INT16(3),
								   (SpecialJoinInfo *) PG_GETARG_POINTER(4)));
}
