/*
 * index_probe.c
 *	  An index nested loop within the join, chosen from a sample at run time.
 */
#include "postgres.h"

#include "access/genam.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "optimizer/cost.h"
#include "optimizer/paths.h"
#include "optimizer/plancat.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "pg/gist/search_box.h"
#include "pg/gist/stored_srid.h"
#include "pg/join/index_probe.h"
#include "pg/planner/index_condition.h"

/* Costs, in the time that the join takes to scan one probe row. */
#define SCANNED_PAGE_COST 10
#define DESCENT_COST 100
#define FETCH_COST 5

/* The build rows whose searches are tried, before the decision. */
#define SAMPLE_ROWS 32

/* A first sample of fewer rows decides, if the index wins by this factor. */
#define FIRST_SAMPLE_ROWS 4
#define CLEAR_MARGIN 16

/* The rows that are assumed to hold a partner, where one is enough. */
#define FETCHES_FOR_ONE_PARTNER 16

/* The OIDs and the numbers that describe an index in the plan. */
typedef enum IndexPart
{
	INDEX_TABLE,
	INDEX_OID,
	INDEX_COLUMN,
	INDEX_OPERATOR,
	INDEX_KEY_KIND
} IndexPart;

/* One of the probe side's tables. */
typedef struct IndexedScan
{
	ScanState *scan;
	const List *description;
	Relation index; /* NULL until it is first needed */
	IndexScanDesc search;
	ScanKeyData key;
} IndexedScan;

struct IndexProbe
{
	PlanState *probe_side;
	List *scans; /* of IndexedScan */

	const BuildTable *table;
	double distance;
	bool wants_one_partner;
	Box window;			  /* of the build row */
	uint32 row;			  /* that row */
	int next_scan;		  /* the next table to search for it */
	IndexedScan *current; /* the one being searched, or NULL */
};

static const List *
find_description(const List *indexes, Oid table)
{
	ListCell *cell;

	foreach(cell, indexes)
	{
		if (list_nth_oid(lfirst(cell), INDEX_TABLE) == table)
			return lfirst(cell);
	}
	return NIL;
}

/*
 * The pages that a search reads would show where the hidden rows lie.  A
 * partition is hidden by the policies of the table that the query names.
 */
static bool
may_search(const PlannerInfo *root, Index table, Oid operator)
{
	const RelOptInfo *rel = root->simple_rel_array[table];

	if (rel->top_parent_relids != NULL
			? root->qual_security_level == 0
			: root->simple_rte_array[table]->securityQuals == NIL)
		return true;
	return get_func_leakproof(get_opcode(operator));
}

static List *
describe_index(PlannerInfo *root, Index table, Expr *shape, Oid shape_type)
{
	ListCell *cell;

	foreach(cell, root->simple_rel_array[table]->indexlist)
	{
		IndexOptInfo *index = lfirst(cell);

		if (!index->amhasgettuple || index->hypothetical ||
			(index->indpred != NIL && !index->predOK))
			continue;
		for (int column = 0; column < index->nkeycolumns; column++)
		{
			BoxOperators operators;

			if (!match_index_to_operand((Node *) shape, column, index))
				continue;
			operators = index_box_operators(index, column, shape_type);
			if (OidIsValid(operators.meets) &&
				may_search(root, table, operators.meets))
				return list_make5_oid(root->simple_rte_array[table]->relid,
									  index->indexoid, column, operators.meets,
									  operators.keys);
		}
	}
	return NIL;
}

bool
index_probe_is_possible(PlannerInfo *root, const Path *probe_side, Expr *shape,
						Oid shape_type)
{
	return enable_indexscan && probe_side->pathtype == T_SeqScan &&
		   describe_index(root, probe_side->parent->relid, shape,
						  shape_type) != NIL;
}

List *
index_probe_plan(PlannerInfo *root, Plan *probe_side, int shape_column,
				 Oid shape_type)
{
	List *scans = IsA(probe_side, Append)
					  ? ((Append *) probe_side)->appendplans
					  : list_make1(probe_side);
	List *indexes = NIL;
	ListCell *cell;

	if (!enable_indexscan)
		return NIL;
	foreach(cell, scans)
	{
		const Scan *scan = lfirst(cell);
		const TargetEntry *shape =
			list_nth(scan->plan.targetlist, shape_column);
		List *index = IsA(scan, SeqScan)
						  ? describe_index(root, scan->scanrelid, shape->expr,
										   shape_type)
						  : NIL;

		/* The executor tells the scans apart by their tables. */
		if (index == NIL ||
			find_description(indexes, list_nth_oid(index, INDEX_TABLE)) != NIL)
			return NIL;
		indexes = lappend(indexes, index);
	}
	return indexes;
}

