/*
 * lookup_plan.c
 *	  Puts a lookup node above the spatial scans of correlated subqueries.
 *
 * A subquery is planned with no knowledge of how often it will run.  So the
 * node takes the place and the cost of the ordinary scan, and decides itself.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"

#include "pg/planner/postgis.h"
#include "pg/planner/condition_expr.h"
#include "pg/join/join.h"
#include "pg/join/lookup.h"

static set_rel_pathlist_hook_type next_hook;

bool
is_correlated(Node *node, void *context)
{
	const PlannerInfo *root = context;
	ListCell *cell;

	if (node == NULL)
		return false;
	if (!IsA(node, Param) || ((Param *) node)->paramkind != PARAM_EXEC)
		return expression_tree_walker(node, is_correlated, context);

	while ((root = root->parent_root) != NULL)
	{
		foreach(cell, root->plan_params)
		{
			if (lfirst_node(PlannerParamItem, cell)->paramId ==
				((Param *) node)->paramid)
				return true;
		}
	}
	return false;
}

/* Which shape is a column that an outer row searches; -1 if neither. */
static int
find_key(PlannerInfo *root, Node *clause)
{
	ConditionExpr test;

	if (!clause_get_condition_expr(clause, &test) || !test.filter.meet ||
		contain_var_clause(test.distance))
		return -1;
	for (int key = 0; key < 2; key++)
	{
		if (IsA(strip_relabels(test.shapes[key]), Var) &&
			!contain_var_clause(test.shapes[1 - key]) &&
			is_correlated(test.shapes[1 - key], root))
			return key;
	}
	return -1;
}

/*
 * The node reads every row's box, so no policy may hide any.  Rows that are
 * locked or changed need rechecks that it does not make.
 */
static bool
table_is_suitable(PlannerInfo *root, const RelOptInfo *rel,
				  const RangeTblEntry *entry)
{
	List *conditions;

	if (rel->reloptkind != RELOPT_BASEREL || entry->rtekind != RTE_RELATION ||
		(entry->relkind != RELKIND_RELATION &&
		 entry->relkind != RELKIND_MATVIEW) ||
		entry->inh || entry->tablesample != NULL ||
		root->qual_security_level > 0 || root->rowMarks != NIL ||
		root->parse->commandType != CMD_SELECT ||
		rel->tuples * LOOKUP_BYTES_PER_ROW > (double) get_hash_memory_limit())
		return false;

	conditions = extract_actual_clauses(rel->baserestrictinfo, false);
	return !contain_volatile_functions((Node *) conditions) &&
		   !contain_subplans((Node *) conditions);
}

/* An index that is searched by anything else may find far fewer rows. */
static bool
searches_only_by(const Path *path, const RestrictInfo *spatial)
{
	const List *clauses;

	if (IsA(path, BitmapHeapPath))
		path = ((const BitmapHeapPath *) path)->bitmapqual;
	if (!IsA(path, IndexPath))
		return path->pathtype == T_SeqScan;
	clauses = ((const IndexPath *) path)->indexclauses;
	return ((const IndexPath *) path)->indexinfo->indpred == NIL &&
		   list_length(clauses) == 1 &&
		   linitial_node(IndexClause, clauses)->rinfo == spatial;
}

static Plan *
create_lookup_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path,
				   List *target_list, List *clauses, List *children)
{
	CustomScan *plan = makeNode(CustomScan);
	const Path *ordinary = linitial(path->custom_paths);
	Node *spatial = linitial(path->custom_private);
	int place = 0;

	plan->scan.scanrelid = rel->relid;
	plan->scan.plan.targetlist = target_list;
	plan->methods = &lookup_plan_methods;
	plan->custom_plans = children;
	plan->custom_exprs = extract_actual_clauses(clauses, false);

	while (list_nth(plan->custom_exprs, place) != spatial)
		place++;
	plan->custom_private =
		list_make4_int(place, intVal(lsecond(path->custom_private)),
					   (int) rel->tuples, ordinary->pathtype != T_SeqScan);
	return &plan->scan.plan;
}

static const CustomPathMethods lookup_path_methods = {
	.CustomName = LOOKUP_NODE_NAME, .PlanCustomPath = create_lookup_plan};

bool
path_is_lookup(const Path *path)
{
	return IsA(path, CustomPath) &&
		   ((const CustomPath *) path)->methods == &lookup_path_methods;
}

static Path *
create_lookup_path(Path *ordinary, const RestrictInfo *spatial, int key)
{
	CustomPath *path = palloc0(sizeof(CustomPath));

	path->path = *ordinary;
	path->path.type = T_CustomPath;
	path->path.pathtype = T_CustomScan;
	path->custom_paths = list_make1(ordinary);
	path->custom_private = list_make2(spatial->clause, makeInteger(key));
	path->methods = &lookup_path_methods;
	return &path->path;
}

static void
add_lookup_paths(PlannerInfo *root, RelOptInfo *rel, Index index,
				 RangeTblEntry *entry)
{
	ListCell *condition;
	ListCell *cell;

	if (next_hook != NULL)
		next_hook(root, rel, index, entry);
	if (!de9im_enable_join || root->parent_root == NULL)
		return;

	foreach(condition, rel->baserestrictinfo)
	{
		const RestrictInfo *spatial = lfirst_node(RestrictInfo, condition);
		const int key = find_key(root, (Node *) spatial->clause);

		if (key < 0)
			continue;
		if (!table_is_suitable(root, rel, entry))
			return;
		foreach(cell, rel->pathlist)
		{
			Path *path = lfirst(cell);

			if (path->param_info == NULL && path->pathkeys == NIL &&
				searches_only_by(path, spatial))
				lfirst(cell) = create_lookup_path(path, spatial, key);
		}
	}
}

void
lookup_register(void)
{
	RegisterCustomScanMethods(&lookup_plan_methods);
	next_hook = set_rel_pathlist_hook;
	set_rel_pathlist_hook = add_lookup_paths;
}
