/*
 * clause.c
 *	  Sorts the conditions of a join by the part they play in a spatial join.
 *
 * This runs for every join of every query once the library is loaded, so
 * built-in functions are passed over without a look at the catalogs.
 */
#include "postgres.h"

#include "access/transam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "pg/gist/boxes.h"
#include "pg/planner/postgis.h"
#include "pg/planner/condition_expr.h"
#include "pg/planner/support.h"
#include "pg/join/clause.h"

/* The kinds of clause that can drive the join, the best first. */
typedef enum DriverKind
{
	DRIVER_RELATION, /* the join prepares its shapes */
	DRIVER_DISTANCE, /* likewise, but it has more candidates */
	DRIVER_BOXES,
	DRIVER_NONE
} DriverKind;

typedef struct Driver
{
	DriverKind kind;
	RestrictInfo *restriction;
	Node *shapes[2];
	Node *distance;
} Driver;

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
query_calls_us(const Query *query)
{
	return calls_our_function((Node *) query->targetList, NULL) ||
		   calls_our_function((Node *) query->jointree, NULL) ||
		   calls_our_function(query->havingQual, NULL);
}

static bool
is_box_test(Node *clause, Call *call)
{
	return expression_get_call(clause, call) &&
		   call->function >= FirstNormalObjectId &&
		   (is_our_box_test(*call) || is_postgis_box_test(clause, *call));
}

bool
clause_is_spatial(Node *clause)
{
	ConditionExpr test;
	Call call;

	return clause_get_condition_expr(clause, &test) ||
		   is_box_test(clause, &call);
}

Cost
clause_cost(PlannerInfo *root, Node *clause)
{
	QualCost cost;

	cost_qual_eval_node(&cost, clause, root);
	return cost.per_tuple;
}

static Driver
read_driver(PlannerInfo *root, RestrictInfo *restriction)
{
	Node *clause = (Node *) restriction->clause;
	ConditionExpr test;
	Call call;

	if (clause_get_condition_expr(clause, &test) && test.filter.meet)
		return (Driver){test.distance ? DRIVER_DISTANCE : DRIVER_RELATION,
						restriction,
						{test.shapes[0], test.shapes[1]},
						test.distance};
	if (is_box_test(clause, &call) &&
		(is_our_box_test(call) || query_calls_us(root->parse)))
		return (Driver){DRIVER_BOXES,
						restriction,
						{linitial(call.arguments), lsecond(call.arguments)}};
	return (Driver){DRIVER_NONE};
}

/* Whether it can be computed once for each row of the side. */
static bool
belongs_to(PlannerInfo *root, Node *expression, const JoinOperand *side)
{
	Relids sources = pull_varnos(root, expression);

	return !bms_is_empty(sources) &&
		   bms_is_subset(sources, side->rel->relids) &&
		   !contain_volatile_functions(expression);
}

/* Whether it can be computed once for a whole scan. */
static bool
is_constant(Node *expression)
{
	return !contain_var_clause(expression) &&
		   !contain_volatile_functions(expression);
}

/* Returns false, and changes nothing, unless each side gives one shape. */
static bool
adopt_driver(JoinProblem *join, const Driver *driver)
{
	PlannerInfo *root = join->root;
	const int outer =
		belongs_to(root, driver->shapes[0], &join->outer) ? 0 : 1;
	Node *distance = driver->distance;
	const bool outer_has_distance = belongs_to(root, distance, &join->outer);
	const bool inner_has_distance = belongs_to(root, distance, &join->inner);

	if (!belongs_to(root, driver->shapes[outer], &join->outer) ||
		!belongs_to(root, driver->shapes[1 - outer], &join->inner) ||
		!(outer_has_distance || inner_has_distance || is_constant(distance)))
		return false;

	join->spatial = driver->restriction;
	join->shape_type = exprType(driver->shapes[0]);
	join->has_distance = distance != NULL;
	join->outer.shape = (Expr *) strip_relabels(driver->shapes[outer]);
	join->inner.shape = (Expr *) strip_relabels(driver->shapes[1 - outer]);
	join->outer.shape_is_first = outer == 0;
	join->inner.shape_is_first = outer == 1;
	join->outer.distance = outer_has_distance ? (Expr *) distance : NULL;
	join->inner.distance = inner_has_distance ? (Expr *) distance : NULL;
	return true;
}