IndexProbe *
index_probe_init(PlanState *probe_side, const List *indexes)
{
	const bool is_append = IsA(probe_side, AppendState);
	const AppendState *append = (AppendState *) probe_side;
	const int count = is_append ? append->as_nplans : 1;
	IndexProbe *probe;

	/* In a recheck, each scan must give just the row that is being checked. */
	if (indexes == NIL || probe_side->state->es_epq_active != NULL)
		return NULL;

	probe = palloc0(sizeof(IndexProbe));
	probe->probe_side = probe_side;
	for (int i = 0; i < count; i++)
	{
		IndexedScan *indexed = palloc0(sizeof(IndexedScan));

		indexed->scan =
			&castNode(SeqScanState,
					  is_append ? append->appendplans[i] : probe_side)
				 ->ss;
		indexed->description = find_description(
			indexes, RelationGetRelid(indexed->scan->ss_currentRelation));
		probe->scans = lappend(probe->scans, indexed);
	}
	return probe;
}

static void
open_index(IndexedScan *indexed)
{
	const ScanState *scan = indexed->scan;
	const int column = (int) list_nth_oid(indexed->description, INDEX_COLUMN);
	const Oid meets = list_nth_oid(indexed->description, INDEX_OPERATOR);
	int strategy;
	Oid key_type;
	Oid query_type;

	indexed->index = index_open(list_nth_oid(indexed->description, INDEX_OID),
								AccessShareLock);
	get_op_opfamily_properties(meets, indexed->index->rd_opfamily[column],
							   false, &strategy, &key_type, &query_type);
	ScanKeyEntryInitialize(&indexed->key, 0, (AttrNumber) (column + 1),
						   (StrategyNumber) strategy, query_type, InvalidOid,
						   get_opcode(meets), (Datum) 0);
	indexed->search = index_beginscan(scan->ss_currentRelation, indexed->index,
									  scan->ps.state->es_snapshot,
#if PG_VERSION_NUM >= 180000
									  NULL,
#endif
									  1, 0);
}

static void
aim_at_row(IndexProbe *probe, uint32 row)
{
	const BuildRow *build = &probe->table->rows.items[row];

	probe->window =
		join_window(widen_box(build->window), probe->distance, build->srid);
}

static void
start_search(const IndexProbe *probe, IndexedScan *indexed)
{
	if (indexed->index == NULL)
		open_index(indexed);
	if (indexed->key.sk_argument != (Datum) 0)
		pfree(DatumGetPointer(indexed->key.sk_argument));
	indexed->key.sk_argument = window_get_operand(
		probe->window,
		(KeyKind) list_nth_oid(indexed->description, INDEX_KEY_KIND));
	index_rescan(indexed->search, &indexed->key, 1, NULL, 0);
}

/* The index entries in the row's window, up to a limit. */
static double
count_entries(IndexProbe *probe, uint32 row, double limit)
{
	double count = 0;
	ListCell *cell;

	aim_at_row(probe, row);
	foreach(cell, probe->scans)
	{
		IndexedScan *indexed = lfirst(cell);

		start_search(probe, indexed);
		while (count < limit &&
			   index_getnext_tid(indexed->search, ForwardScanDirection))
		{
			CHECK_FOR_INTERRUPTS();
			count++;
		}
	}
	return count;
}

static double
scan_cost(const IndexProbe *probe)
{
	double cost = 0;
	ListCell *cell;

	foreach(cell, probe->scans)
	{
		const IndexedScan *indexed = lfirst(cell);
		BlockNumber pages;
		double tuples;
		double all_visible;

		estimate_rel_size(indexed->scan->ss_currentRelation, NULL, &pages,
						  &tuples, &all_visible);
		cost += tuples + (double) pages * SCANNED_PAGE_COST;
	}
	return cost;
}

/*
 * Whether the rows seem to find fewer than so many entries each.  They are in
 * spatial order, so an evenly spaced sample covers the layer.
 */
static bool
sample_finds_fewer(IndexProbe *probe, uint32 size, double entries)
{
	const uint32 rows = probe->table->index.tree.count;
	const uint32 samples = Min(rows, size);
	double entries_left = entries * samples;

	for (uint32 i = 0; i < samples && entries_left > 0; i++)
		entries_left -= count_entries(
			probe, (uint32) ((2 * (uint64) i + 1) * rows / samples / 2),
			entries_left);
	return entries_left > 0;
}

