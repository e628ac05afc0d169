/*
 * nearest_scan.c
 *	  Executes the nearest scan; see nearest.h.
 *
 * Our own distance is measured on prepared shapes.  PostGIS's is always its
 * function's, called only for a row that ours shows may be next.  The function
 * is called too for any pair that we cannot measure, so errors are its own.
 *
 * Work is counted in rows of a sequential scan.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "access/xact.h"
#include "commands/explain.h"
#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#endif
#include "executor/executor.h"
#include "lib/pairingheap.h"
#include "miscadmin.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "pg/cache/call_site.h"
#include "pg/join/nearest.h"
#include "pg/join/nearest_source.h"

#define WORK_PER_INDEX_SEARCH 200
#define WORK_PER_CANDIDATE 4

/* The ordinary scan takes about this much before it reads a row. */
#define WORK_PER_ORDINARY_SCAN 64

/* Enough that preparing an ordinary shape needs no new block. */
#define SCRATCH_MEMORY_SIZE ((Size) 32 * 1024)

typedef enum CandidateSource
{
	NO_SEARCH,
	FROM_INDEX,
	FROM_PASSES,
	FROM_TABLE,
	FROM_ANYWHERE /* no row has a distance, so any order will do */
} CandidateSource;

typedef enum TablePhase
{
	TABLE_WAITING,
	TABLE_LOADED,
	TABLE_ABANDONED
} TablePhase;

/* What is known of a candidate's distance, from the least to the most. */
typedef enum Knowledge
{
	KNOWN_BY_BOX,
	KNOWN_BY_ESTIMATE,
	KNOWN_EXACTLY,
	KNOWN_TO_BE_NULL
} Knowledge;

typedef struct QueuedRow
{
	pairingheap_node node;
	double distance; /* a lower bound, until it is known exactly */
	Knowledge knowledge;
	ItemPointerData tid;
} QueuedRow;

/* Our distance may exceed the one that is sorted by, by at most this. */
typedef struct Excess
{
	double ratio;
	double length;
} Excess;

typedef struct NearestScan
{
	CustomScanState node;

	/* From the plan.  The expressions read the row, and not the scan tuple. */
	PlanState *ordinary;
	TupleTableSlot *row;
	ProjectionInfo *columns;
	int column_count;
	ExprState *key;
	ExprState *target_value;
	ExprState *distance;
	ExprState *fixed_conditions;
	ExprState *other_conditions; /* NULL if there are none */
	bool is_served;
	QueryNumber query;

	ContextHost plan_memory;
	IndexSource index;
	PassSource passes;
	TableSource table;
	TablePhase table_phase;
	int64 table_work;	 /* that searches must yet do before it is loaded */
	int64 ordinary_work; /* that the ordinary scan is expected to take */

	/* The current search. */
	CandidateSource source;
	ContextHost search_memory;
	ContextHost row_memory;
	NearestTarget target;
	Prepared *prepared_target;
	Prepared target_point;
	Excess excess;
	pairingheap queue;
	int64 wasted_work;
	ARRAY(ItemPointerData) given;

	/* For EXPLAIN ANALYZE. */
	int64 searches[FROM_ANYWHERE + 1];
	int64 measured;
} NearestScan;

/* Nearest first, as float8 sorts.  Ties go by TID, whatever the source. */
static int
compare_candidates(const pairingheap_node *a, const pairingheap_node *b,
				   void *argument)
{
	const QueuedRow *first = pairingheap_const_container(QueuedRow, node, a);
	const QueuedRow *second = pairingheap_const_container(QueuedRow, node, b);

	if (!float8_eq(first->distance, second->distance))
		return float8_lt(first->distance, second->distance) ? 1 : -1;
	if (first->knowledge != second->knowledge)
		return first->knowledge < second->knowledge ? 1 : -1;
	return ItemPointerCompare(unconstify(ItemPointerData *, &second->tid),
							  unconstify(ItemPointerData *, &first->tid));
}

static Datum
evaluate(NearestScan *scan, ExprState *expression, bool *is_null)
{
	return ExecEvalExprSwitchContext(expression,
									 scan->node.ss.ps.ps_ExprContext, is_null);
}

/* Forgets what was computed from the last row. */
static ExprContext *
start_row(NearestScan *scan)
{
	ExprContext *context = scan->node.ss.ps.ps_ExprContext;

	if (!context->ecxt_per_tuple_memory->isReset)
		ResetExprContext(context);
	context->ecxt_scantuple = scan->row;
	return context;
}

