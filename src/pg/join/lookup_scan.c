/*
 * lookup_scan.c
 *	  Executes the lookup node; see lookup.h.
 *
 * Work is counted in rows read.  Each search by the ordinary scan earns some,
 * and loading spends it, pausing when there is none left.  So a wrong estimate
 * of the table, or shapes that are slow to fetch, cost only a fixed share more
 * than the ordinary scan alone.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "access/xact.h"
#include "commands/explain.h"
#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#endif
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "index/row_index.h"
#include "pg/type/metres.h"
#include "pg/type/search.h"
#include "pg/gist/search_box.h"
#include "pg/planner/postgis.h"
#include "pg/planner/condition_expr.h"
#include "pg/join/input.h"
#include "pg/join/lookup.h"

/* About half of what a search of a GiST index takes. */
#define WORK_PER_INDEX_SEARCH 32

/* What it takes to read the box of a shape that is compressed, or TOASTed. */
#define WORK_PER_COMPRESSED 3
#define WORK_PER_TOASTED 32

/* A row costs this many times more to fetch by its TID than in sequence. */
#define WORK_PER_FETCH 4

typedef enum LookupPhase
{
	PHASE_WAITING,
	PHASE_LOADING,
	PHASE_LOADED,
	PHASE_ABANDONED
} LookupPhase;

/* Where the rows of the current scan come from. */
typedef enum RowSource
{
	SOURCE_UNDECIDED,
	SOURCE_ORDINARY,
	SOURCE_TREE
} RowSource;

typedef struct LookupEntry
{
	FloatBox box;
	ItemPointerData tid;
} LookupEntry;

typedef struct LookupScan
{
	CustomScanState node;
	PlanState *ordinary;
	ExprState *conditions;
	ExprState *other;
	ExprState *distance; /* NULL if there is none */
	AttrNumber key;
	BoxFilter filter; /* takes the key first */
	bool has_index;
	int64 estimated_rows;

	LookupPhase phase;
	int64 work; /* earned, and not yet spent */
	TableScanDesc loading;
	ContextHost memory;
	ARRAY(LookupEntry) entries;
	RowIndex index; /* item i is entry i */
	SridBounds srids;
	int64 searches;
	int64 fetches;

	RowSource source;
	ItemSearch search;
	SearchWindow window;
} LookupScan;

static void
begin_lookup(CustomScanState *node, EState *estate, int flags)
{
	LookupScan *scan = (LookupScan *) node;
	const CustomScan *plan = (const CustomScan *) node->ss.ps.plan;
	const List *settings = plan->custom_private;
	const int key = list_nth_int(settings, LOOKUP_KEY);
	PlanState *state = &node->ss.ps;
	Relation table = node->ss.ss_currentRelation;
	ConditionExpr test;

	scan->ordinary = ExecInitNode(linitial(plan->custom_plans), estate, flags);
	node->custom_ps = list_make1(scan->ordinary);

	/* A custom scan is given a virtual slot, but this needs the table's. */
	ExecInitScanTupleSlot(estate, &node->ss, RelationGetDescr(table),
						  table_slot_callbacks(table));
	ExecAssignScanProjectionInfo(&node->ss);
	state->resultopsset = true;
	state->resultopsfixed = false;

	if (!clause_get_condition_expr(
			list_nth(plan->custom_exprs,
					 list_nth_int(settings, LOOKUP_CLAUSE)),
			&test))
		elog(ERROR, "lookup node has no spatial condition");
	scan->conditions = ExecInitQual(plan->custom_exprs, state);
	scan->other = ExecInitExpr((Expr *) test.shapes[1 - key], state);
	scan->distance = ExecInitExpr((Expr *) test.distance, state);
	scan->key = castNode(Var, strip_relabels(test.shapes[key]))->varattno;
	scan->filter = key == 0 ? test.filter : box_filter_transpose(test.filter);
	scan->srids = NO_SRIDS;
	scan->has_index = list_nth_int(settings, LOOKUP_HAS_INDEX);
	scan->estimated_rows = list_nth_int(settings, LOOKUP_ROWS);

	/* Reading the whole table would take a predicate lock on all of it. */
	if (scan->has_index && IsolationIsSerializable())
		scan->phase = PHASE_ABANDONED;
}

