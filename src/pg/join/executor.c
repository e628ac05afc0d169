/*
 * executor.c
 *	  Runs a spatial join.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "executor/nodeHash.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "relate/relate.h"
#include "pg/planner/support.h"
#include "pg/join/batches.h"
#include "pg/join/join.h"
#include "pg/join/explain.h"
#include "pg/functions/predicates.h"

/* The most streamed rows that are tried everywhere because of their SRID. */
#define MAX_SRID_TRIALS 16

/* Enough that preparing an ordinary streamed shape needs no new block. */
#define PROBE_MEMORY_SIZE ((Size) 64 * 1024)

typedef enum Phase
{
	PHASE_HOLD,		  /* read the held side */
	PHASE_NEXT_PROBE, /* take a streamed row */
	PHASE_PROBE,	  /* try its candidates */
	PHASE_NEXT_TURN,
	PHASE_LEFTOVERS, /* give the held rows that found no partner */
	PHASE_NEXT_BATCH,
	PHASE_DONE
} Phase;

/* The streamed row that is being joined. */
typedef struct OuterRow
{
	TupleTableSlot *row;
	Datum shape;
	int32 srid;
	bool is_bounded;
	Prepared *prepared; /* once a pair has needed it */
	Prepared point;
	TableSearch search;
	bool matched; /* now or earlier */
	bool needs_next_turn;
} OuterRow;

typedef struct SpatialJoin
{
	ReportingState base;

	JoinType type;
	bool holds_left;
	bool streamed_is_first;
	int streamed_columns;
	int streamed_shape;
	PlanState *streamed_child;
	PlanState *held_child;

	ExprState *cheap;
	ExprState *spatial;
	ExprState *costly;
	bool has_relation; /* else the spatial clause compares only boxes */
	PatternSet relation;

	Size memory_limit;
	MemoryContext memory; /* has the table and the batches */
	HeldTable table;
	Batches *batches; /* NULL if the held side fits */
	int batch_count;  /* in this scan; each further turn counts as one */
	Spill next_turn;  /* streamed rows that wait for it */
	Spill resumed;	  /* the streamed rows, unless they come from the child */
	bool is_resuming;
	TupleTableSlot *resumed_slot;
	int32 least_srid; /* of the held shapes */
	int32 greatest_srid;
	int srid_trials;

	Phase phase;
	OuterRow probe;
	ContextHost probe_memory;
	Prepared held_point;
	size_t next_leftover;
} SpatialJoin;

/* Whether rows of the left side with no partner are in the result. */
static inline bool
keeps_unmatched(const SpatialJoin *join)
{
	return join->type == JOIN_LEFT || join->type == JOIN_ANTI;
}

/* Whether one partner is all that a row of the left side needs. */
static inline bool
wants_one_partner(const SpatialJoin *join)
{
	return join->type == JOIN_SEMI || join->type == JOIN_ANTI;
}

static void
note_peaks(SpatialJoin *join)
{
	JoinCounts *counts = &join->base.counts;
	const Size used = MemoryContextMemAllocated(join->memory, true);

	counts->batches = Max(counts->batches, join->batch_count);
	counts->peak_memory = Max(counts->peak_memory, used);
}

static void
hold_row(SpatialJoin *join, TupleTableSlot *row)
{
	HeldTable *table = &join->table;
	const RowSummary summary = table_summarize(table, row);

	if (!box_is_empty(summary.outline.box))
	{
		join->least_srid = Min(join->least_srid, summary.outline.srid);
		join->greatest_srid = Max(join->greatest_srid, summary.outline.srid);
	}
	else if (!join->holds_left || !keeps_unmatched(join))
		return;

	if (join->batches == NULL && !table_can_take(table, summary.weight))
	{
		MemoryContext caller = MemoryContextSwitchTo(join->memory);

		note_peaks(join);
		join->batches = batches_begin(table, join->memory_limit);
		MemoryContextSwitchTo(caller);
	}
	if (join->batches != NULL)
		batches_add(join->batches, row, &summary);
	else
		table_add(table, row, &summary);
}

