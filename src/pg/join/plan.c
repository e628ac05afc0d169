/*
 * plan.c
 *	  Turns the path of a spatial join into a plan.
 *
 * A custom scan has one scan tuple, which here is the probe row followed by
 * the build row.  Both the output and the conditions are resolved against it.
 * From PostgreSQL 16 they spell a column differently in an outer join: only in
 * the output is it marked as nullable by this join.  The output must keep its
 * spelling for the nodes above, so the scan tuple and conditions adopt that.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "pg/join/index_probe.h"

static bool
same_column(const Node *a, const Node *b)
{
	if (IsA(a, Var) && IsA(b, Var))
		return ((const Var *) a)->varno == ((const Var *) b)->varno &&
			   ((const Var *) a)->varattno == ((const Var *) b)->varattno;
	if (IsA(a, PlaceHolderVar) && IsA(b, PlaceHolderVar))
		return ((const PlaceHolderVar *) a)->phid ==
			   ((const PlaceHolderVar *) b)->phid;
	return false;
}

static ListCell *
find_column(List *columns, const Node *node)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		if (same_column(lfirst(cell), node))
			return cell;
	}
	return NULL;
}

/* Spells the columns as the expression does. */
static bool
adopt_spelling(Node *node, void *columns)
{
	ListCell *column;

	if (node == NULL)
		return false;
	column = find_column(columns, node);
	if (column == NULL)
		return expression_tree_walker(node, adopt_spelling, columns);
	lfirst(column) = node;
	return false;
}

/* Spells the expression as the columns do. */
static Node *
apply_spelling(Node *node, void *columns)
{
	ListCell *column;

	if (node == NULL)
		return NULL;
	column = find_column(columns, node);
	if (column == NULL)
		return expression_tree_mutator(node, apply_spelling, columns);
	return copyObjectImpl(lfirst(column));
}

/*
 * The index is searched once for each build row.  So it cannot serve a join
 * that asks about each probe row, nor a distance that is the probe row's.
 */
static List *
plan_indexes(PlannerInfo *root, const List *parts, Plan *probe_side)
{
	const List *settings = list_nth(parts, PATH_SETTINGS);
	const List *input = list_nth(list_nth(parts, PATH_INPUTS), PROBE_SIDE);

	if ((list_nth_int(settings, SETTING_TYPE) != JOIN_INNER &&
		 !list_nth_int(settings, SETTING_BUILD_IS_LEFT)) ||
		intVal(list_nth(input, INPUT_DISTANCE)) != NO_COLUMN)
		return NIL;
	return index_probe_plan(root, probe_side,
							intVal(list_nth(input, INPUT_SHAPE)),
							linitial_oid(list_nth(parts, PATH_SHAPE_TYPE)));
}

static Plan *
make_join_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path,
			   List *target_list, List *clauses, List *children)
{
	CustomScan *plan = makeNode(CustomScan);
	List *parts = path->custom_private;
	List *columns = list_copy(list_nth(parts, PATH_COLUMNS));
	ListCell *cell;

	adopt_spelling(list_nth(parts, PATH_OUTPUT), columns);
	foreach(cell, columns)
	{
		const AttrNumber number =
			(AttrNumber) (foreach_current_index(cell) + 1);

		plan->custom_scan_tlist =
			lappend(plan->custom_scan_tlist,
					makeTargetEntry(copyObjectImpl(lfirst(cell)), number, NULL,
									false));
	}

	plan->scan.plan.targetlist = target_list;
	plan->scan.plan.qual =
		(List *) apply_spelling(list_nth(parts, PATH_FILTER), columns);
	plan->flags = path->flags;
	plan->custom_plans = children;
	plan->custom_exprs =
		(List *) apply_spelling(list_nth(parts, PATH_STAGES), columns);
	plan->custom_private = list_make3(
		list_nth(parts, PATH_SETTINGS), list_nth(parts, PATH_INPUTS),
		plan_indexes(root, parts, linitial(children)));
	plan->methods = &join_plan_methods;
	return &plan->scan.plan;
}

const CustomPathMethods join_path_methods = {
	.CustomName = JOIN_NODE_NAME,
	.PlanCustomPath = make_join_plan,
};
