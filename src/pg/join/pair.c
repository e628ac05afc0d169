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

#include "prepared/point_locator.h"
#include "snap/condition.h"
#include "metric/metric.h"
#include "pg/type/metres.h"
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

static inline Datum
probe_shape(SpatialJoin *join)
{
	OuterRow *outer = &join->outer;
	JoinInput *input = &join->inputs[PROBE_SIDE];

	if (outer->shape != (Datum) 0)
		return outer->shape;
	outer->shape = outer->slot->tts_values[input->shape_column];
	if (datum_is_address(outer->shape))
		outer->shape = address_fetch(&input->addresses, outer->shape,
									 join->outer_memory.context);
	return outer->shape;
}

/* A copy that is fetched here lasts until the next pair is formed. */
static inline Datum
build_shape(SpatialJoin *join, const BuildRow *row)
{
	const Datum shape = table_row_shape(&join->table, row);

	return datum_is_address(shape)
			   ? address_fetch(
					 &join->inputs[BUILD_SIDE].addresses, shape,
					 join->scan.ss.ps.ps_ExprContext->ecxt_per_tuple_memory)
			   : shape;
}

/* Puts shapes in the place of any addresses, and offers them to calls. */
static void
fill_shapes(SpatialJoin *join, const BuildRow *build_row, bool fills_all)
{
	TupleTableSlot *pair = join->scan.ss.ss_ScanTupleSlot;
	const int start = join->columns[PROBE_SIDE];

	for (JoinSide side = PROBE_SIDE; side <= BUILD_SIDE; side++)
	{
		const JoinInput *input = &join->inputs[side];
		const int column = input->shape_column + (side == BUILD_SIDE) * start;

		join->offer.values[side] = (Datum) 0;
		if ((fills_all ? input->shape_column < join->columns[side]
					   : input->shape_is_read) &&
			(side == PROBE_SIDE || build_row != NULL) &&
			!pair->tts_isnull[column])
			join->offer.values[side] = pair->tts_values[column] =
				side == PROBE_SIDE ? probe_shape(join)
								   : build_shape(join, build_row);
	}
	joined_pair =
		build_row != NULL && build_row == join->inner ? &join->offer : NULL;
}

/* Fills the columns that are read above the spatial clause, or else all. */
static inline void
fill_scan_tuple(SpatialJoin *join, bool has_probe_row,
				const BuildRow *build_row, bool fills_all)
{
	TupleTableSlot *pair = join->scan.ss.ss_ScanTupleSlot;
	ExprContext *context = join->scan.ss.ps.ps_ExprContext;
	const int *columns = fills_all ? join->columns : join->needed_columns;
	const int start = join->columns[PROBE_SIDE];

	if (!context->ecxt_per_tuple_memory->isReset)
		ResetExprContext(context);
	if (TTS_SHOULDFREE(pair))
		ExecClearTuple(pair);
	if (has_probe_row)
		copy_columns(pair, 0, columns[PROBE_SIDE],
					 join->outer.slot->tts_values,
					 join->outer.slot->tts_isnull);
	else
		copy_columns(pair, 0, columns[PROBE_SIDE], NULL, NULL);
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

	if (fills_all || join->inputs[PROBE_SIDE].shape_is_read ||
		join->inputs[BUILD_SIDE].shape_is_read)
		fill_shapes(join, build_row, fills_all);
	else
		joined_pair_withdraw();
}

void
pair_form(SpatialJoin *join, bool has_probe_row, const BuildRow *build_row)
{
	fill_scan_tuple(join, has_probe_row, build_row, false);
}

static bool
clause_holds(SpatialJoin *join, const BuildRow *row)
{
	fill_scan_tuple(join, true, row, true);
	return ExecQual(join->spatial, join->scan.ss.ps.ps_ExprContext);
}

/* These two give NULL for a shape that cannot be related. */
static inline Prepared *
prepare_probe_shape(SpatialJoin *join)
{
	OuterRow *outer = &join->outer;
	ShapeError fault;
	Shape shape;
	Datum datum;

	if (outer->prepared != NULL)
		return outer->prepared;
	datum = probe_shape(join);
	if (input_prepare_point(datum, &outer->point))
		return outer->prepared = &outer->point;
	if (datum_is_toasted(datum) &&
		input_has_seen_shape(&join->inputs[PROBE_SIDE], datum))
		outer->prepared = input_borrow_shape(&join->inputs[PROBE_SIDE], datum,
											 join->outer_memory.context);
	if (outer->prepared != NULL)
		return outer->prepared;
	shape = datum_get_shape_in(datum, join->outer_memory.context);
	return outer->prepared =
			   prepare_any_shape(&join->outer_memory.host, &shape, &fault);
}