static void
stop_loading(LookupScan *scan, LookupPhase phase)
{
	if (scan->loading != NULL)
		table_endscan(scan->loading);
	scan->loading = NULL;
	scan->phase = phase;
}

static void
abandon(LookupScan *scan)
{
	stop_loading(scan, PHASE_ABANDONED);
	if (scan->memory.context != NULL)
		MemoryContextReset(scan->memory.context);
}

static Box
entry_box(const void *entry)
{
	return widen_box(((const LookupEntry *) entry)->box);
}

/* Returns the work that it took. */
static int
load_row(LookupScan *scan, TupleTableSlot *row)
{
	bool is_null;
	const Datum shape = slot_getattr(row, scan->key, &is_null);
	const struct varlena *value = (struct varlena *) DatumGetPointer(shape);
	bool not_finite;
	ShapeHeader header;

	if (is_null)
		return 1;
	header = search_get_header(shape, &not_finite);
	if (!box_is_empty(header.box))
		srid_bounds_add(&scan->srids, header.srid);
	*ARRAY_PUSH(&scan->memory.host, scan->entries) =
		(LookupEntry){narrow_box(header.box), row->tts_tid};
	return VARATT_IS_EXTERNAL(value)	 ? WORK_PER_TOASTED
		   : VARATT_IS_COMPRESSED(value) ? WORK_PER_COMPRESSED
										 : 1;
}

static void
continue_loading(LookupScan *scan)
{
	const size_t capacity =
		Min(get_hash_memory_limit() / LOOKUP_BYTES_PER_ROW, PG_INT32_MAX);
	TupleTableSlot *row = scan->node.ss.ss_ScanTupleSlot;

	while (scan->work > 0 && scan->phase == PHASE_LOADING)
	{
		CHECK_FOR_INTERRUPTS();
		if (!table_scan_getnextslot(scan->loading, ForwardScanDirection, row))
		{
			scan->index = row_index_build(
				&scan->memory.host, scan->entries.items, scan->entries.count,
				sizeof(LookupEntry), entry_box, NULL);
			stop_loading(scan, PHASE_LOADED);
		}
		else if (scan->entries.count >= capacity)
			abandon(scan);
		else
			scan->work -= load_row(scan, row);
	}
}

/* Is called before each search. */
static void
advance_phase(LookupScan *scan)
{
	const ScanState *state = &scan->node.ss;

	if (scan->phase == PHASE_WAITING && scan->work > scan->estimated_rows)
	{
		scan->memory = context_host(
			AllocSetContextCreate(state->ps.state->es_query_cxt,
								  "de9im lookup", ALLOCSET_DEFAULT_SIZES));
		scan->loading = table_beginscan_strat(state->ss_currentRelation,
											  state->ps.state->es_snapshot, 0,
											  NULL, true, false);
		scan->phase = PHASE_LOADING;
	}
	if (scan->phase == PHASE_LOADING)
		continue_loading(scan);

	/* Where most boxes pass, a sequential scan is faster than any index. */
	if (scan->phase == PHASE_LOADED && !scan->has_index &&
		scan->fetches * WORK_PER_FETCH >
			(scan->searches + 8) * scan->index.tree.count)
		abandon(scan);

	scan->work += scan->has_index ? WORK_PER_INDEX_SEARCH
								  : Max(scan->estimated_rows / 4, 1);
}

/*
 * Returns false for what is left to the ordinary scan: a NULL, an empty shape,
 * an odd distance, or an SRID that some row does not have.
 */
