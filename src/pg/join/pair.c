/*
 * pair.c
 *	  Tests the probe row against one candidate: the refine step.
 *
 * The spatial clause is not evaluated as written.  Its condition is put to the
 * engine directly, with the shapes that the join has prepared.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"

#include "snap/condition.h"
#include "metric/metric.h"
#include "pg/join/pair.h"
#include "pg/type/search.h"

/* With no values, the columns are NULL. */
static inline void
copy_columns(TupleTableSlot *pair, int start, int count, const Datum *values,
			 const bool *nulls)
{
	for (int i = 0; i < count; i++)
	{
		pair->tts_values[start + i] = values != NULL ? values[i] : (Datum) 0;
		pair->tts_isnull[start + i] = values == NULL || nulls[i];
	}
}

/* Fills so many of each side's columns. */
static inline void
fill_scan_tuple(SpatialJoin *join, const TupleTableSlot *probe_row,
				const BuildRow *build_row, const int columns[2])
{
	TupleTableSlot *pair = join->scan.ss.ss_ScanTupleSlot;
	ExprContext *context = join->scan.ss.ps.ps_ExprContext;
	const int start = join->columns[PROBE_SIDE];

	if (!context->ecxt_per_tuple_memory->isReset)
		ResetExprContext(context);
	if (TTS_SHOULDFREE(pair))
		ExecClearTuple(pair);
	if (probe_row == NULL)
		copy_columns(pair, 0, columns[PROBE_SIDE], NULL, NULL);
	else
		copy_columns(pair, 0, columns[PROBE_SIDE], probe_row->tts_values,
					 probe_row->tts_isnull);
	if (build_row == NULL)
		copy_columns(pair, start, columns[BUILD_SIDE], NULL, NULL);
	else
		copy_columns(
			pair, start, columns[BUILD_SIDE],
			packed_row_values(build_row->columns),
			packed_row_nulls(build_row->columns,
							 join->inputs[BUILD_SIDE]
								 .unpacked->tts_tupleDescriptor->natts));
	if (TTS_EMPTY(pair))
		ExecStoreVirtualTuple(pair);
}

void
pair_form(SpatialJoin *join, const TupleTableSlot *probe_row,
		  const BuildRow *build_row)
{
	fill_scan_tuple(join, probe_row, build_row, join->needed_columns);
}

static bool
clause_holds(SpatialJoin *join, const BuildRow *row)
{
	fill_scan_tuple(join, join->outer.slot, row, join->columns);
	return ExecQual(join->spatial, join->scan.ss.ps.ps_ExprContext);
}

static inline Datum
probe_shape(const SpatialJoin *join)
{
	return join->outer.slot->tts_values[join->inputs[PROBE_SIDE].shape_column];
}

static inline Datum
build_shape(SpatialJoin *join, const BuildRow *row)
{
	return build_row_value(row, join->inputs[BUILD_SIDE].shape_column);
}

/* These two give NULL for a shape that cannot be related. */
static inline Prepared *
prepare_probe_shape(SpatialJoin *join)
{
	OuterRow *outer = &join->outer;
	ShapeError fault;
	Shape shape;

	if (outer->prepared != NULL)
		return outer->prepared;
	if (datum_prepare_point(probe_shape(join), &outer->point))
		return outer->prepared = &outer->point;
	outer->prepared =
		input_borrow_shape(&join->inputs[PROBE_SIDE], probe_shape(join),
						   join->outer_memory.context);
	if (outer->prepared != NULL)
		return outer->prepared;
	shape = datum_get_shape_in(probe_shape(join), join->outer_memory.context);
	return outer->prepared =
			   prepare_any_shape(&join->outer_memory.host, &shape, &fault);
}

static inline Prepared *
prepare_build_shape(SpatialJoin *join, const BuildRow *row)
{
	if (row->prepared != NULL)
		return row->prepared;
	return datum_prepare_point(build_shape(join, row), &join->build_point)
			   ? &join->build_point
			   : NULL;
}

static inline double
pair_distance(SpatialJoin *join, const BuildRow *row)
{
	const int column = join->inputs[BUILD_SIDE].distance_column;

	return column == NO_COLUMN ? join->outer.key.distance
							   : DatumGetFloat8(build_row_value(row, column));
}

/* Raises the error that the call would, unless the boxes rule out a match. */
static pg_noinline void
reject_pair(SpatialJoin *join, const BuildRow *row, BoxFilter filter,
			double distance)
{
	MemoryContext caller = MemoryContextSwitchTo(join->outer_memory.context);

	if (join->probe_is_first)
		search_reject_pair(filter, probe_shape(join), build_shape(join, row),
						   distance);
	else
		search_reject_pair(box_filter_transpose(filter),
						   build_shape(join, row), probe_shape(join),
						   distance);
	MemoryContextSwitchTo(caller);
}

static inline bool
relation_holds(SpatialJoin *join, const BuildRow *row)
{
	const SpatialCondition condition = {&join->relation,
										pair_distance(join, row)};
	Prepared *probe;
	Prepared *build;

	if (!distance_is_ordinary(condition.distance))
		return clause_holds(join, row);

	probe = prepare_probe_shape(join);
	build = prepare_build_shape(join, row);
	if (join->served != NOT_SERVED)
	{
		const Verdict verdict = served_verdict(
			&join->outer_memory.host, join->served,
			join->probe_is_first ? probe : build,
			join->probe_is_first ? build : probe, condition.distance);

		return verdict == VERDICT_UNSURE ? clause_holds(join, row)
										 : verdict == VERDICT_YES;
	}
	if (probe == NULL || build == NULL || join->outer.key.srid != row->srid)
	{
		reject_pair(join, row, join->filter, condition.distance);
		return false;
	}
	return any_condition_holds(&join->outer_memory.host, condition,
							   join->probe_is_first ? probe : build,
							   join->probe_is_first ? build : probe,
							   BOUNDARY_MOD2);
}

/* An unbounded box may not be the one that the operator compares. */
static inline bool
boxes_meet(SpatialJoin *join, const BuildRow *row)
{
	return (box_is_bounded(join->outer.key.box) &&
			box_is_bounded(widen_box(row->window))) ||
		   clause_holds(join, row);
}

void
pair_check_srids(SpatialJoin *join)
{
	const JoinKey *key = &join->outer.key;
	const BuildRow *row;
	RowRange range = row_index_range(&join->table.index, key->hash);

	while ((row = table_next_of_other_srid(&join->table, &range, key->srid)) !=
		   NULL)
	{
		CHECK_FOR_INTERRUPTS();
		pair_form(join, join->outer.slot, row);
		if (ExecQual(join->cheap, join->scan.ss.ps.ps_ExprContext))
			reject_pair(join, row, (BoxFilter){.meet = false}, 0);
	}
}

bool
pair_matches(SpatialJoin *join, const BuildRow *row)
{
	ExprContext *context = join->scan.ss.ps.ps_ExprContext;

	if (join->cheap != NULL)
	{
		pair_form(join, join->outer.slot, row);
		if (!ExecQual(join->cheap, context))
			return false;
	}
	if (!(join->has_relation ? relation_holds(join, row)
							 : boxes_meet(join, row)))
		return false;
	if (join->cheap == NULL)
		pair_form(join, join->outer.slot, row);
	return ExecQual(join->costly, context);
}