static void
hold_input(SpatialJoin *join)
{
	join->batch_count = 1;
	join->least_srid = PG_INT32_MAX;
	join->greatest_srid = PG_INT32_MIN;
	for (;;)
	{
		TupleTableSlot *row = ExecProcNode(join->held_child);

		if (TupIsNull(row))
			break;
		hold_row(join, row);
	}

	if (join->batches == NULL)
		table_finish(&join->table);
	else
	{
		note_peaks(join);
		join->batch_count = batches_cut(join->batches);
		batches_load_next(join->batches);
	}
}

/* Whether the streamed side is worth reading. */
static bool
can_give_rows(const SpatialJoin *join)
{
	return join->table.rows.count > 0 ||
		   (keeps_unmatched(join) && !join->holds_left);
}

/*
 * Shapes with different SRIDs should raise an error however far apart they
 * lie, so a shape that may clash is tried against every held row.  Other
 * conditions may keep all such pairs apart; then this soon stops.
 */
static inline bool
deserves_srid_trial(SpatialJoin *join, int32 srid)
{
	if ((srid == join->least_srid && srid == join->greatest_srid) ||
		!join->has_relation || join->srid_trials == MAX_SRID_TRIALS)
		return false;
	join->srid_trials++;
	return true;
}

/* Looks at the streamed shape, and returns where its partners may lie. */
static inline Box
examine_shape(SpatialJoin *join)
{
	OuterRow *probe = &join->probe;
	ShapeHeader outline;

	/* A point needs no rounding, unless it is rounded boxes that must meet. */
	if (join->has_relation &&
		datum_prepare_point(probe->shape, &probe->point) &&
		box_is_bounded(probe->point.box))
	{
		probe->prepared = &probe->point;
		outline = (ShapeHeader){probe->point.srid, probe->point.box};
	}
	else
		outline = datum_get_header(probe->shape);

	probe->srid = outline.srid;
	probe->is_bounded = box_is_bounded(outline.box);
	return deserves_srid_trial(join, outline.srid) ? EVERYWHERE : outline.box;
}

static bool
next_probe(SpatialJoin *join)
{
	OuterRow *probe = &join->probe;
	Box window = EMPTY_BOX;

	if (join->is_resuming)
	{
		probe->row = join->resumed_slot;
		if (!spill_read(&join->resumed, probe->row, &probe->matched))
			return false;
	}
	else
	{
		probe->row = ExecProcNode(join->streamed_child);
		probe->matched = false;
		if (TupIsNull(probe->row))
			return false;
	}

	if (!join->probe_memory.context->isReset)
		MemoryContextReset(join->probe_memory.context);
	slot_getallattrs(probe->row);
	probe->prepared = NULL;
	probe->needs_next_turn = false;
	if (!probe->row->tts_isnull[join->streamed_shape])
	{
		probe->shape = probe->row->tts_values[join->streamed_shape];
		window = examine_shape(join);
	}
	table_search(&join->table, window, &probe->search);
	return true;
}

static inline void
copy_columns(TupleTableSlot *pair, int start, int count,
			 const TupleTableSlot *row)
{
	for (int i = 0; i < count; i++)
	{
		pair->tts_values[start + i] = row ? row->tts_values[i] : (Datum) 0;
		pair->tts_isnull[start + i] = row ? row->tts_isnull[i] : true;
	}
}

/* Fills the scan tuple.  A missing side is all NULLs. */
static void
form_pair(SpatialJoin *join, const TupleTableSlot *streamed,
		  const HeldRow *held)
{
	TupleTableSlot *pair = join->base.scan.ss.ss_ScanTupleSlot;
	const int split = join->streamed_columns;

	ResetExprContext(join->base.scan.ss.ps.ps_ExprContext);
	ExecClearTuple(pair);
	copy_columns(pair, 0, split, streamed);
	copy_columns(pair, split, pair->tts_tupleDescriptor->natts - split,
				 held ? table_fetch(&join->table, held) : NULL);
	ExecStoreVirtualTuple(pair);
}

