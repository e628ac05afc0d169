/*
 * selectivity.c
 *	  How often the boxes of two shapes meet.
 *
 * Geometry columns are left to PostGIS and its statistics.  Shape columns have
 * the sample that analyze.c takes.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "pg/type/datum.h"
#include "pg/gist/boxes.h"
#include "pg/planner/postgis.h"
#include "pg/planner/selectivity.h"

/* For one shape of which nothing is known, or that misses the sample. */
#define DEFAULT_MEETING_SELECTIVITY 0.0001

/* The boxes that a row of the larger layer meets, if nothing else is known. */
#define DEFAULT_PARTNERS 2

/* No more of each sample than this is tried in pairs. */
#define JOIN_SAMPLE_BOXES 128

/* Whether a row has a partner is not told by how many pairs there are. */
#define MAX_SEMI_SELECTIVITY 0.9

typedef struct Sample
{
	AttStatsSlot slot;
	const FloatBox *boxes;
	int count; /* 0 if there are no statistics */
} Sample;

static Sample
read_sample(const VariableStatData *column)
{
	Sample sample = {0};

	if (HeapTupleIsValid(column->statsTuple) &&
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

static Oid
column_type(Node *column)
{
	return getBaseType(exprType(strip_relabels(column)));
}

/*
 * If the expression is a geometry column, returns PostGIS's && and presents
 * the shapes to it as geometries.
 */
static Oid
recast_for_postgis(Node *column, List **shapes)
{
	const Oid type = column_type(column);
	const Oid overlap = geometry_overlap_operator(type);

	if (OidIsValid(overlap))
		*shapes = list_make2(relabel_as(linitial(*shapes), type),
							 relabel_as(lsecond(*shapes), type));
	return overlap;
}

static Selectivity
sample_selectivity(const VariableStatData *column, const Const *constant)
{
	Sample sample;
	Box window;
	int hits = 0;

	if (constant->constisnull)
		return 0;
	window = datum_get_header(constant->constvalue).box;
	sample = read_sample(column);
	for (int i = 0; i < sample.count; i++)
		hits += box_intersects(widen_box(sample.boxes[i]), window);
	free_attstatsslot(&sample.slot);
	return hits > 0 ? (double) hits / sample.count
					: DEFAULT_MEETING_SELECTIVITY;
}

/*
 * Equal boxes are not counted: in a self join they are one row, which the
 * samples hold far more often than the pairs of the table do.  If no pair
 * meets, the guess stands as far as the samples are too small to refute it.
 */
static Selectivity
fraction_of_pairs(const Sample *a, const Sample *b, Selectivity guess)
{
	const int step_a = a->count / JOIN_SAMPLE_BOXES + 1;
	const int step_b = b->count / JOIN_SAMPLE_BOXES + 1;
	int pairs = 0;
	int hits = 0;

	for (int i = 0; i < a->count; i += step_a)
	{
		const Box box_a = widen_box(a->boxes[i]);

		for (int j = 0; j < b->count; j += step_b, pairs++)
		{
			const Box box_b = widen_box(b->boxes[j]);

			hits += box_intersects(box_a, box_b) &&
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
compare_samples(const VariableStatData *a, const VariableStatData *b,
				Selectivity *selectivity)
{
	Sample sample_a = read_sample(a);
	Sample sample_b = read_sample(b);
	const bool both = sample_a.count > 0 && sample_b.count > 0;

	if (both)
		*selectivity = Min(
			fraction_of_pairs(&sample_a, &sample_b, guess_selectivity(a, b)) +
				1 / Max(layer_rows(a), layer_rows(b)),
			1);
	free_attstatsslot(&sample_a.slot);
	free_attstatsslot(&sample_b.slot);
	return both;
}

Selectivity
meeting_selectivity(PlannerInfo *root, List *shapes, int relid)
{
	Selectivity selectivity = DEFAULT_MEETING_SELECTIVITY;
	VariableStatData column;
	Node *other;
	bool on_left;
	Oid overlap;

	if (!get_restriction_variable(root, shapes, relid, &column, &other,
								  &on_left))
		return selectivity;

	overlap = recast_for_postgis(column.var, &shapes);
	if (OidIsValid(overlap))
		selectivity =
			restriction_selectivity(root, overlap, shapes, InvalidOid, relid);
	else if (IsA(other, Const))
		selectivity = sample_selectivity(&column, (Const *) other);
	else
	{
		/* An index is probed with each row of another table. */
		VariableStatData probes;

		examine_variable(root, other, 0, &probes);
		compare_samples(&column, &probes, &selectivity);
		ReleaseVariableStats(probes);
	}
	ReleaseVariableStats(column);
	return selectivity;
}

static bool
is_analyzed_geometry(const VariableStatData *column)
{
	return HeapTupleIsValid(column->statsTuple) &&
		   OidIsValid(geometry_overlap_operator(column_type(column->var)));
}

static Selectivity
pair_selectivity(PlannerInfo *root, List *shapes, SpecialJoinInfo *join,
				 const VariableStatData *a, const VariableStatData *b)
{
	Selectivity selectivity = guess_selectivity(a, b);
	Oid overlap;

	if (compare_samples(a, b, &selectivity) || !is_analyzed_geometry(a) ||
		!is_analyzed_geometry(b))
		return selectivity;
	overlap = recast_for_postgis(a->var, &shapes);
	return join_selectivity(root, overlap, shapes, InvalidOid, JOIN_INNER,
							join);
}

Selectivity
meeting_join_selectivity(PlannerInfo *root, List *shapes, JoinType type,
						 SpecialJoinInfo *join)
{
	VariableStatData a;
	VariableStatData b;
	bool reversed;
	Selectivity selectivity;

	get_join_variables(root, shapes, join, &a, &b, &reversed);
	selectivity = pair_selectivity(root, shapes, join, &a, &b);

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

PG_FUNCTION_INFO_V1(de9im_meeting_sel);

Datum
de9im_meeting_sel(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(meeting_selectivity((PlannerInfo *) PG_GETARG_POINTER(0),
										 (List *) PG_GETARG_POINTER(2),
										 PG_GETARG_INT32(3)));
}

PG_FUNCTION_INFO_V1(de9im_meeting_joinsel);

Datum
de9im_meeting_joinsel(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(meeting_join_selectivity(
		(PlannerInfo *) PG_GETARG_POINTER(0), (List *) PG_GETARG_POINTER(2),
		(JoinType) PG_GETARG_INT16(3),
		(SpecialJoinInfo *) PG_GETARG_POINTER(4)));
}
