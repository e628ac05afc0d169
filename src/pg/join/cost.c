/*
 * cost.c
 *	  What a spatial join costs, and when an index does better.
 *
 * The costs are measured ones, in the unit of a sequential scan in memory.
 * The rival is a nested loop over an index.  PostgreSQL charges that little
 * for a descent, and nothing for the size of the shapes, so such loops are
 * priced again here, in the same way as the join.
 *
 * A few rows of a large layer should use the index: in a nested loop if they
 * are sure to be few, and otherwise in the join, which can change to a scan.
 */
#include "postgres.h"

#include <math.h>

#include "access/heaptoast.h"
#include "access/relation.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"

#include "pg/planner/selectivity.h"
#include "pg/join/cost.h"
#include "pg/join/table.h"

/* Pages that a probe of an index reads, beyond those that all probes share. */
#define PAGES_PER_PROBE 2

/* The rows that one probe finds tend to share pages. */
#define COST_PER_PARTNER (seq_page_cost / 4)

/* The join's searches come in spatial order, and prepare each shape once. */
#define OWN_PROBE_DISCOUNT 0.5

/* In operators: a search of a GiST index, and fetching a row that it gives. */
#define DESCENT_OPERATORS 500
#define FETCH_OPERATORS 40
#define COMPARED_BYTE_OPERATORS 0.01

/* Calls take so many times as long to prepare and relate the same shapes. */
#define CALL_OVERHEAD 1.5

/* Likewise: storing and indexing a build row, and one search of the table. */
#define BUILD_OPERATORS 30
#define SEARCH_OPERATORS 6

/* Likewise: preparing a shape, and each of its bytes. */
#define PREPARE_OPERATORS 20
#define INLINE_BYTE_OPERATORS 0.1
#define TOASTED_BYTE_OPERATORS 0.5

/* A point takes one location.  Other pairs grow with the smaller outline. */
#define POINT_PAIR_OPERATORS 6
#define PAIR_OPERATORS_PER_ROOT_BYTE 6

/* In pages.  With less work, starting a worker takes most of what it saves. */
#define LEAST_PARALLEL_WORK 40000

/* A worker must also load the libraries, and fill its caches. */
#define WORKER_START_SETUPS 4

/* The candidates that a row tries, where one partner is enough. */
#define CANDIDATES_FOR_ONE_PARTNER 4

/*
 * An input whose estimate is a guess may have only a few rows.  Up to this
 * many times the other's, it is priced as the smaller, since as the build side
 * it can still search the other's index.
 */
#define MOST_DOUBTED_RATIO 20

static bool
needs_batches(const Path *build, double rows)
{
	const Footprint row = footprint_estimate(build->pathtarget->width);

	return !footprint_fits(rows * (double) row.rows,
						   rows * (double) row.shapes,
						   TABLE_SHARE(get_hash_memory_limit()));
}

/* A table's TOAST data is taken to be its shapes', as it mostly is. */
static double
toasted_bytes_per_row(const RelOptInfo *rel, const RangeTblEntry *entry)
{
	Relation table;
	Relation toast;
	BlockNumber pages = 0;

	if (entry->rtekind != RTE_RELATION || entry->inh || rel->tuples < 1)
		return 0;
	table = relation_open(entry->relid, NoLock);
	if (OidIsValid(table->rd_rel->reltoastrelid))
	{
		toast = relation_open(table->rd_rel->reltoastrelid, AccessShareLock);
		pages = RelationGetNumberOfBlocks(toast);
		relation_close(toast, AccessShareLock);
	}
	relation_close(table, NoLock);
	return (double) pages * BLCKSZ / rel->tuples;
}

static void
estimate_shape_size(PlannerInfo *root, JoinOperand *side)
{
	const Var *column = (Var *) side->shape;
	const RelOptInfo *rel;

	side->inline_size = side->rel->reltarget->width;
	if (!IsA(column, Var) || column->varattno <= 0)
		return;
	rel = find_base_rel(root, column->varno);
	side->inline_size = rel->attr_widths[column->varattno - rel->min_attr];

	/* A width counts either the pointers or, for PostGIS, the whole shapes. */
	if (side->inline_size < POINT_MAX_SIZE / 2.0 ||
		side->inline_size > POINT_MAX_SIZE)
		side->toasted_size =
			toasted_bytes_per_row(rel, root->simple_rte_array[rel->relid]);
	if (side->inline_size > side->toasted_size)
		side->inline_size -= side->toasted_size;

	/* Shapes that are wider than their rows are compressed, and as slow. */
	if (rel->pages > 0 && side->inline_size > TOAST_TUPLE_THRESHOLD &&
		side->inline_size * rel->tuples > (double) rel->pages * BLCKSZ)
	{
		side->toasted_size += side->inline_size;
		side->inline_size = 0;
	}
}

