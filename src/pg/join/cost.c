/*
 * cost.c
 *	  What a spatial join costs, and when an index does better.
 *
 * The rival is a nested loop over an index, for which PostGIS assumes that
 * each probe finds a ten-thousandth of the table.  That is far too little when
 * two layers are joined whole.  So the work that both plans must do, fetching
 * and relating the shapes of each candidate pair, is not charged here either.
 * It is far too much for a few rows of a large layer.  So that case is
 * recognized, and the index is used: by the nested loop if the rows are sure
 *to be few, and otherwise by the join, which can still change to a scan.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"

#include "pg/planner/selectivity.h"
#include "pg/join/cost.h"
#include "pg/join/table.h"

/* Pages that a probe of an index reads, beyond those that all probes share. */
#define PAGES_PER_PROBE 2

/* The rows that one probe finds tend to share pages. */
#define COST_PER_PARTNER (seq_page_cost / 4)

/* The join's searches come in spatial order, and prepare each shape once. */
#define OWN_PROBE_DISCOUNT 0.5

static bool
needs_batches(const Path *build)
{
	const Footprint row = footprint_estimate(build->pathtarget->width);

	return !footprint_fits(build->rows * (double) row.rows,
						   build->rows * (double) row.shapes,
						   TABLE_SHARE(get_hash_memory_limit()));
}

Selectivity
estimate_candidates(const JoinProblem *join, SpecialJoinInfo *info)
{
	/* The restriction remembers its selectivity, which is slow to find. */
	return clauselist_selectivity(
		join->root, lcons(join->spatial, list_copy(join->stages[STAGE_HASH])),
		0, JOIN_INNER, info);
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

/*
 * A nested loop pays only for the few pairs that its index scan is assumed to
 * find, however many the join is estimated to give.  So beside one, this join
 * pays for just one pair for each row of the larger side.  Returns the share
 * of the estimate that this is.
 */
static double
share_of_pairs_charged(const JoinProblem *join)
{
	const RelOptInfo *outer = join->outer.rel;
	const RelOptInfo *inner = join->inner.rel;
	const double pairs = join->candidates * outer->rows * inner->rows;

	if (find_index_path(inner, outer) == NULL &&
		find_index_path(outer, inner) == NULL)
		return 1;
	return Min(Max(outer->rows, inner->rows) / Max(pairs, 1), 1);
}

void
cost_spatial_join(const JoinProblem *join, const Path *probe,
				  const Path *build, Path *path)
{
	const double depth = log2(build->rows + 1);
	const double share = share_of_pairs_charged(join);
	const double candidates =
		share * join->candidates * probe->rows * build->rows;
	const Cost per_key =
		list_length(join->stages[STAGE_HASH]) * cpu_operator_cost;
	const Cost per_row = stage_cost(join, STAGE_COSTLY) +
						 clause_cost(join->root, (Node *) join->filter) +
						 cpu_tuple_cost + path->pathtarget->cost.per_tuple;
	Cost per_build_row = cpu_tuple_cost + depth * cpu_operator_cost + per_key;
	Cost per_probe_row =
		(1 + depth / BOXTREE_FANOUT) * cpu_operator_cost + per_key;
	Cost per_candidate = cpu_operator_cost;
	Cost probing;

	if (join->stages[STAGE_HASH] != NIL || join->stages[STAGE_CHEAP] != NIL)
		per_candidate += cpu_tuple_cost + stage_cost(join, STAGE_HASH) +
						 stage_cost(join, STAGE_CHEAP);
	if (needs_batches(build))
	{
		per_build_row *= 3;
		per_probe_row += 2 * cpu_operator_cost;
	}

	if (join->index_probe_cost > 0)
		probing = build->rows * join->index_probe_cost * OWN_PROBE_DISCOUNT;
	else
		probing = probe->total_cost - probe->startup_cost +
				  probe->rows * per_probe_row + candidates * per_candidate;

	path->startup_cost = build->total_cost + build->rows * per_build_row +
						 probe->startup_cost + path->pathtarget->cost.startup;
	path->total_cost =
		path->startup_cost + probing + share * path->rows * per_row;
#if PG_VERSION_NUM >= 180000
	path->disabled_nodes = probe->disabled_nodes + build->disabled_nodes;
#endif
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
