/*
 * executor.c
 *	  The spatial join as an executor node: its start, its rescans and its end.
 *
 * It reads rows only through its children, as any join does.  So an
 * EvalPlanQual recheck, in which each scan gives just the row under test,
 * needs nothing of it but a rescan.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "executor/executor.h"
#include "optimizer/optimizer.h"
#include "utils/memutils.h"

#include "pg/join/explain.h"
#include "pg/join/join_loop.h"
#include "pg/join/pair.h"
#include "pg/join/parallel.h"
#include "pg/planner/condition_expr.h"

/* Enough that preparing an ordinary probe shape needs no new block. */
#define OUTER_MEMORY_SIZE ((Size) 64 * 1024)

static void
init_settings(SpatialJoin *join, const List *settings)
{
	const int columns =
		join->scan.ss.ss_ScanTupleSlot->tts_tupleDescriptor->natts;

	join->type = list_nth_int(settings, SETTING_TYPE);
	join->build_is_left = list_nth_int(settings, SETTING_BUILD_IS_LEFT);
	join->probe_is_first = list_nth_int(settings, SETTING_PROBE_IS_FIRST);
	join->probe_is_partial = list_nth_int(settings, SETTING_PROBE_IS_PARTIAL);
	join->columns[PROBE_SIDE] = list_nth_int(settings, SETTING_PROBE_COLUMNS);
	join->columns[BUILD_SIDE] = columns - join->columns[PROBE_SIDE];
}

/* Returns the expression for the distance, if there is one. */
static Expr *
init_relation(SpatialJoin *join, Node *clause)
{
	ConditionExpr test;

	join->filter = BOXES_MEET;
	join->has_relation = clause_get_condition_expr(clause, &test);
	if (!join->has_relation)
		return NULL;
	join->relation = test.relation;
	join->served = test.served;
	join->filter =
		join->probe_is_first ? test.filter : box_filter_transpose(test.filter);
	return (Expr *) test.distance;
}

static void
init_clauses(SpatialJoin *join, List *stages)
{
	PlanState *state = &join->scan.ss.ps;

	join->gate = ExecInitQual(list_nth(stages, STAGE_GATE), state);
	join->constant = ExecInitQual(list_nth(stages, STAGE_CONSTANT), state);
	join->cheap = ExecInitQual(list_concat_copy(list_nth(stages, STAGE_HASH),
												list_nth(stages, STAGE_CHEAP)),
							   state);
	join->spatial = ExecInitQual(list_nth(stages, STAGE_SPATIAL), state);
	join->costly = ExecInitQual(list_nth(stages, STAGE_COSTLY), state);
	state->ps_ExprContext->ecxt_scantuple = join->scan.ss.ss_ScanTupleSlot;
}

/* Often only the spatial clause reads a side, and its rows need no copying. */
static void
find_needed_columns(SpatialJoin *join, const CustomScan *plan)
{
	const List *stages = plan->custom_exprs;
	List *readers =
		list_make5(plan->scan.plan.targetlist, plan->scan.plan.qual,
				   list_nth(stages, STAGE_HASH), list_nth(stages, STAGE_CHEAP),
				   list_nth(stages, STAGE_COSTLY));
	Bitmapset *read = NULL;

	pull_varattnos((Node *) readers, INDEX_VAR, &read);
	for (int i = -1; (i = bms_next_member(read, i)) >= 0;)
	{
		const int number = i + FirstLowInvalidHeapAttributeNumber;
		const int start = join->columns[PROBE_SIDE];
		const JoinSide side = number <= start ? PROBE_SIDE : BUILD_SIDE;
		const int count = side == PROBE_SIDE ? number : number - start;

		join->needed_columns[side] = count;
		if (count - 1 == join->inputs[side].shape_column)
			join->inputs[side].shape_is_read = true;
	}
}

static void
join_begin(CustomScanState *node, EState *executor, int flags)
{
	SpatialJoin *join = (SpatialJoin *) node;
	const CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	const List *inputs = list_nth(plan->custom_private, PLAN_INPUTS);
	Expr *distance;

	init_settings(join, list_nth(plan->custom_private, PLAN_SETTINGS));
	distance = init_relation(
		join, linitial(list_nth(plan->custom_exprs, STAGE_SPATIAL)));
	Assert(join->filter.meet);
	init_clauses(join, plan->custom_exprs);

	for (JoinSide side = PROBE_SIDE; side <= BUILD_SIDE; side++)
	{
		PlanState *child =
			ExecInitNode(list_nth(plan->custom_plans, side), executor, flags);

		node->custom_ps = lappend(node->custom_ps, child);
		input_init(&join->inputs[side], child, list_nth(inputs, side),
				   join->has_relation);
		if (join->inputs[side].distance_column != NO_COLUMN)
			distance = NULL;
	}
	join->distance = ExecInitExpr(distance, &node->ss.ps);
	join->index_probe =
		index_probe_init(join->inputs[PROBE_SIDE].child,
						 list_nth(plan->custom_private, PLAN_INDEXES));

	join->outer_memory = context_host(AllocSetContextCreate(
		CurrentMemoryContext, "de9im probe row", OUTER_MEMORY_SIZE,
		OUTER_MEMORY_SIZE, ALLOCSET_DEFAULT_MAXSIZE));
	spill_init(&join->spill, &join->table, &join->inputs[BUILD_SIDE]);
	find_needed_columns(join, plan);
	pair_init(join);
	probe_buffer_init(&join->buffer, &join->inputs[PROBE_SIDE],
					  join->spill.memory);
}

static void
join_end(CustomScanState *node)
{
	SpatialJoin *join = (SpatialJoin *) node;

	join_reset_scan(join);
	spill_reset_build(&join->spill);
	if (join->index_probe != NULL)
		index_probe_end(join->index_probe);
	ExecEndNode(join->inputs[PROBE_SIDE].child);
	ExecEndNode(join->inputs[BUILD_SIDE].child);
}

/* A child with changed parameters is rescanned when it is next read. */
static void
join_rescan(CustomScanState *node)
{
	SpatialJoin *join = (SpatialJoin *) node;
	PlanState *probe = join->inputs[PROBE_SIDE].child;
	PlanState *build = join->inputs[BUILD_SIDE].child;

	join_update_counts(join);
	join_reset_scan(join);
	if (node->ss.ps.chgParam != NULL)
	{
		UpdateChangedParamSet(probe, node->ss.ps.chgParam);
		UpdateChangedParamSet(build, node->ss.ps.chgParam);
	}
	if (probe->chgParam == NULL)
		ExecReScan(probe);
	if (!join->is_built)
		return;

	if (join->spill.batches != NULL || build->chgParam != NULL ||
		join_may_pool(join))
	{
		spill_reset_build(&join->spill);
		join->is_built = false;
		if (build->chgParam == NULL)
			ExecReScan(build);
	}
	else if (join->build_is_left)
		table_restart(&join->table);
}

static const CustomExecMethods join_executor_methods = {
	.CustomName = JOIN_NODE_NAME,
	.BeginCustomScan = join_begin,
	.ExecCustomScan = join_next_row,
	.EndCustomScan = join_end,
	.ReScanCustomScan = join_rescan,
	.EstimateDSMCustomScan = parallel_estimate,
	.InitializeDSMCustomScan = parallel_initialize,
	.ReInitializeDSMCustomScan = parallel_reinitialize,
	.InitializeWorkerCustomScan = parallel_attach,
	.ShutdownCustomScan = parallel_shutdown,
	.ExplainCustomScan = join_explain,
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
