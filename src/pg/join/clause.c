/*
 * clause.c
 *	  Finding the condition that a spatial join can be driven by.
 *
 * This runs for every join of every query once the library is loaded, so
 * built-in functions are passed over without a look at the catalogs.
 */
#include "postgres.h"

#include "access/transam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "pg/gist/boxes.h"
#include "pg/planner/postgis.h"
#include "pg/planner/support.h"
#include "pg/join/clause.h"

typedef bool (*ClauseTest)(PlannerInfo *root, Node *clause, Call call);

static bool
tests_contact(PlannerInfo *root, Node *clause, Call call)
{
	return function_is_ours(call.function) && call_implies_contact(call);
}

static bool
is_our_box_test(Call call)
{
	FmgrInfo info;

	if (!function_is_ours(call.function))
		return false;
	fmgr_info(call.function, &info);
	return info.fn_addr == de9im_boxes_meet;
}

static bool
is_postgis_box_test(Node *clause, Call call)
{
	return is_opclause(clause) &&
		   ((OpExpr *) clause)->opno ==
			   geometry_overlap_operator(exprType(linitial(call.arguments)));
}

static bool
calls_our_function(Node *node, void *context)
{
	Call call;

	if (node == NULL)
		return false;
	if (expression_get_call(node, &call) && function_is_ours(call.function))
		return true;
	return expression_tree_walker(node, calls_our_function, context);
}

/*
 * Matrices are asked for over a join on boxes.  PostGIS's operator is served
 * only in such a query, because loading us must change the plan of no other.
 */
static bool
tests_boxes(PlannerInfo *root, Node *clause, Call call)
{
	const Query *query = root->parse;

	if (is_our_box_test(call))
		return true;
	return is_postgis_box_test(clause, call) &&
		   (calls_our_function((Node *) query->targetList, NULL) ||
			calls_our_function((Node *) query->jointree, NULL) ||
			calls_our_function(query->havingQual, NULL));
}

/* Whether the shape can be computed once for each row of these relations. */
static bool
belongs_to(PlannerInfo *root, Node *shape, Relids relations)
{
	Relids sources = pull_varnos(root, shape);

	return !bms_is_empty(sources) && bms_is_subset(sources, relations) &&
		   !contain_volatile_functions(shape);
}

static bool
find_clause(PlannerInfo *root, List *conditions, Relids outer, Relids inner,
			ClauseTest test, SpatialClause *found)
{
	ListCell *cell;

	foreach(cell, conditions)
	{
		RestrictInfo *condition = lfirst_node(RestrictInfo, cell);
		Node *clause = (Node *) condition->clause;
		Call call;

		if (!expression_get_call(clause, &call) ||
			call.function < FirstNormalObjectId || !test(root, clause, call))
			continue;

		for (int side = 0; side < 2; side++)
		{
			Node *outer_shape = strip_relabels(list_nth(call.arguments, side));
			Node *inner_shape =
				strip_relabels(list_nth(call.arguments, 1 - side));

			if (belongs_to(root, outer_shape, outer) &&
				belongs_to(root, inner_shape, inner))
			{
				*found = (SpatialClause){condition, (Expr *) outer_shape,
										 (Expr *) inner_shape, side == 0};
				return true;
			}
		}
	}
	return false;
}

/* A relation is preferred, since the join then prepares its shapes. */
bool
find_spatial_clause(PlannerInfo *root, List *conditions, Relids outer,
					Relids inner, SpatialClause *found)
{
	return find_clause(root, conditions, outer, inner, tests_contact, found) ||
		   find_clause(root, conditions, outer, inner, tests_boxes, found);
}

bool
spatial_clause_implies(const SpatialClause *spatial, Node *clause)
{
	Call call;
	List *shapes;

	if (!expression_get_call(clause, &call) ||
		call.function < FirstNormalObjectId ||
		!(is_our_box_test(call) || is_postgis_box_test(clause, call)))
		return false;
	shapes = list_make2(strip_relabels(linitial(call.arguments)),
						strip_relabels(lsecond(call.arguments)));
	return list_member(shapes, spatial->outer_shape) &&
		   list_member(shapes, spatial->inner_shape);
}

bool
clause_is_spatial(Node *clause)
{
	Call call;

	return expression_get_call(clause, &call) &&
		   call.function >= FirstNormalObjectId &&
		   (function_is_ours(call.function) ||
			is_postgis_box_test(clause, call));
}