static bool
clause_holds(SpatialJoin *join, const HeldRow *row)
{
	form_pair(join, join->probe.row, row);
	return ExecQual(join->spatial, join->base.scan.ss.ps.ps_ExprContext);
}

static inline bool
relation_holds(SpatialJoin *join, const HeldRow *row)
{
	OuterRow *probe = &join->probe;
	Host *host = &join->probe_memory.host;
	Prepared *held = row->prepared;

	if (held == NULL)
	{
		held = &join->held_point;
		if (!datum_prepare_point(table_fetch_shape(&join->table, row), held))
			return clause_holds(join, row);
	}
	if (probe->prepared == NULL)
	{
		const Shape shape =
			datum_get_shape_in(probe->shape, join->probe_memory.context);

		probe->prepared = prepare_or_raise(host, &shape);
	}
	if (join->streamed_is_first)
		return relate_holds(host, probe->prepared, held, BOUNDARY_MOD2,
							&join->relation);
	return relate_holds(host, held, probe->prepared, BOUNDARY_MOD2,
						&join->relation);
}

/* An odd pair gets its answer, or its error, from the clause as written. */
static inline bool
shapes_match(SpatialJoin *join, const HeldRow *row)
{
	if (!join->probe.is_bounded || !box_is_bounded(widen_box(row->box)))
		return clause_holds(join, row);
	if (!join->has_relation)
		return true;
	if (join->probe.srid != row->srid)
		return clause_holds(join, row);
	return relation_holds(join, row);
}

/* Leaves the pair in the scan tuple if it matches. */
static inline bool
pair_matches(SpatialJoin *join, const HeldRow *row)
{
	ExprContext *context = join->base.scan.ss.ps.ps_ExprContext;

	if (join->cheap != NULL)
	{
		form_pair(join, join->probe.row, row);
		if (!ExecQual(join->cheap, context))
			return false;
	}
	if (!shapes_match(join, row))
		return false;
	if (join->cheap == NULL)
		form_pair(join, join->probe.row, row);
	return ExecQual(join->costly, context);
}

static bool
find_partner(SpatialJoin *join)
{
	OuterRow *probe = &join->probe;
	HeldTable *table = &join->table;
	const bool skips_matched = join->holds_left && wants_one_partner(join);
	HeldRow *row;

	while ((row = table_next(table, &probe->search)) != NULL)
	{
		CHECK_FOR_INTERRUPTS();
		if (row->turn == 0 && !table_admit(table, row))
			probe->needs_next_turn = true;
		if (row->turn != table->turn || (skips_matched && row->matched))
			continue;
		join->base.counts.candidates++;
		if (pair_matches(join, row))
		{
			join->base.counts.matches++;
			row->matched = probe->matched = true;
			return true;
		}
	}
	return false;
}

/* Returns false, and keeps nothing, if the streamed row has met all it can. */
static bool
postpone_probe(SpatialJoin *join)
{
	const OuterRow *probe = &join->probe;

	if (probe->needs_next_turn)
	{
		spill_write(&join->next_turn, join->memory, probe->row,
					probe->matched);
		return true;
	}
	return join->batches != NULL &&
		   batches_postpone(join->batches, probe->row, probe->search.window,
							probe->matched);
}

static void
resume(SpatialJoin *join, Spill rows)
{
	spill_close(&join->resumed);
	join->resumed = rows;
	join->is_resuming = true;
	join->phase = PHASE_NEXT_PROBE;
}

/* Each step returns whether it has left a row in the scan tuple. */
static bool
step_probe(SpatialJoin *join)
{
	const OuterRow *probe = &join->probe;

	if (find_partner(join))
	{
		if (wants_one_partner(join) && !join->holds_left)
			join->phase = PHASE_NEXT_PROBE;
		return join->type != JOIN_ANTI;
	}

	join->phase = PHASE_NEXT_PROBE;
	if (postpone_probe(join) || probe->matched || join->holds_left ||
		!keeps_unmatched(join))
		return false;
	form_pair(join, probe->row, NULL);
	return true;
}

