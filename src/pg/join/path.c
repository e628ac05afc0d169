/*
 * path.c
 *	  Offers the planner spatial joins.
 */
#include "postgres.h"

#include "optimizer/cost.h"
#include "optimizer/geqo.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/tlist.h"
#include "partitioning/partbounds.h"
#include "utils/guc.h"

#include "pg/join/cost.h"
#include "pg/join/index_probe.h"
#include "pg/join/or_join.h"
#include "pg/join/row_identity.h"

/* A parallel scan hands out whole pages. */
#define LEAST_PAGES_PER_WORKER 8

bool de9im_enable_join = true;

static set_join_pathlist_hook_type previous_pathlist_hook = NULL;

/* Makes the path give the expression as a column, and returns which. */
static int
expose_column(PlannerInfo *root, Path **path, Expr *expression)
{
	PathTarget *target = (*path)->pathtarget;
	ListCell *cell;

	if (expression == NULL)
		return NO_COLUMN;
	foreach(cell, target->exprs)
	{
		if (equal(lfirst(cell), expression))
			return foreach_current_index(cell);
	}
	target = copy_pathtarget(target);
	add_column_to_pathtarget(target, expression, 0);
	*path = (Path *) create_projection_path(
		root, (*path)->parent, *path, set_pathtarget_cost_width(root, target));
	return list_length(target->exprs) - 1;
}

/* Makes the side's path give its key, and returns its JoinInputParts. */
static List *
expose_key(const JoinProblem *join, const JoinOperand *side, Path **path)
{
	const int shape = expose_column(join->root, path, side->shape);
	const int distance = expose_column(join->root, path, side->distance);
	List *hashed = NIL;
	ListCell *cell;

	foreach(cell, side->hashed)
		hashed =
			lappend_int(hashed, expose_column(join->root, path, lfirst(cell)));
	return list_make5(makeInteger(shape), makeInteger(distance), hashed,
					  side->hash_functions, join->hash_collations);
}

/* The join's path is partial if that of either side is. */
static void
size_path(const JoinProblem *join, const Path *probe, const Path *build,
		  Path *path)
{
	const Path *partial = probe->parallel_workers > 0 ? probe : build;

	path->parallel_safe = join->rel->consider_parallel &&
						  probe->parallel_safe && build->parallel_safe;
	path->parallel_workers = partial->parallel_workers;
	path->parallel_aware = path->parallel_workers > 0;
	path->rows = join->rel->rows;
	if (path->parallel_aware)
		path->rows = clamp_row_est(path->rows * partial->rows /
								   Max(partial->parent->rows, 1));
	cost_spatial_join(join, probe, build, path);
}

static Path *
make_join_path(const JoinProblem *join, Path *outer, Path *inner,
			   bool build_is_left)
{
	const JoinOperand *probe_side =
		build_is_left ? &join->inner : &join->outer;
	const JoinOperand *build_side =
		build_is_left ? &join->outer : &join->inner;
	Path *probe = build_is_left ? inner : outer;
	Path *build = build_is_left ? outer : inner;
	CustomPath *custom = makeNode(CustomPath);
	Path *path = &custom->path;
	List *columns =
		list_concat_copy(probe->pathtarget->exprs, build->pathtarget->exprs);
	List *settings = list_make5_int(
		join->type, build_is_left, probe_side->shape_is_first,
		list_length(probe->pathtarget->exprs), probe->parallel_workers > 0);
	List *inputs = list_make2(expose_key(join, probe_side, &probe),
							  expose_key(join, build_side, &build));
	List *stages = NIL;

	for (JoinStage stage = 0; stage < STAGE_COUNT; stage++)
		stages = lappend(stages, join->stages[stage]);

	path->pathtype = T_CustomScan;
	path->parent = join->rel;
	path->pathtarget =
		row_identity_hide_target(join->root, join->rel->reltarget);
	size_path(join, probe, build, path);

	custom->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	custom->custom_paths = list_make2(probe, build);
	custom->custom_private = list_concat(
		list_make3(settings, inputs, list_make1_oid(join->shape_type)),
		list_make4(stages, join->filter,
				   row_identity_hide(join->root, columns),
				   path->pathtarget->exprs));
	custom->methods = &join_path_methods;
	return row_identity_reveal(join->root, path);
}

/*
 * PostgreSQL scans a small table in one process, however much work each of its
 * rows leads to.  Returns NULL if the relation cannot be shared out.
 */