static void
fetch_row(NearestScan *scan, ItemPointerData tid)
{
	const ScanState *state = &scan->node.ss;

	if (!TTS_EMPTY(scan->row) && ItemPointerEquals(&scan->row->tts_tid, &tid))
		return;
	if (!table_tuple_fetch_row_version(state->ss_currentRelation, &tid,
									   state->ps.state->es_snapshot,
									   scan->row))
		elog(ERROR, "could not fetch a row that the snapshot sees");
}

/* The ordinary scan can serve if it tests only the fixed conditions. */
static bool
read_table_row(NearestScan *scan, TableScanDesc whole, KeyedRow *row)
{
	if (whole == NULL)
		return read_ordinary_row(scan->ordinary, row);
	while (table_scan_getnextslot(whole, ForwardScanDirection, scan->row))
	{
		CHECK_FOR_INTERRUPTS();
		if (ExecQual(scan->fixed_conditions, start_row(scan)))
		{
			bool is_null;
			const Datum key = evaluate(scan, scan->key, &is_null);

			*row = keyed_row(key, is_null, scan->row->tts_tid);
			return true;
		}
	}
	return false;
}

static void
load_table(NearestScan *scan)
{
	const ScanState *state = &scan->node.ss;
	TableScanDesc whole = NULL;
	bool fits = true;
	KeyedRow row;

	table_source_create(&scan->table, state->ps.state->es_query_cxt);
	if (scan->other_conditions != NULL)
		whole = table_beginscan_strat(state->ss_currentRelation,
									  state->ps.state->es_snapshot, 0, NULL,
									  true, false);
	else
		ExecReScan(scan->ordinary);
	while (fits && read_table_row(scan, whole, &row))
		fits = table_source_add(&scan->table, row, scan->index.index == NULL);
	if (whole != NULL)
	{
		ExecClearTuple(scan->row);
		table_endscan(whole);
	}

	scan->table_phase = fits ? TABLE_LOADED : TABLE_ABANDONED;
	if (fits)
		table_source_finish(&scan->table);
	else
		table_source_destroy(&scan->table);
}

/*
 * In the plane PostGIS rounds, and may box an arc too tightly.  On the globe
 * its <-> is on a sphere, and it loses precision between near shapes.
 */
static Excess
excess_over_postgis(const NearestTarget *target)
{
	if (target->metric->in_metres)
		return (Excess){1.01, 1};
	return (Excess){1 + 1e-9, 1e-12 * box_magnitude(target->header.box)};
}

/* Returns false if the target is NULL or empty. */
static bool
prepare_target(NearestScan *scan)
{
	NearestTarget *target = &scan->target;
	MemoryContext caller = MemoryContextSwitchTo(scan->search_memory.context);
	bool is_null;
	Prepared *prepared;

	target->value =
		ExecEvalExpr(scan->target_value, start_row(scan), &is_null);
	target->metric = NULL;
	MemoryContextSwitchTo(caller);
	if (is_null)
		return false;

	prepared = shape_cache_prepare(target->value, scan->query,
								   &scan->search_memory, &scan->target_point);
	scan->prepared_target = prepared;
	scan->excess = (Excess){1, 0};
	if (prepared == NULL)
		return true;
	if (prepared->dimension < 0)
		return false;

	/* To PostGIS, another SRID may be another planet. */
	if (scan->is_served && srid_is_geodetic(prepared->srid) &&
		srid_untagged(prepared->srid) != SRID_WGS84)
		return true;
	target->metric = metric_of(prepared->srid);
	target->header =
		prepared->linear_twin.bytes != NULL
			? datum_get_header(target->value)
			: (ShapeHeader){prepared->srid, box_as_stored(prepared->box)};
	if (scan->is_served)
		scan->excess = excess_over_postgis(target);
	return true;
}

static void
start_passes(NearestScan *scan)
{
	pairingheap_reset(&scan->queue);
	pass_source_start(&scan->passes, &scan->target, scan->given.items,
					  scan->given.count);
	scan->source = FROM_PASSES;
	scan->ordinary_work = Max(scan->ordinary_work, scan->passes.rows_read);
	scan->table_work -= WORK_PER_ORDINARY_SCAN + scan->ordinary_work;
}