void
estimate_join(JoinProblem *join, SpecialJoinInfo *info)
{
	/* The restriction remembers its selectivity, which is slow to find. */
	join->candidates = clauselist_selectivity(
		join->root, lcons(join->spatial, list_copy(join->stages[STAGE_HASH])),
		0, JOIN_INNER, info);
	join->cheap_selectivity = clauselist_selectivity(
		join->root, join->stages[STAGE_CHEAP], 0, JOIN_INNER, info);
	estimate_shape_size(join->root, &join->outer);
	estimate_shape_size(join->root, &join->inner);
}

static double
shape_bytes(const JoinOperand *side)
{
	return side->inline_size + side->toasted_size;
}

/* Of the pairs that are tried, among so many rows of each side. */
static double
count_candidates(const JoinProblem *join, double outer_rows, double inner_rows)
{
	const double pairs = join->candidates * outer_rows * inner_rows;

	return join->type == JOIN_SEMI || join->type == JOIN_ANTI
			   ? Min(pairs, outer_rows * CANDIDATES_FOR_ONE_PARTNER)
			   : pairs;
}

static double
operators_to_load(const JoinOperand *side)
{
	return shape_bytes(side) <= POINT_MAX_SIZE
			   ? 0
			   : PREPARE_OPERATORS +
					 side->inline_size * INLINE_BYTE_OPERATORS +
					 side->toasted_size * TOASTED_BYTE_OPERATORS;
}

/* Of preparing the candidates' shapes once, and relating them. */
static Cost
cost_of_relating(const JoinProblem *join, double outer_rows, double inner_rows)
{
	const double candidates = join->cheap_selectivity *
							  count_candidates(join, outer_rows, inner_rows);
	const double smaller =
		Min(shape_bytes(&join->outer), shape_bytes(&join->inner));
	const double per_pair = smaller <= POINT_MAX_SIZE
								? POINT_PAIR_OPERATORS
								: PAIR_OPERATORS_PER_ROOT_BYTE * sqrt(smaller);

	return cpu_operator_cost *
		   (Min(outer_rows, candidates) * operators_to_load(&join->outer) +
			Min(inner_rows, candidates) * operators_to_load(&join->inner) +
			candidates * per_pair * (join->has_distance ? 2 : 1));
}

/* Of the conditions after the spatial one, and the output, for each row. */
static Cost
cost_per_result(const JoinProblem *join)
{
	return clause_cost(join->root, (Node *) join->stages[STAGE_COSTLY]) +
		   clause_cost(join->root, (Node *) join->filter) + cpu_tuple_cost +
		   join->rel->reltarget->cost.per_tuple;
}

static Cost
stage_cost(const JoinProblem *join, JoinStage stage)
{
	return clause_cost(join->root, (Node *) join->stages[stage]);
}

static bool
probes_spatial_index(const Path *path)
{
	ListCell *cell;

	if (IsA(path, MemoizePath))
		return probes_spatial_index(((MemoizePath *) path)->subpath);
	if (IsA(path, BitmapHeapPath))
		return probes_spatial_index(((BitmapHeapPath *) path)->bitmapqual);
	if (IsA(path, AppendPath))
	{
		foreach(cell, ((AppendPath *) path)->subpaths)
		{
			if (probes_spatial_index(lfirst(cell)))
				return true;
		}
	}
	else if (IsA(path, IndexPath))
	{
		foreach(cell, ((IndexPath *) path)->indexclauses)
		{
			const RestrictInfo *condition =
				lfirst_node(IndexClause, cell)->rinfo;

			if (bms_overlap(condition->clause_relids, PATH_REQ_OUTER(path)) &&
				clause_is_spatial((Node *) condition->clause))
				return true;
		}
	}
	return false;
}

/* The cheapest of the inner paths of a nested loop over a spatial index. */
static const Path *
find_index_path(const RelOptInfo *indexed, const RelOptInfo *probes)
{
	ListCell *cell;

	if (!enable_nestloop || !(enable_indexscan || enable_bitmapscan))
		return NULL;
	foreach(cell, indexed->pathlist)
	{
		const Path *path = lfirst(cell);

		if (path->param_info != NULL &&
			bms_is_subset(PATH_REQ_OUTER(path), probes->relids) &&
			probes_spatial_index(path))
			return path;
	}
	return NULL;
}