static Path *
find_partial_path(const JoinProblem *join, RelOptInfo *rel)
{
	const Path *serial = rel->cheapest_total_path;
	int workers;

	if (rel->partial_pathlist != NIL)
		return linitial(rel->partial_pathlist);
	if (!rel->consider_parallel || !IS_SIMPLE_REL(rel) ||
		serial->pathtype != T_SeqScan || !IsA(serial, Path) ||
		rel->rel_parallel_workers == 0)
		return NULL;
	workers = (int) Min((BlockNumber) workers_for_join(join),
						rel->pages / LEAST_PAGES_PER_WORKER);
	return workers > 0 ? create_seqscan_path(join->root, rel, NULL, workers)
					   : NULL;
}

/*
 * The processes share out the rows of one side, and each reads all of the
 * other.  If that is the build side, each prepares only its own shapes.  The
 * right side can be shared out only as the probe side, where the processes can
 * pool what they learn of the left.
 */
static void
add_partial_paths(const JoinProblem *join)
{
	RelOptInfo *rel = join->rel;
	Path *outer =
		get_cheapest_parallel_safe_total_inner(join->outer.rel->pathlist);
	Path *inner =
		get_cheapest_parallel_safe_total_inner(join->inner.rel->pathlist);
	Path *part;

	if (!rel->consider_parallel ||
		may_be_few_searches(join->outer.rel, join->inner.rel) ||
		(join->type == JOIN_INNER &&
		 may_be_few_searches(join->inner.rel, join->outer.rel)))
		return;
	if (inner != NULL &&
		(part = find_partial_path(join, join->outer.rel)) != NULL)
	{
		add_partial_path(rel, make_join_path(join, part, inner, false));
		add_partial_path(rel, make_join_path(join, part, inner, true));
	}
	if (outer != NULL &&
		(part = find_partial_path(join, join->inner.rel)) != NULL)
	{
		add_partial_path(rel, make_join_path(join, outer, part, true));
		if (join->type == JOIN_INNER)
			add_partial_path(rel, make_join_path(join, outer, part, false));
	}
}

/*
 * An inner join comes to the hook a second time, with its sides exchanged. All
 * paths are offered again, since a nested loop may have ousted them meanwhile.
 */
static void
add_paths(const JoinProblem *join)
{
	Path *outer = join->outer.rel->cheapest_total_path;
	Path *inner = join->inner.rel->cheapest_total_path;
	Path *builds_inner = make_join_path(join, outer, inner, false);
	Path *builds_outer = make_join_path(join, outer, inner, true);

	recost_index_loops(join,
					   builds_inner->total_cost < builds_outer->total_cost
						   ? builds_inner
						   : builds_outer);
	add_path(join->rel, builds_inner);
	add_path(join->rel, builds_outer);
	add_partial_paths(join);
}

/* For an outer side that seems small enough to search the inner's index. */
static void
add_index_probe_path(const JoinProblem *join)
{
	Path *outer = join->outer.rel->cheapest_total_path;
	Path *inner = join->inner.rel->cheapest_total_path;

	if (!row_estimate_is_firm(join->outer.rel) &&
		join->inner.distance == NULL &&
		index_probe_is_possible(join->root, inner, join->inner.shape,
								join->shape_type))
		add_path(join->rel, make_join_path(join, outer, inner, true));
}

static bool
join_is_supported(const RelOptInfo *rel, const RelOptInfo *outer,
				  const RelOptInfo *inner, JoinType type)
{
	/* Neither input may depend on the other, nor on a third relation. */
	if (!bms_is_empty(rel->lateral_relids) ||
		outer->cheapest_total_path->param_info != NULL ||
		inner->cheapest_total_path->param_info != NULL)
		return false;

	return type == JOIN_INNER || type == JOIN_LEFT || type == JOIN_SEMI ||
		   type == JOIN_ANTI;
}

static bool
has_foreign_partition(const RelOptInfo *rel)
{
	for (int i = 0; rel->part_rels != NULL && i < rel->nparts; i++)
	{
		if (rel->part_rels[i] != NULL && rel->part_rels[i]->fdwroutine != NULL)
			return true;
	}
	return false;
}

/*
 * A server that has both inputs can run this same join on them, and spares the
 * transfer.  The estimates of postgres_fdw are too coarse to show that.
 */