/* Returns false if neither the R-tree nor the index can be searched. */
static bool
start_tree(NearestScan *scan)
{
	if (scan->table_phase == TABLE_LOADED)
	{
		scan->source = FROM_TABLE;
		return table_source_start(&scan->table, &scan->target);
	}
	scan->source = FROM_INDEX;
	scan->table_work -= WORK_PER_INDEX_SEARCH;
	return scan->index.index != NULL &&
		   index_source_start(&scan->index, &scan->target,
							  scan->search_memory.context);
}

static void
start_search(NearestScan *scan)
{
	MemoryContextReset(scan->search_memory.context);
	pairingheap_reset(&scan->queue);
	memset(&scan->given, 0, sizeof(scan->given));
	scan->wasted_work = 0;
	if (scan->table_phase == TABLE_WAITING && scan->table_work < 0)
		load_table(scan);

	if (!prepare_target(scan))
	{
		scan->source = FROM_ANYWHERE;
		ExecReScan(scan->ordinary);
	}
	else if (scan->target.metric == NULL || !start_tree(scan))
		start_passes(scan);
	scan->searches[scan->source]++;
}

static void
enqueue(NearestScan *scan, ItemPointerData tid, double distance,
		Knowledge knowledge)
{
	QueuedRow *candidate =
		MemoryContextAlloc(scan->search_memory.context, sizeof(QueuedRow));

	candidate->distance = distance;
	candidate->knowledge = knowledge;
	candidate->tid = tid;
	pairingheap_add(&scan->queue, &candidate->node);
}

/* A lower bound on the distance that is sorted by, from one on ours. */
static inline double
less_excess(const NearestScan *scan, double distance)
{
	return distance / scan->excess.ratio - scan->excess.length;
}

/* NULL sorts after NaN. */
static void
call_distance(NearestScan *scan)
{
	bool is_null;
	const Datum distance = evaluate(scan, scan->distance, &is_null);

	enqueue(scan, scan->row->tts_tid,
			is_null ? get_float8_nan() : DatumGetFloat8(distance),
			is_null ? KNOWN_TO_BE_NULL : KNOWN_EXACTLY);
}

/* PostGIS measures arcs, and we their chords. */
static bool
can_measure(const NearestScan *scan, const Prepared *shape)
{
	const Prepared *target = scan->prepared_target;

	return shape != NULL && shape->dimension >= 0 &&
		   shape->srid == target->srid &&
		   (!scan->is_served || (shape->linear_twin.bytes == NULL &&
								 target->linear_twin.bytes == NULL));
}

static void
measure_row(NearestScan *scan)
{
	const Metric *metric = scan->target.metric;
	bool is_null;
	const Datum key = evaluate(scan, scan->key, &is_null);
	Prepared point;
	Prepared *shape = NULL;
	double distance;

	scan->measured++;
	if (!scan->row_memory.context->isReset)
		MemoryContextReset(scan->row_memory.context);
	if (metric != NULL && !is_null)
		shape =
			shape_cache_prepare(key, scan->query, &scan->row_memory, &point);
	if (!can_measure(scan, shape))
	{
		call_distance(scan);
		return;
	}
	distance = metric->distance(&scan->row_memory.host, scan->prepared_target,
								shape, INFINITY);
	if (scan->is_served)
		enqueue(scan, scan->row->tts_tid,
				less_excess(scan, distance) -
					1e-12 * box_magnitude(shape->box),
				KNOWN_BY_ESTIMATE);
	else
		enqueue(scan, scan->row->tts_tid, distance, KNOWN_EXACTLY);
}

/* Tests the row that has been fetched, and queues it if it passes. */
static void
examine_row(NearestScan *scan)
{
	ExprContext *context = start_row(scan);

	scan->table_work -= WORK_PER_CANDIDATE;
	if (scan->source == FROM_PASSES ||
		((scan->source == FROM_TABLE ||
		  ExecQual(scan->fixed_conditions, context)) &&
		 ExecQual(scan->other_conditions, context)))
	{
		measure_row(scan);
		return;
	}
	InstrCountFiltered1(scan, 1);
	scan->wasted_work += WORK_PER_CANDIDATE;
	if (scan->wasted_work > WORK_PER_ORDINARY_SCAN + scan->ordinary_work)
	{
		start_passes(scan);
		scan->searches[FROM_PASSES]++;
	}
}

