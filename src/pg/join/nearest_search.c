/*
 * nearest_search.c
 *	  One search of the nearest scan; see nearest.h.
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
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/float.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "pg/type/metres.h"
#include "pg/join/nearest_search.h"

#define WORK_PER_INDEX_SEARCH 200
#define WORK_PER_CANDIDATE 4

/* The ordinary scan takes about this much before it reads a row. */
#define WORK_PER_ORDINARY_SCAN 64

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
	if (!table_tuple_fetch_row_version(
			state->ss_currentRelation, &tid,
			scan->is_recheck ? SnapshotAny : state->ps.state->es_snapshot,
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
		fits = table_source_add(&scan->table, row, scan->index.index != NULL);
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
 * In the plane PostGIS rounds.  On the globe it loses precision between near
 * shapes, and its <-> is on a sphere, whose radius the ellipsoid's curvature
 * exceeds by up to 0.45%.
 */
static Excess
excess_over_postgis(const NearestTarget *target)
{
	if (target->metric->in_metres)
		return (Excess){1.005, 1};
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
	require_measurable(prepared->srid);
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
	pass_source_start(&scan->passes, &scan->target, scan->seen.items,
					  scan->seen.count);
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
	scan->queue = (pairingheap){compare_candidates};
	memset(&scan->seen, 0, sizeof(scan->seen));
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
		if (scan->source != FROM_PASSES)
			*ARRAY_PUSH(&scan->search_memory.host, scan->seen) =
				scan->row->tts_tid;
		if (ExecQual(scan->volatile_conditions, context))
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

		/* The passes that took over give such a row again. */
		if (next->knowledge == KNOWN_BY_BOX && scan->source == FROM_PASSES)
			continue;
		fetch_row(scan, next->tid);
		if (next->knowledge >= KNOWN_EXACTLY)
			return true;
		if (next->knowledge == KNOWN_BY_BOX)
			examine_row(scan);
		else
		{
			start_row(scan);
			call_distance(scan);
		}
	}
}

static bool
next_in_any_order(NearestScan *scan)
{
	KeyedRow row;

	while (read_ordinary_row(scan->ordinary, &row))
	{
		fetch_row(scan, row.tid);
		if (ExecQual(scan->volatile_conditions, start_row(scan)))
			return true;
	}
	return false;
}

bool
nearest_next_row(NearestScan *scan, NullableDatum *distance)
{
	QueuedRow next = {.knowledge = KNOWN_TO_BE_NULL};

	if (scan->source == NO_SEARCH)
		start_search(scan);
	if (!(scan->source == FROM_ANYWHERE ? next_in_any_order(scan)
										: next_in_order(scan, &next)))
		return false;
	start_row(scan);
	*distance = (NullableDatum){Float8GetDatum(next.distance),
								next.knowledge == KNOWN_TO_BE_NULL};
	return true;
}