/* A sampled row is searched twice, which counts if there are only a few. */
static bool
index_beats_scan(IndexProbe *probe)
{
	const uint32 rows = probe->table->index.tree.count;
	const double budget = scan_cost(probe) / Max(rows, 1) -
						  list_length(probe->scans) * DESCENT_COST;
	const double entries = budget / FETCH_COST;

	return (rows > 0 && probe->wants_one_partner &&
			entries > FETCHES_FOR_ONE_PARTNER) ||
		   (rows > FIRST_SAMPLE_ROWS &&
			sample_finds_fewer(probe, FIRST_SAMPLE_ROWS,
							   entries / CLEAR_MARGIN)) ||
		   sample_finds_fewer(probe, SAMPLE_ROWS, entries);
}

static bool
has_other_srid(IndexedScan *indexed, SridBounds srids)
{
	int32 srid;

	if (indexed->index == NULL)
		open_index(indexed);
	return index_stored_srid(
			   indexed->index,
			   (int) list_nth_oid(indexed->description, INDEX_COLUMN),
			   &srid) &&
		   srid_bounds_have_other(srids, srid);
}

/* ExecProcNode would do this for a node whose parameters have changed. */
static void
apply_changed_parameters(PlanState *node)
{
	if (node->chgParam != NULL)
		ExecReScan(node);
}

bool
index_probe_start(IndexProbe *probe, const BuildTable *table, double distance,
				  SridBounds srids, bool wants_one_partner)
{
	ListCell *cell;

	probe->table = table;
	probe->distance = distance;
	probe->wants_one_partner = wants_one_partner;
	probe->row = 0;
	probe->next_scan = 0;
	probe->current = NULL;
	if (probe->scans == NIL || !index_beats_scan(probe))
		return false;
	foreach(cell, probe->scans)
	{
		if (has_other_srid(lfirst(cell), srids))
			return false;
	}

	apply_changed_parameters(probe->probe_side);
	foreach(cell, probe->scans)
		apply_changed_parameters(&((IndexedScan *) lfirst(cell))->scan->ps);
	return true;
}

/* Does with the index's next row what ExecScan does with a scanned one. */
static TupleTableSlot *
fetch_row(IndexedScan *indexed)
{
	PlanState *node = &indexed->scan->ps;
	TupleTableSlot *row = indexed->scan->ss_ScanTupleSlot;

	while (index_getnext_slot(indexed->search, ForwardScanDirection, row))
	{
		CHECK_FOR_INTERRUPTS();
		ResetExprContext(node->ps_ExprContext);
		node->ps_ExprContext->ecxt_scantuple = row;
		if (ExecQual(node->qual, node->ps_ExprContext))
			return node->ps_ProjInfo != NULL ? ExecProject(node->ps_ProjInfo)
											 : row;
	}
	return NULL;
}

/* NULL if the present build row has no more, or needs no more. */
static TupleTableSlot *
fetch_for_build_row(IndexProbe *probe, uint64 *searches)
{
	if (probe->wants_one_partner &&
		probe->table->rows.items[probe->row].matched)
		return NULL;
	for (;;)
	{
		TupleTableSlot *row =
			probe->current != NULL ? fetch_row(probe->current) : NULL;

		if (row != NULL || probe->next_scan == list_length(probe->scans))
			return row;
		if (probe->next_scan == 0)
		{
			aim_at_row(probe, probe->row);
			(*searches)++;
		}
		probe->current = list_nth(probe->scans, probe->next_scan++);
		start_search(probe, probe->current);
	}
}

TupleTableSlot *
index_probe_next(IndexProbe *probe, uint64 *searches)
{
	for (; probe->row < probe->table->index.tree.count; probe->row++)
	{
		TupleTableSlot *row = fetch_for_build_row(probe, searches);

		if (row != NULL)
			return row;
		CHECK_FOR_INTERRUPTS();
		probe->next_scan = 0;
		probe->current = NULL;
	}
	return NULL;
}

uint32
index_probe_build_row(const IndexProbe *probe)
{
	Assert(probe->row < probe->table->index.tree.count);
	return probe->row;
}

void
index_probe_end(IndexProbe *probe)
{
	ListCell *cell;

	foreach(cell, probe->scans)
	{
		IndexedScan *indexed = lfirst(cell);

		if (indexed->index == NULL)
			continue;
		index_endscan(indexed->search);
		index_close(indexed->index, NoLock);
	}
}