static bool
step_leftovers(SpatialJoin *join)
{
	const HeldRow *row;

	if (!join->holds_left || !keeps_unmatched(join) ||
		join->next_leftover == join->table.rows.count)
	{
		join->phase = PHASE_NEXT_BATCH;
		return false;
	}
	row = &join->table.rows.items[join->next_leftover++];
	if (!row->matched)
		form_pair(join, NULL, row);
	return !row->matched;
}

static bool
step(SpatialJoin *join)
{
	switch (join->phase)
	{
		case PHASE_HOLD:
			hold_input(join);
			join->phase = can_give_rows(join) ? PHASE_NEXT_PROBE : PHASE_DONE;
			break;
		case PHASE_NEXT_PROBE:
			join->phase = next_probe(join) ? PHASE_PROBE : PHASE_NEXT_TURN;
			break;
		case PHASE_PROBE:
			return step_probe(join);
		case PHASE_NEXT_TURN:
			note_peaks(join);
			join->next_leftover = 0;
			join->phase = PHASE_LEFTOVERS;
			if (join->next_turn.file != NULL)
			{
				join->batch_count++;
				table_next_turn(&join->table);
				resume(join, spill_take(&join->next_turn));
			}
			break;
		case PHASE_LEFTOVERS:
			return step_leftovers(join);
		case PHASE_NEXT_BATCH:
			join->phase = PHASE_DONE;
			if (join->batches != NULL && batches_load_next(join->batches))
				resume(join, batches_take_waiting(join->batches));
			break;
		case PHASE_DONE:
			break;
	}
	return false;
}

static TupleTableSlot *
join_next(CustomScanState *node)
{
	SpatialJoin *join = (SpatialJoin *) node;
	PlanState *state = &node->ss.ps;

	while (join->phase != PHASE_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (!step(join))
			continue;
		if (ExecQual(state->qual, state->ps_ExprContext))
			return state->ps_ProjInfo != NULL ? ExecProject(state->ps_ProjInfo)
											  : node->ss.ss_ScanTupleSlot;
		InstrCountFiltered1(node, 1);
	}
	return NULL;
}

static void
init_clauses(SpatialJoin *join, List *stages)
{
	PlanState *state = &join->base.scan.ss.ps;
	List *spatial = list_nth(stages, STAGE_SPATIAL);
	Call call;

	join->cheap = ExecInitQual(list_nth(stages, STAGE_CHEAP), state);
	join->spatial = ExecInitQual(spatial, state);
	join->costly = ExecInitQual(list_nth(stages, STAGE_COSTLY), state);
	join->has_relation =
		expression_get_call(linitial(spatial), &call) &&
		call_get_relation(call.function, call.arguments, &join->relation);
	state->ps_ExprContext->ecxt_scantuple =
		join->base.scan.ss.ss_ScanTupleSlot;
}

static TupleTableSlot *
make_slot_for(PlanState *child)
{
	return ExecInitExtraTupleSlot(child->state, ExecGetResultType(child),
								  &TTSOpsMinimalTuple);
}