/* Takes one candidate from the source, unless all are beyond the limit. */
static bool
advance_source(NearestScan *scan, double limit)
{
	BoundedRow next;

	if (scan->source == FROM_INDEX)
	{
		if (!index_source_next(&scan->index, limit, scan->row))
			return false;
		examine_row(scan);
		return true;
	}
	if (!(scan->source == FROM_TABLE
			  ? table_source_next(&scan->table, limit, &next)
			  : pass_source_next(&scan->passes, limit, &next)))
		return false;
	if (scan->source == FROM_TABLE && scan->table.file != NULL)
		enqueue(scan, next.tid, less_excess(scan, next.bound), KNOWN_BY_BOX);
	else
	{
		fetch_row(scan, next.tid);
		examine_row(scan);
	}
	return true;
}

/*
 * The greatest bound of a row that may precede the first in the queue.  No
 * distance is below 0, so there ties need no looking for, unless processes
 * must agree on them.
 */
static double
queue_limit(NearestScan *scan)
{
	const QueuedRow *first;

	if (pairingheap_is_empty(&scan->queue))
		return INFINITY;
	first = pairingheap_container(QueuedRow, node,
								  pairingheap_first(&scan->queue));
	if (isnan(first->distance))
		return INFINITY;
	if (first->distance <= 0 && !IsInParallelMode())
		return SUSPECT_DISTANCE;
	return (greater(first->distance, 0) + scan->excess.length) *
		   scan->excess.ratio;
}

/* Fetches the next row in order, or returns false. */
static bool
next_in_order(NearestScan *scan, QueuedRow *next)
{
	for (;;)
	{
		QueuedRow *first;

		CHECK_FOR_INTERRUPTS();
		if (advance_source(scan, queue_limit(scan)))
			continue;
		if (pairingheap_is_empty(&scan->queue))
			return false;
		first = pairingheap_container(QueuedRow, node,
									  pairingheap_remove_first(&scan->queue));
		*next = *first;
		pfree(first);

		fetch_row(scan, next->tid);
		if (next->knowledge >= KNOWN_EXACTLY)
			break;
		if (next->knowledge == KNOWN_BY_BOX)
			examine_row(scan);
		else
		{
			start_row(scan);
			call_distance(scan);
		}
	}
	if (scan->source != FROM_PASSES)
		*ARRAY_PUSH(&scan->search_memory.host, scan->given) = next->tid;
	return true;
}

static bool
next_in_any_order(NearestScan *scan, QueuedRow *next)
{
	KeyedRow row;

	if (!read_ordinary_row(scan->ordinary, &row))
		return false;
	fetch_row(scan, row.tid);
	next->knowledge = KNOWN_TO_BE_NULL;
	return true;
}

static TupleTableSlot *
execute_nearest(CustomScanState *node)
{
	NearestScan *scan = (NearestScan *) node;
	QueuedRow next = {.distance = 0};
	ExprContext *context;
	TupleTableSlot *tuple;

	if (scan->source == NO_SEARCH)
		start_search(scan);
	if (!(scan->source == FROM_ANYWHERE ? next_in_any_order(scan, &next)
										: next_in_order(scan, &next)))
		return NULL;

	context = start_row(scan);
	tuple = ExecProject(scan->columns);
	tuple->tts_values[scan->column_count + COLUMN_DISTANCE] =
		Float8GetDatum(next.distance);
	tuple->tts_isnull[scan->column_count + COLUMN_DISTANCE] =
		next.knowledge == KNOWN_TO_BE_NULL;
	context->ecxt_scantuple = tuple;
	return node->ss.ps.ps_ProjInfo != NULL
			   ? ExecProject(node->ss.ps.ps_ProjInfo)
			   : tuple;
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

	/* The node's own projection, which reads the scan tuple, has been built.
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
	scan->queue.ph_compare = compare_candidates;
	scan->ordinary_work = list_nth_int(settings, NEAREST_ORDINARY_ROWS);
	scan->table_work = list_nth_int(settings, NEAREST_TABLE_ROWS);
	if (OidIsValid(index))
		index_source_open(
			&scan->index, &node->ss, index,
			list_nth_int(settings, NEAREST_INDEX_KEYS),
			(StrategyNumber) list_nth_int(settings, NEAREST_INDEX_STRATEGY));

	/* Reading the whole table would take a predicate lock on all of it. */
	if (scan->index.index != NULL && IsolationIsSerializable())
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
