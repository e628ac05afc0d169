/*
 * nearest_parallel.c
 *	  Lets parallel workers run a correlated search for the nearest rows.
 *
 * PostgreSQL keeps such a subquery in the leader for two reasons.  It cannot
 * tell that a worker will have the outer row's values, and a LIMIT may give
 * different rows in different workers.  But values from the enclosing query
 * itself come from the process that runs the subquery, and the nearest scan
 * breaks ties in the same way everywhere.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/paths.h"
#include "optimizer/planner.h"
#include "optimizer/restrictinfo.h"
#include "utils/lsyscache.h"

#include "pg/join/nearest.h"

static create_upper_paths_hook_type next_upper_hook;
static set_rel_pathlist_hook_type next_rel_hook;

/*
 * The table, if the path is a nearest scan of it with at most further sort
 * keys and a limit; else NULL.
 */
static const RelOptInfo *
searched_table(const Path *path)
{
	switch (nodeTag(path))
	{
		case T_LimitPath:
			return searched_table(((const LimitPath *) path)->subpath);
		case T_ProjectionPath:
			return searched_table(((const ProjectionPath *) path)->subpath);
		case T_IncrementalSortPath:
			return searched_table(((const SortPath *) path)->subpath);
		case T_CustomPath:
			if (((const CustomPath *) path)->methods == &nearest_path_methods)
				return path->parent;
			return NULL;
		default:
			return NULL;
	}
}

/* Puts a constant for each value that the enclosing query passes down. */
static Node *
hide_outer_values(Node *node, void *context)
{
	const PlannerInfo *enclosing = context;
	ListCell *cell;

	if (node == NULL)
		return NULL;
	if (!IsA(node, Param) || ((Param *) node)->paramkind != PARAM_EXEC)
		return expression_tree_mutator(node, hide_outer_values, context);
	foreach(cell, enclosing->plan_params)
	{
		if (lfirst_node(PlannerParamItem, cell)->paramId ==
			((Param *) node)->paramid)
			return (Node *) makeNullConst(exprType(node), exprTypmod(node),
										  exprCollation(node));
	}
	return node;
}

static bool
search_is_parallel_safe(PlannerInfo *root, const RelOptInfo *table)
{
	List *expressions =
		list_make5(root->processed_tlist, root->parse->limitCount,
				   root->parse->limitOffset,
				   extract_actual_clauses(table->baserestrictinfo, false),
				   extract_actual_clauses(table->baserestrictinfo, true));

	return get_rel_persistence(root->simple_rte_array[table->relid]->relid) !=
			   RELPERSISTENCE_TEMP &&
		   !contain_volatile_functions((Node *) expressions) &&
		   is_parallel_safe(root, hide_outer_values((Node *) expressions,
													root->parent_root));
}

/* This is enough for a scalar subquery. */
static void
mark_search_safe(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
				 RelOptInfo *output, void *extra)
{
	ListCell *cell;

	if (next_upper_hook != NULL)
		next_upper_hook(root, stage, input, output, extra);
	if (stage != UPPERREL_FINAL || root->parent_root == NULL ||
		root->parent_root->plan_params == NIL || !root->glob->parallelModeOK ||
		root->init_plans != NIL)
		return;
	foreach(cell, output->pathlist)
	{
		Path *path = lfirst(cell);
		const RelOptInfo *table = searched_table(path);

		if (table != NULL && search_is_parallel_safe(root, table))
			path->parallel_safe = true;
	}
}

static void
mark_lateral_safe(PlannerInfo *root, RelOptInfo *rel, Index index,
				  RangeTblEntry *entry)
{
	ListCell *cell;

	if (next_rel_hook != NULL)
		next_rel_hook(root, rel, index, entry);
	if (entry->rtekind != RTE_SUBQUERY || rel->reloptkind != RELOPT_BASEREL ||
		rel->lateral_relids == NULL)
		return;
	foreach(cell, rel->pathlist)
	{
		SubqueryScanPath *scan = lfirst(cell);

		if (IsA(scan, SubqueryScanPath) && scan->subpath->parallel_safe &&
			searched_table(scan->subpath) != NULL &&
			is_parallel_safe(root, (Node *) rel->baserestrictinfo) &&
			is_parallel_safe(root, (Node *) rel->reltarget->exprs) &&
			is_parallel_safe(root,
							 (Node *) scan->path.param_info->ppi_clauses) &&
			is_parallel_safe(root, (Node *) rel->lateral_vars))
			scan->path.parallel_safe = rel->consider_parallel = true;
	}
}

void
nearest_parallel_register(void)
{
	next_upper_hook = create_upper_paths_hook;
	create_upper_paths_hook = mark_search_safe;
	next_rel_hook = set_rel_pathlist_hook;
	set_rel_pathlist_hook = mark_lateral_safe;
}