/* Whether statistics bear on each of the relation's filters, if it has any. */
static bool
row_estimate_is_informed(const RelOptInfo *rel)
{
	ListCell *cell;

	if (!IS_SIMPLE_REL(rel) || rel->rtekind != RTE_RELATION)
		return false;
	foreach(cell, rel->baserestrictinfo)
	{
		Expr *clause = lfirst_node(RestrictInfo, cell)->clause;

		if (!is_opclause(clause) ||
			!IsA(strip_implicit_coercions(get_leftop(clause)), Var))
			return row_estimate_is_firm(rel);
	}
	return true;
}

/* The rows for which the build side is charged. */
static double
doubted_build_rows(const JoinProblem *join, const Path *probe,
				   const Path *build)
{
	const bool may_use_index =
		probe->pathtype == T_SeqScan &&
		(join->type == JOIN_INNER || build->parent == join->outer.rel) &&
		find_index_path(probe->parent, build->parent) != NULL;

	return may_use_index && !row_estimate_is_informed(build->parent) &&
				   row_estimate_is_informed(probe->parent) &&
				   build->parallel_workers == 0 &&
				   build->rows <= MOST_DOUBTED_RATIO * probe->rows
			   ? Min(build->rows, probe->rows / 2)
			   : build->rows;
}

void
cost_spatial_join(const JoinProblem *join, const Path *probe,
				  const Path *build, Path *path)
{
	const bool build_is_outer = build->parent == join->outer.rel;
	const double outer_rows = (build_is_outer ? build : probe)->rows;
	const double inner_rows = (build_is_outer ? probe : build)->rows;
	const double build_rows = doubted_build_rows(join, probe, build);
	const double depth = log2(build->rows + 1);
	const Cost per_key =
		list_length(join->stages[STAGE_HASH]) * cpu_operator_cost;
	Cost per_build_row = BUILD_OPERATORS * cpu_operator_cost + per_key;
	Cost per_probe_row =
		(SEARCH_OPERATORS + depth / 4) * cpu_operator_cost + per_key;
	Cost per_candidate = cpu_operator_cost;
	Cost probing;

	if (join->stages[STAGE_HASH] != NIL || join->stages[STAGE_CHEAP] != NIL)
		per_candidate += cpu_tuple_cost + stage_cost(join, STAGE_HASH) +
						 stage_cost(join, STAGE_CHEAP);
	if (needs_batches(build, build_rows))
	{
		per_build_row *= 3;
		per_probe_row *= 3;
	}

	/* A nested loop is not priced again where the index is the better way. */
	if (join->index_probe_cost > 0)
	{
		per_build_row = cpu_tuple_cost;
		probing = build->rows * join->index_probe_cost * OWN_PROBE_DISCOUNT;
	}
	else
		probing =
			probe->total_cost - probe->startup_cost +
			probe->rows * per_probe_row +
			count_candidates(join, outer_rows, inner_rows) * per_candidate +
			cost_of_relating(join, outer_rows, inner_rows) +
			path->rows * cost_per_result(join);

	path->startup_cost = build->total_cost + build_rows * per_build_row +
						 probe->startup_cost + path->pathtarget->cost.startup;

	/* For a share of the build side, the leader waits out that start too. */
	if (path->parallel_aware)
		path->startup_cost += (build->parallel_workers > 0 ? 2 : 1) *
							  WORKER_START_SETUPS * parallel_setup_cost;
	path->total_cost = path->startup_cost + probing;
#if PG_VERSION_NUM >= 180000
	path->disabled_nodes = probe->disabled_nodes + build->disabled_nodes;
#endif
}