static void
join_begin(CustomScanState *node, EState *executor, int flags)
{
	SpatialJoin *join = (SpatialJoin *) node;
	const CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	const List *settings = plan->custom_private;
	TupleTableSlot *held_slot;
	MemoryContext caller;

	join->type = list_nth_int(settings, SETTING_TYPE);
	join->holds_left = list_nth_int(settings, SETTING_HOLDS_LEFT);
	join->streamed_is_first =
		list_nth_int(settings, SETTING_STREAMED_IS_FIRST);
	join->streamed_columns = list_nth_int(settings, SETTING_STREAMED_COLUMNS);
	join->streamed_shape = list_nth_int(settings, SETTING_STREAMED_SHAPE);
	init_clauses(join, plan->custom_exprs);

	join->streamed_child =
		ExecInitNode(linitial(plan->custom_plans), executor, flags);
	join->held_child =
		ExecInitNode(lsecond(plan->custom_plans), executor, flags);
	node->custom_ps = list_make2(join->streamed_child, join->held_child);
	join->resumed_slot = make_slot_for(join->streamed_child);
	held_slot = make_slot_for(join->held_child);

	join->probe_memory = context_host(AllocSetContextCreate(
		CurrentMemoryContext, "de9im streamed row", PROBE_MEMORY_SIZE,
		PROBE_MEMORY_SIZE, ALLOCSET_DEFAULT_MAXSIZE));
	join->memory_limit = get_hash_memory_limit();
	join->memory = AllocSetContextCreate(CurrentMemoryContext, "de9im join",
										 ALLOCSET_SMALL_SIZES);
	caller = MemoryContextSwitchTo(join->memory);
	table_init(&join->table, held_slot,
			   list_nth_int(settings, SETTING_HELD_SHAPE), join->has_relation,
			   join->memory_limit);
	MemoryContextSwitchTo(caller);
}

static void
release_streamed(SpatialJoin *join)
{
	note_peaks(join);
	spill_close(&join->next_turn);
	spill_close(&join->resumed);
	join->is_resuming = false;
	join->srid_trials = 0;
}

static void
release_held(SpatialJoin *join)
{
	table_clear(&join->table);
	if (join->batches != NULL)
		batches_end(join->batches);
	join->batches = NULL;
	join->phase = PHASE_HOLD;
}

static void
join_end(CustomScanState *node)
{
	SpatialJoin *join = (SpatialJoin *) node;

	release_streamed(join);
	release_held(join);
	ExecEndNode(join->streamed_child);
	ExecEndNode(join->held_child);
}

/* A child with changed parameters is rescanned when it is next read. */
static void
join_rescan(CustomScanState *node)
{
	SpatialJoin *join = (SpatialJoin *) node;

	if (node->ss.ps.chgParam != NULL)
	{
		UpdateChangedParamSet(join->streamed_child, node->ss.ps.chgParam);
		UpdateChangedParamSet(join->held_child, node->ss.ps.chgParam);
	}
	if (join->streamed_child->chgParam == NULL)
		ExecReScan(join->streamed_child);
	if (join->phase == PHASE_HOLD)
		return;

	release_streamed(join);
	if (join->batches != NULL || join->held_child->chgParam != NULL)
	{
		release_held(join);
		if (join->held_child->chgParam == NULL)
			ExecReScan(join->held_child);
		return;
	}

	/* The table stands, with its prepared shapes. */
	if (join->holds_left || join->table.turn > 1)
		table_restart(&join->table);
	join->batch_count = 1;
	join->phase = can_give_rows(join) ? PHASE_NEXT_PROBE : PHASE_DONE;
}

static void
join_shutdown(CustomScanState *node)
{
	note_peaks((SpatialJoin *) node);
	report_shutdown(node);
}

static const CustomExecMethods join_executor_methods = {
	.CustomName = JOIN_NODE_NAME,
	.BeginCustomScan = join_begin,
	.ExecCustomScan = join_next,
	.EndCustomScan = join_end,
	.ReScanCustomScan = join_rescan,
	.EstimateDSMCustomScan = report_estimate,
	.InitializeDSMCustomScan = report_initialize,
	.InitializeWorkerCustomScan = report_attach,
	.ShutdownCustomScan = join_shutdown,
	.ExplainCustomScan = report_explain,
};

static Node *
create_join_state(CustomScan *plan)
{
	CustomScanState *node = palloc0(sizeof(SpatialJoin));

	NodeSetTag(node, T_CustomScanState);
	node->methods = &join_executor_methods;
	return (Node *) node;
}

const CustomScanMethods join_plan_methods = {
	.CustomName = JOIN_NODE_NAME,
	.CreateCustomScanState = create_join_state,
};
