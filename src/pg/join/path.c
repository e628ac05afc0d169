/*
 * path.c
 *	  Offers the planner spatial joins.
 */
#include "postgres.h"

#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/tlist.h"
#include "partitioning/partbounds.h"
#include "utils/guc.h"

#include "pg/join/cost.h"
#include "pg/join/join.h"

typedef struct JoinInput
{
	Path *path;
	Expr *shape;
} JoinInput;

static bool enable_join = true;
static set_join_pathlist_hook_type previous_hook = NULL;

/* Makes the input give its shape as a column, and returns which. */
static int
expose_shape(PlannerInfo *root, JoinInput *input)
{
	PathTarget *target = input->path->pathtarget;
	ListCell *cell;

	foreach(cell, target->exprs)
	{
		if (equal(lfirst(cell), input->shape))
			return foreach_current_index(cell);
	}
	target = copy_pathtarget(target);
	add_column_to_pathtarget(target, input->shape, 0);
	input->path = (Path *) create_projection_path(
		root, input->path->parent, input->path,
		set_pathtarget_cost_width(root, target));
	return list_length(target->exprs) - 1;
}

/* The path is partial if the streamed input is. */
static Path *
make_join_path(const JoinProblem *join, JoinInput streamed, JoinInput held,
			   bool holds_left)
{
	CustomPath *custom = makeNode(CustomPath);
	Path *path = &custom->path;
	List *streamed_columns = streamed.path->pathtarget->exprs;
	List *columns =
		list_concat_copy(streamed_columns, held.path->pathtarget->exprs);
	List *settings = list_make4_int(join->type, holds_left,
									join->spatial.outer_is_first != holds_left,
									list_length(streamed_columns));
	List *stages = list_make3(
		join->cheap,
		lcons(join->spatial.condition->clause, list_copy(join->implied)),
		join->costly);

	settings = lappend_int(settings, expose_shape(join->root, &streamed));
	settings = lappend_int(settings, expose_shape(join->root, &held));

	path->pathtype = T_CustomScan;
	path->parent = join->rel;
	path->pathtarget = join->rel->reltarget;
	path->parallel_safe = join->rel->consider_parallel &&
						  streamed.path->parallel_safe &&
						  held.path->parallel_safe;
	path->parallel_workers = streamed.path->parallel_workers;
	path->rows = join->rel->rows;
	if (path->parallel_workers > 0)
	{
		/* The processes share nothing but their counts for EXPLAIN. */
		path->parallel_aware = true;
		path->rows = clamp_row_est(path->rows * streamed.path->rows /
								   Max(streamed.path->parent->rows, 1));
	}
	cost_spatial_join(join, streamed.path, held.path, path);

	custom->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	custom->custom_paths = list_make2(streamed.path, held.path);
	custom->custom_private = list_make5(settings, stages, join->filter,
										columns, join->rel->reltarget->exprs);
	custom->methods = &join_path_methods;
	return path;
}

static void
add_paths(const JoinProblem *join, RelOptInfo *outer_rel,
		  RelOptInfo *inner_rel)
{
	JoinInput outer = {outer_rel->cheapest_total_path,
					   join->spatial.outer_shape};
	JoinInput inner = {inner_rel->cheapest_total_path,
					   join->spatial.inner_shape};

	add_path(join->rel, make_join_path(join, outer, inner, false));

	/* An inner join comes to the hook a second time, with sides exchanged. */
	if (join->type != JOIN_INNER)
		add_path(join->rel, make_join_path(join, inner, outer, true));

	/*
	 * Each process holds the whole of one side and streams a part of the
	 * other.  None could tell which held rows have no partner at all, so the
	 * left side is never the held one.
	 */
	if (join->rel->consider_parallel && outer_rel->partial_pathlist != NIL)
	{
		outer.path = linitial(outer_rel->partial_pathlist);
		inner.path =
			get_cheapest_parallel_safe_total_inner(inner_rel->pathlist);
		if (inner.path != NULL)
			add_partial_path(join->rel,
							 make_join_path(join, outer, inner, false));
	}
}

/*
 * Row security and security barriers act in the scans below a join, so its
 * conditions see only visible rows and may run in any order.
 */
static void
sort_conditions(JoinProblem *join, List *conditions)
{
	const Cost spatial_cost =
		clause_cost(join->root, (Node *) join->spatial.condition);
	ListCell *cell;

	foreach(cell, conditions)
	{
		RestrictInfo *condition = lfirst_node(RestrictInfo, cell);

		if (condition == join->spatial.condition)
			continue;
		if (spatial_clause_implies(&join->spatial, (Node *) condition->clause))
			join->implied = lappend(join->implied, condition->clause);
		else if (clause_cost(join->root, (Node *) condition) < spatial_cost)
			join->cheap = lappend(join->cheap, condition->clause);
		else
			join->costly = lappend(join->costly, condition->clause);
	}
}

static bool
join_is_supported(const PlannerInfo *root, const RelOptInfo *rel,
				  const RelOptInfo *outer, const RelOptInfo *inner,
				  JoinType type)
{
	/* The join cannot recheck a row that changed while it waited for a lock.
	 */
	if (root->rowMarks != NIL)
		return false;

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
consider_spatial_join(PlannerInfo *root, RelOptInfo *rel, RelOptInfo *outer,
					  RelOptInfo *inner, JoinType type,
					  JoinPathExtraData *extra)
{
	JoinProblem join = {.root = root, .rel = rel, .type = type};
	List *conditions = NIL;
	ListCell *cell;

	if (previous_hook != NULL)
		previous_hook(root, rel, outer, inner, type, extra);
	if (!enable_join || !join_is_supported(root, rel, outer, inner, type))
		return;

	foreach(cell, extra->restrictlist)
	{
		RestrictInfo *condition = lfirst_node(RestrictInfo, cell);

		if (IS_OUTER_JOIN(type) &&
			RINFO_IS_PUSHED_DOWN(condition, rel->relids))
			join.filter = lappend(join.filter, condition->clause);
		else
			conditions = lappend(conditions, condition);
	}
	if (!find_spatial_clause(root, conditions, outer->relids, inner->relids,
							 &join.spatial))
		return;

	if (is_joined_remotely(rel, outer, inner) ||
		index_is_better(&join, outer, inner) ||
		(type == JOIN_INNER && index_is_better(&join, inner, outer)))
		return;

	sort_conditions(&join, conditions);
	join.meeting = clause_selectivity(root, (Node *) join.spatial.condition, 0,
									  JOIN_INNER, extra->sjinfo);
	add_paths(&join, outer, inner);
}

void
join_register(void)
{
	DefineCustomBoolVariable(
		"de9im.enable_join", "Enables the planner's use of spatial joins.",
		NULL, &enable_join, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
	RegisterCustomScanMethods(&join_plan_methods);
	previous_hook = set_join_pathlist_hook;
	set_join_pathlist_hook = consider_spatial_join;
}