/* 0 unless it is a nested loop over a spatial index, for this very join. */
static Cost
cost_of_index_loop(const JoinProblem *join, const Path *path)
{
	const JoinPath *loop = (const JoinPath *) path;
	const Path *driver;
	double bytes;
	double outer_rows = join->outer.rel->rows;
	double inner_rows = join->inner.rel->rows;

	if (!IsA(path, NestPath) || path->param_info != NULL ||
		!probes_spatial_index(loop->innerjoinpath))
		return 0;
	driver = loop->outerjoinpath;
	if (bms_equal(driver->parent->relids, join->outer.rel->relids))
		outer_rows = driver->rows;
	else if (bms_equal(driver->parent->relids, join->inner.rel->relids))
		inner_rows = driver->rows;
	else
		return 0;

	/* A call knows a shape by its bytes, and copies a new one to the cache. */
	bytes = join->outer.inline_size + join->inner.inline_size;
	return driver->total_cost +
		   cpu_operator_cost *
			   (driver->rows * DESCENT_OPERATORS +
				count_candidates(join, outer_rows, inner_rows) *
					(FETCH_OPERATORS + bytes * COMPARED_BYTE_OPERATORS)) +
		   CALL_OVERHEAD * cost_of_relating(join, outer_rows, inner_rows) +
		   path->rows * cost_per_result(join) +
		   (path->parallel_workers > 0) * WORKER_START_SETUPS *
			   parallel_setup_cost;
}

/* Takes the loops out of the list, with their new costs. */
static List *
take_index_loops(const JoinProblem *join, List **paths)
{
	List *loops = NIL;
	ListCell *cell;

	foreach(cell, *paths)
	{
		Path *path = lfirst(cell);
		const Cost cost = cost_of_index_loop(join, path);

		if (cost == 0)
			continue;
		path->total_cost = Max(path->total_cost, cost);
		loops = lappend(loops, path);
		*paths = foreach_delete_current(*paths, cell);
	}
	return loops;
}

/*
 * A loop that is kept for its order would tie with the join once a costly
 * expression above is added to both, and then win by that order.
 */
static bool
is_beaten(const JoinProblem *join, const Path *loop, const Path *ours)
{
	Path sort;

	if (join->root->tuple_fraction > 0)
		return false;
	cost_sort(&sort, join->root, NIL,
#if PG_VERSION_NUM >= 180000
			  0,
#endif
			  ours->total_cost, ours->rows, ours->pathtarget->width, 0,
			  work_mem, -1);
	return sort.total_cost < loop->total_cost;
}

void
recost_index_loops(const JoinProblem *join, const Path *ours)
{
	RelOptInfo *rel = join->rel;
	List *loops = take_index_loops(join, &rel->pathlist);
	List *partial_loops = take_index_loops(join, &rel->partial_pathlist);
	ListCell *cell;

	foreach(cell, loops)
	{
		if (!is_beaten(join, lfirst(cell), ours))
			add_path(rel, lfirst(cell));
	}
	foreach(cell, partial_loops)
	{
		if (!is_beaten(join, lfirst(cell), ours))
			add_partial_path(rel, lfirst(cell));
	}
}

/* As for a scan, each further worker takes three times the work. */
int
workers_for_join(const JoinProblem *join)
{
	double work =
		cost_of_relating(join, join->outer.rel->rows, join->inner.rel->rows) +
		join->rel->rows * cost_per_result(join);
	int workers = 0;

	for (; work > LEAST_PARALLEL_WORK * seq_page_cost &&
		   workers < max_parallel_workers_per_gather;
		 work /= 3)
		workers++;
	return workers;
}

bool
may_be_few_searches(const RelOptInfo *probes, const RelOptInfo *indexed)
{
	return !row_estimate_is_informed(probes) &&
		   find_index_path(indexed, probes) != NULL &&
		   probes->rows * DESCENT_OPERATORS * cpu_operator_cost <
			   indexed->cheapest_total_path->total_cost;
}

Cost
cost_of_better_index(const JoinProblem *join, const RelOptInfo *probes,
					 const RelOptInfo *indexed)
{
	const Path *path = find_index_path(indexed, probes);
	double partners;
	Cost per_probe;

	if (path == NULL)
		return 0;
	partners = indexed->tuples * typical_meeting_selectivity(
									 join->root, (Node *) join->outer.shape,
									 (Node *) join->inner.shape);
	per_probe =
		PAGES_PER_PROBE * random_page_cost + partners * COST_PER_PARTNER;
	return probes->rows * per_probe < indexed->cheapest_total_path->total_cost
			   ? Min(per_probe, path->total_cost)
			   : 0;
}

/*
 * For a filter that it has no statistics on, the planner guesses that few rows
 * pass.  One that an index serves has statistics.
 */
bool
row_estimate_is_firm(const RelOptInfo *rel)
{
	return IS_SIMPLE_REL(rel) && rel->rtekind == RTE_RELATION &&
		   (rel->baserestrictinfo == NIL || rel->rows <= 1 ||
			rel->cheapest_total_path->pathtype != T_SeqScan);
}