static bool
start_search(LookupScan *scan)
{
	ExprContext *context = scan->node.ss.ps.ps_ExprContext;
	bool is_null = false;
	bool not_finite;
	double distance = 0;
	Datum shape;
	ShapeHeader header;

	ResetExprContext(context);
	if (scan->distance != NULL)
	{
		const Datum value =
			ExecEvalExprSwitchContext(scan->distance, context, &is_null);

		distance = is_null ? NAN : DatumGetFloat8(value);
	}
	shape = ExecEvalExprSwitchContext(scan->other, context, &is_null);
	if (is_null || !(distance >= 0 && isfinite(distance)))
		return false;

	header = search_get_header(shape, &not_finite);
	if (box_is_empty(header.box) ||
		srid_bounds_have_other(scan->srids, header.srid))
		return false;

	distance = search_distance(header.srid, distance);
	scan->window = search_window(scan->filter, header, distance);
	row_index_search(&scan->index,
					 search_box(scan->window, scan->window.filter.covers[0]
												  ? SEARCH_LOWER
												  : SEARCH_NEAR),
					 row_index_all(&scan->index), &scan->search);
	scan->searches++;
	return true;
}

static TupleTableSlot *
next_from_tree(LookupScan *scan)
{
	ScanState *state = &scan->node.ss;
	ExprContext *context = state->ps.ps_ExprContext;
	TupleTableSlot *row = state->ss_ScanTupleSlot;
	uint32 item;

	Assert(scan->phase == PHASE_LOADED);
	while (row_index_next(&scan->search, &item))
	{
		CHECK_FOR_INTERRUPTS();
		if (!search_window_admits(scan->window,
								  boxtree_item(&scan->index.tree, item)))
			continue;

		scan->fetches++;
		if (!table_tuple_fetch_row_version(state->ss_currentRelation,
										   &scan->entries.items[item].tid,
										   state->ps.state->es_snapshot, row))
			elog(ERROR, "could not fetch a row that the snapshot sees");
		ResetExprContext(context);
		context->ecxt_scantuple = row;
		if (ExecQual(scan->conditions, context))
			return state->ps.ps_ProjInfo ? ExecProject(state->ps.ps_ProjInfo)
										 : row;
	}
	return NULL;
}

static TupleTableSlot *
execute_lookup(CustomScanState *node)
{
	LookupScan *scan = (LookupScan *) node;

	if (scan->source == SOURCE_UNDECIDED)
	{
		advance_phase(scan);
		scan->source = scan->phase == PHASE_LOADED && start_search(scan)
						   ? SOURCE_TREE
						   : SOURCE_ORDINARY;
		if (scan->source == SOURCE_ORDINARY)
			ExecReScan(scan->ordinary);
	}
	return scan->source == SOURCE_TREE ? next_from_tree(scan)
									   : ExecProcNode(scan->ordinary);
}

static void
rescan_lookup(CustomScanState *node)
{
	((LookupScan *) node)->source = SOURCE_UNDECIDED;
}

static void
end_lookup(CustomScanState *node)
{
	LookupScan *scan = (LookupScan *) node;

	abandon(scan);
	ExecEndNode(scan->ordinary);
}

static void
explain_lookup(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	if (explain->analyze)
		ExplainPropertyInteger("Searches in Memory", NULL,
							   ((LookupScan *) node)->searches, explain);
}

static const CustomExecMethods lookup_exec_methods = {
	.CustomName = LOOKUP_NODE_NAME,
	.BeginCustomScan = begin_lookup,
	.ExecCustomScan = execute_lookup,
	.EndCustomScan = end_lookup,
	.ReScanCustomScan = rescan_lookup,
	.ExplainCustomScan = explain_lookup};

static Node *
create_lookup_state(CustomScan *plan)
{
	LookupScan *scan = palloc0(sizeof(LookupScan));

	NodeSetTag(scan, T_CustomScanState);
	scan->node.methods = &lookup_exec_methods;
	return (Node *) scan;
}

const CustomScanMethods lookup_plan_methods = {.CustomName = LOOKUP_NODE_NAME,
											   .CreateCustomScanState =
												   create_lookup_state};
