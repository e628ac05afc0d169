/*
 * nearest_scan.c
 *	  The nearest scan as an executor node; see nearest.h.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "access/xact.h"
#include "commands/explain.h"
#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#endif
#include "executor/executor.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "pg/cache/call_site.h"
#include "pg/join/nearest.h"
#include "pg/join/nearest_search.h"

/* Enough that preparing an ordinary shape needs no new block. */
#define SCRATCH_MEMORY_SIZE ((Size) 32 * 1024)

static TupleTableSlot *
execute_nearest(CustomScanState *node)
{
	NearestScan *scan = (NearestScan *) node;
	const int column = scan->column_count + COLUMN_DISTANCE;
	ProjectionInfo *output = node->ss.ps.ps_ProjInfo;
	NullableDatum distance;
	TupleTableSlot *tuple;

	if (!nearest_next_row(scan, &distance))
		return NULL;
	tuple = ExecProject(scan->columns);
	tuple->tts_values[column] = distance.value;
	tuple->tts_isnull[column] = distance.isnull;
	node->ss.ps.ps_ExprContext->ecxt_scantuple = tuple;
	return output != NULL ? ExecProject(output) : tuple;
}

static Expr *
extra_column(const NearestScan *scan, NearestColumn column)
{
	const CustomScan *plan = (const CustomScan *) scan->node.ss.ps.plan;

	return list_nth_node(TargetEntry, plan->custom_scan_tlist,
						 scan->column_count + (int) column)
		->expr;
}

static ExprState *
init_conditions(NearestScan *scan, NearestColumn column)
{
	scan->node.ss.ss_ScanTupleSlot
		->tts_isnull[scan->column_count + (int) column] = true;
	return ExecInitQual(castNode(BoolExpr, extra_column(scan, column))->args,
						&scan->node.ss.ps);
}

static void
init_expressions(NearestScan *scan, const CustomScan *plan)
{
	PlanState *state = &scan->node.ss.ps;
	Expr *distance;
	const List *shapes;

	/*
	 * The node's own projection, which reads the scan tuple, has been built.
	 */
	state->scanopsset = true;
	state->scanopsfixed = false;

	scan->column_count =
		list_length(plan->custom_scan_tlist) - NEAREST_COLUMN_COUNT;
	scan->columns = ExecBuildProjectionInfo(
		list_truncate(list_copy(plan->custom_scan_tlist), scan->column_count),
		state->ps_ExprContext, scan->node.ss.ss_ScanTupleSlot, state, NULL);
	distance = extra_column(scan, COLUMN_DISTANCE);
	shapes = IsA(distance, OpExpr) ? ((OpExpr *) distance)->args
								   : castNode(FuncExpr, distance)->args;
	scan->distance = ExecInitExpr(distance, state);
	scan->key = ExecInitExpr(
		list_nth(shapes, list_nth_int(plan->custom_private, NEAREST_KEY)),
		state);
	scan->target_value = ExecInitExpr(linitial(plan->custom_exprs), state);
	scan->fixed_conditions = init_conditions(scan, COLUMN_FIXED_CONDITIONS);
	scan->other_conditions = init_conditions(scan, COLUMN_OTHER_CONDITIONS);
	scan->volatile_conditions =
		init_conditions(scan, COLUMN_VOLATILE_CONDITIONS);
}

static ContextHost
scratch_memory(void)
{
	return context_host(AllocSetContextCreate(
		CurrentMemoryContext, "de9im nearest search", SCRATCH_MEMORY_SIZE,
		SCRATCH_MEMORY_SIZE, ALLOCSET_DEFAULT_MAXSIZE));
}