/* Whether it applies to the rows that an outer join gives, not its pairs. */
static bool
is_filter(const JoinProblem *join, const RestrictInfo *restriction)
{
	return IS_OUTER_JOIN(join->type) &&
		   RINFO_IS_PUSHED_DOWN(restriction, join->rel->relids);
}

static bool
choose_driver(JoinProblem *join, List *restrictions)
{
	DriverKind best = DRIVER_NONE;
	ListCell *cell;

	foreach(cell, restrictions)
	{
		const Driver driver = read_driver(join->root, lfirst(cell));

		if (driver.kind < best && !is_filter(join, driver.restriction) &&
			adopt_driver(join, &driver))
			best = driver.kind;
	}
	return best != DRIVER_NONE;
}

/* Whether the clause says only that the boxes of the join's shapes meet. */
static bool
is_implied(const JoinProblem *join, Node *clause)
{
	Call call;
	List *shapes;

	if (join->has_distance || !is_box_test(clause, &call))
		return false;
	shapes = list_make2(strip_relabels(linitial(call.arguments)),
						strip_relabels(lsecond(call.arguments)));
	return list_member(shapes, join->outer.shape) &&
		   list_member(shapes, join->inner.shape);
}

/* Makes an equality between the sides part of their keys, if it can be. */
static bool
adopt_equality(JoinProblem *join, const RestrictInfo *restriction)
{
	const OpExpr *equality = (OpExpr *) restriction->clause;
	JoinOperand *left = &join->outer;
	JoinOperand *right = &join->inner;
	Oid left_hash;
	Oid right_hash;

	if (!restriction->can_join || !OidIsValid(restriction->hashjoinoperator) ||
		!op_strict(equality->opno) ||
		!get_op_hash_functions(equality->opno, &left_hash, &right_hash))
		return false;
	if (!bms_is_subset(restriction->left_relids, left->rel->relids))
	{
		left = &join->inner;
		right = &join->outer;
	}
	if (!bms_is_subset(restriction->left_relids, left->rel->relids) ||
		!bms_is_subset(restriction->right_relids, right->rel->relids))
		return false;

	left->hashed = lappend(left->hashed, linitial(equality->args));
	left->hash_functions = lappend_oid(left->hash_functions, left_hash);
	right->hashed = lappend(right->hashed, lsecond(equality->args));
	right->hash_functions = lappend_oid(right->hash_functions, right_hash);
	join->hash_collations =
		lappend_oid(join->hash_collations, equality->inputcollid);
	return true;
}

/*
 * Row security and security barriers act in the scans below a join, so its
 * conditions see only visible rows and may run in any order.
 */
static JoinStage
choose_stage(JoinProblem *join, RestrictInfo *restriction)
{
	Node *clause = (Node *) restriction->clause;

	if (restriction->pseudoconstant)
		return STAGE_GATE;
	if (is_constant(clause))
		return STAGE_CONSTANT;
	if (is_implied(join, clause))
		return STAGE_SPATIAL;
	if (adopt_equality(join, restriction))
		return STAGE_HASH;
	return clause_cost(join->root, (Node *) restriction) <
				   clause_cost(join->root, (Node *) join->spatial)
			   ? STAGE_CHEAP
			   : STAGE_COSTLY;
}

/* PostgreSQL 16 leaves such a clause in place of one that it has moved. */
static bool
is_constant_true(const Expr *clause)
{
	return IsA(clause, Const) && !((const Const *) clause)->constisnull &&
		   DatumGetBool(((const Const *) clause)->constvalue);
}

bool
classify_join_clauses(JoinProblem *join, List *restrictions)
{
	ListCell *cell;

	if (!choose_driver(join, restrictions))
		return false;

	join->stages[STAGE_SPATIAL] = list_make1(join->spatial->clause);
	foreach(cell, restrictions)
	{
		RestrictInfo *restriction = lfirst_node(RestrictInfo, cell);
		List **clauses = &join->filter;

		if (restriction == join->spatial ||
			is_constant_true(restriction->clause))
			continue;
		if (restriction->pseudoconstant || !is_filter(join, restriction))
			clauses = &join->stages[choose_stage(join, restriction)];
		*clauses = lappend(*clauses, restriction->clause);
	}
	return true;
}