static bool
is_joined_remotely(const RelOptInfo *rel, const RelOptInfo *outer,
				   const RelOptInfo *inner)
{
	const PartitionScheme scheme = rel->part_scheme;
	ListCell *cell;

	foreach(cell, rel->pathlist)
	{
		if (IsA(lfirst(cell), ForeignPath))
			return true;
	}

	/* Each pair of partitions will come to the hook by itself. */
	return scheme != NULL && has_foreign_partition(outer) &&
		   outer->boundinfo != NULL && inner->boundinfo != NULL &&
		   partition_bounds_equal(scheme->partnatts, scheme->parttyplen,
								  scheme->parttypbyval, outer->boundinfo,
								  inner->boundinfo);
}

static void
add_spatial_join_paths(PlannerInfo *root, RelOptInfo *rel, RelOptInfo *outer,
					   RelOptInfo *inner, JoinType type,
					   JoinPathExtraData *extra)
{
	JoinProblem join = {.root = root,
						.rel = rel,
						.type = type,
						.outer.rel = outer,
						.inner.rel = inner};

	if (!join_is_supported(rel, outer, inner, type) ||
		!classify_join_clauses(&join, extra->restrictlist) ||
		!row_identity_is_supported(root) ||
		is_joined_remotely(rel, outer, inner))
		return;

	estimate_join(&join, extra->sjinfo);
	join.index_probe_cost = cost_of_better_index(&join, outer, inner);
	if (join.index_probe_cost > 0)
	{
		/* A unique key finds the one partner sooner than a search can. */
		if (!extra->inner_unique)
			add_index_probe_path(&join);
	}
	else if (type != JOIN_INNER ||
			 cost_of_better_index(&join, inner, outer) == 0)
		add_paths(&join);
}

static void
consider_spatial_join(PlannerInfo *root, RelOptInfo *rel, RelOptInfo *outer,
					  RelOptInfo *inner, JoinType type,
					  JoinPathExtraData *extra)
{
	if (previous_pathlist_hook != NULL)
		previous_pathlist_hook(root, rel, outer, inner, type, extra);
	if (!de9im_enable_join)
		return;
	add_spatial_join_paths(root, rel, outer, inner, type, extra);
	add_or_join_path(root, rel, outer, inner, type, extra,
					 add_spatial_join_paths);
}

#if PG_VERSION_NUM < 170000
static join_search_hook_type previous_search_hook = NULL;

static bool
only_we_add_join_paths(const PlannerInfo *root)
{
	for (int i = 1; i < root->simple_rel_array_size; i++)
	{
		if (root->simple_rel_array[i] != NULL &&
			root->simple_rel_array[i]->fdwroutine != NULL)
			return false;
	}
	return set_join_pathlist_hook == consider_spatial_join &&
		   previous_pathlist_hook == NULL && previous_search_hook == NULL;
}

/*
 * Before PostgreSQL 17, no extension is asked about a join that has a
 * pseudoconstant condition, since the plan would lose the condition.  Ours
 * evaluates it by itself.  So, unless another extension would be misled too,
 * the search runs with the flag cleared; nothing else in it reads that.
 */
static RelOptInfo *
search_joins(PlannerInfo *root, int levels, List *rels)
{
	const bool has_pseudoconstants = root->hasPseudoConstantQuals;
	RelOptInfo *rel;

	if (has_pseudoconstants && only_we_add_join_paths(root))
		root->hasPseudoConstantQuals = false;

	if (previous_search_hook != NULL)
		rel = previous_search_hook(root, levels, rels);
	else if (enable_geqo && levels >= geqo_threshold)
		rel = geqo(root, levels, rels);
	else
		rel = standard_join_search(root, levels, rels);
	root->hasPseudoConstantQuals = has_pseudoconstants;
	return rel;
}
#endif

void
join_register(void)
{
	DefineCustomBoolVariable("de9im.enable_join",
							 "Enables the planner's use of spatial joins.",
							 NULL, &de9im_enable_join, true, PGC_USERSET,
							 GUC_EXPLAIN, NULL, NULL, NULL);
	RegisterCustomScanMethods(&join_plan_methods);
	previous_pathlist_hook = set_join_pathlist_hook;
	set_join_pathlist_hook = consider_spatial_join;
#if PG_VERSION_NUM < 170000
	previous_search_hook = join_search_hook;
	join_search_hook = search_joins;
#endif
}