static void
begin_nearest(CustomScanState *node, EState *estate, int flags)
{
	NearestScan *scan = (NearestScan *) node;
	const CustomScan *plan = (const CustomScan *) node->ss.ps.plan;
	const List *settings = plan->custom_private;
	const Oid index = (Oid) list_nth_int(settings, NEAREST_INDEX);

	scan->ordinary = ExecInitNode(linitial(plan->custom_plans), estate, flags);
	node->custom_ps = list_make1(scan->ordinary);
	scan->row =
		table_slot_create(node->ss.ss_currentRelation, &estate->es_tupleTable);
	init_expressions(scan, plan);
	if (flags & EXEC_FLAG_EXPLAIN_ONLY)
		return;

	scan->is_served = list_nth_int(settings, NEAREST_IS_SERVED);
	scan->query = query_number(estate->es_query_cxt);
	scan->search_memory = scratch_memory();
	scan->row_memory = scratch_memory();
	scan->plan_memory = context_host(CurrentMemoryContext);
	scan->passes = (PassSource){&scan->plan_memory.host, scan->ordinary};
	scan->ordinary_work = list_nth_int(settings, NEAREST_ORDINARY_ROWS);
	scan->table_work = list_nth_int(settings, NEAREST_TABLE_ROWS);

	/* In a recheck, only the ordinary scan knows which row is meant. */
	scan->is_recheck = estate->es_epq_active != NULL;
	if (OidIsValid(index) && !scan->is_recheck)
		index_source_open(
			&scan->index, &node->ss, index,
			list_nth_int(settings, NEAREST_INDEX_KEYS),
			(StrategyNumber) list_nth_int(settings, NEAREST_INDEX_STRATEGY));

	/* Reading the whole table would take a predicate lock on all of it. */
	if (scan->is_recheck ||
		(scan->index.index != NULL && IsolationIsSerializable()))
		scan->table_phase = TABLE_ABANDONED;
}

/* The ordinary scan is rescanned only if it is needed. */
static void
rescan_nearest(CustomScanState *node)
{
	NearestScan *scan = (NearestScan *) node;

	if (node->ss.ps.chgParam != NULL && scan->other_conditions != NULL)
		UpdateChangedParamSet(scan->ordinary, node->ss.ps.chgParam);
	scan->source = NO_SEARCH;
}

static void
end_nearest(CustomScanState *node)
{
	NearestScan *scan = (NearestScan *) node;

	ExecClearTuple(scan->row);
	index_source_close(&scan->index);
	table_source_destroy(&scan->table);
	ExecEndNode(scan->ordinary);
}

static void
explain_nearest(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	const NearestScan *scan = (NearestScan *) node;
	const Oid index = (Oid) list_nth_int(
		((const CustomScan *) node->ss.ps.plan)->custom_private,
		NEAREST_INDEX);

	if (OidIsValid(index))
		ExplainPropertyText("Index", get_rel_name(index), explain);
	if (!explain->analyze)
		return;
	ExplainPropertyInteger("Searches of Index", NULL,
						   scan->searches[FROM_INDEX], explain);
	ExplainPropertyInteger(scan->table.file != NULL ? "Searches on Disk"
													: "Searches in Memory",
						   NULL, scan->searches[FROM_TABLE], explain);
	ExplainPropertyInteger("Searches by Scan", NULL,
						   scan->searches[FROM_PASSES], explain);
	ExplainPropertyInteger("Rows Measured", NULL, scan->measured, explain);
}

static const CustomExecMethods nearest_exec_methods = {
	.CustomName = NEAREST_NODE_NAME,
	.BeginCustomScan = begin_nearest,
	.ExecCustomScan = execute_nearest,
	.EndCustomScan = end_nearest,
	.ReScanCustomScan = rescan_nearest,
	.ExplainCustomScan = explain_nearest};

static Node *
create_nearest_state(CustomScan *plan)
{
	NearestScan *scan = palloc0(sizeof(NearestScan));

	NodeSetTag(scan, T_CustomScanState);
	scan->node.methods = &nearest_exec_methods;
	return (Node *) scan;
}

const CustomScanMethods nearest_plan_methods = {
	.CustomName = NEAREST_NODE_NAME,
	.CreateCustomScanState = create_nearest_state};