static inline Prepared *
prepare_build_shape(SpatialJoin *join, BuildRow *row)
{
	if (row->prepared != NULL)
		return row->prepared;
	return input_prepare_point(table_row_shape(&join->table, row),
							   &join->build_point)
			   ? &join->build_point
			   : table_prepare(&join->table, row);
}

static Prepared *
lend_shape(void *context, int side)
{
	SpatialJoin *join = context;

	return side == PROBE_SIDE ? prepare_probe_shape(join)
							  : prepare_build_shape(join, join->inner);
}

void
pair_init(SpatialJoin *join)
{
	join->offer = (JoinedPair){.prepare = lend_shape, .context = join};
	for (size_t i = 0; i < lengthof(join->point_verdicts); i++)
		join->point_verdicts[i] = VERDICT_UNSURE;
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
engine_holds(SpatialJoin *join, Prepared *probe, Prepared *build,
			 double distance)
{
	require_measurable_for(probe->srid, distance);
	return any_condition_holds(&join->outer_memory.host,
							   (SpatialCondition){&join->relation, distance},
							   join->probe_is_first ? probe : build,
							   join->probe_is_first ? build : probe,
							   BOUNDARY_MOD2);
}

/* The point's location decides, so the engine is asked once about each. */
static inline bool
holds_for_point_and_area(SpatialJoin *join, BuildRow *row)
{
	Prepared *point = &join->outer.point;
	Prepared *area = row->prepared;
	const PointLocation location =
		locate_vertex(&join->outer_memory.host, area, point->only_point.at);
	Verdict *verdict = &join->point_verdicts[location.on_segment   ? BOUNDARY
											 : location.depth != 0 ? INTERIOR
																   : EXTERIOR];

	if (unlikely(*verdict == VERDICT_UNSURE))
		*verdict =
			engine_holds(join, point, area, 0) ? VERDICT_YES : VERDICT_NO;
	if (join->has_point_keys && !join->is_exhausted)
		table_count_point(&join->table, row, &join->outer_memory.host);
	return *verdict == VERDICT_YES;
}

static inline bool
relation_holds(SpatialJoin *join, BuildRow *row)
{
	const double distance = pair_distance(join, row);
	Prepared *probe;
	Prepared *build;

	if (!distance_is_ordinary(distance))
		return clause_holds(join, row);

	probe = prepare_probe_shape(join);
	build = prepare_build_shape(join, row);
	if (join->served != NOT_SERVED)
	{
		const Verdict verdict =
			served_verdict(&join->outer_memory.host, join->served,
						   join->probe_is_first ? probe : build,
						   join->probe_is_first ? build : probe, distance);

		return verdict == VERDICT_UNSURE ? clause_holds(join, row)
										 : verdict == VERDICT_YES;
	}
	if (probe == NULL || build == NULL || join->outer.key.srid != row->srid)
	{
		reject_pair(join, row, join->filter, distance);
		return false;
	}
	if (probe == &join->outer.point && distance == 0 &&
		build->dimension == 2 && !build->needs_union &&
		!srid_is_geodetic(row->srid))
		return holds_for_point_and_area(join, row);
	return engine_holds(join, probe, build, distance);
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
		pair_form(join, true, row);
		if (ExecQual(join->cheap, join->scan.ss.ps.ps_ExprContext))
			reject_pair(join, row, (BoxFilter){.meet = false}, 0);
	}
}

bool
pair_matches(SpatialJoin *join, BuildRow *row, bool is_related)
{
	ExprContext *context = join->scan.ss.ps.ps_ExprContext;

	Assert(row->is_loaded || is_related);
	join->inner = row;
	if (join->cheap != NULL)
	{
		pair_form(join, true, row);
		if (!ExecQual(join->cheap, context))
			return false;
	}
	if (!is_related && !(join->has_relation ? relation_holds(join, row)
											: boxes_meet(join, row)))
		return false;
	if (join->cheap == NULL)
		pair_form(join, true, row);
	return ExecQual(join->costly, context);
}
