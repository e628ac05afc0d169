/*
 * support.c
 *	  Planner support for the functions on two shapes.
 *
 * The planner calls it while it simplifies a query.  That loads the library,
 * so the join hook is in place in time for the very first query.
 */
#include "postgres.h"

#include "access/transam.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "utils/lsyscache.h"

#include "pg/functions/catalog.h"
#include "pg/functions/predicates.h"
#include "pg/planner/index_condition.h"
#include "pg/planner/selectivity.h"
#include "pg/planner/support.h"

PG_FUNCTION_INFO_V1(de9im_support);

bool
expression_get_call(Node *expression, Call *call)
{
	if (is_funcclause(expression))
	{
		const FuncExpr *function = (FuncExpr *) expression;

		*call = (Call){function->funcid, function->args};
		return true;
	}
	if (is_opclause(expression))
	{
		OpExpr *operation = (OpExpr *) expression;

		set_opfuncid(operation);
		*call = (Call){operation->opfuncid, operation->args};
		return true;
	}
	return false;
}

bool
function_is_ours(Oid function)
{
	return function >= FirstNormalObjectId &&
		   function_has_code(get_func_support(function), de9im_support);
}

/*
 * A relation is read the same way under any collation.  postgres_fdw cannot
 * know that, and keeps a call local if a literal gave it one.
 *
 * The operator &&# becomes a call of its function.  An index would serve the
 * operator without asking us, and so with no check of the SRID.
 */
static Node *
simplify_call(const FuncExpr *call)
{
	FuncExpr *copy;

	if (!OidIsValid(call->inputcollid) &&
		!function_has_code(call->funcid, de9im_interiors_meet))
		return NULL;
	copy = makeNode(FuncExpr);
	*copy = *call;
	copy->inputcollid = InvalidOid;
	return (Node *) copy;
}

/* Whether the relation can hold of disjoint shapes, as most pairs are. */
static bool
holds_apart(const PatternSet *relation)
{
	for (int a = 0; a <= 2; a++)
	{
		for (int b = 0; b <= 2; b++)
		{
			if (relation_matches(relation, MATRIX_OF(CELL_IE, a) |
											   MATRIX_OF(CELL_BE, a - 1) |
											   MATRIX_OF(CELL_EI, b) |
											   MATRIX_OF(CELL_EB, b - 1) |
											   MATRIX_OF(CELL_EE, 2)))
				return true;
		}
	}
	return false;
}

static bool
estimate_selectivity(SupportRequestSelectivity *request)
{
	ConditionExpr test;
	Selectivity near;

	if (!call_get_condition_expr(request->funcid, request->args, &test))
		return false;
	near = request->is_join
			   ? test_join_selectivity(request->root, &test, request->jointype,
									   request->sjinfo)
			   : test_selectivity(request->root, &test, request->varRelid);
	request->selectivity = holds_apart(&test.relation) ? 1 - near : near;
	return true;
}

static List *
find_index_conditions(SupportRequestIndexCondition *request)
{
	ConditionExpr test;

	if (request->indexarg > 1 ||
		!clause_get_condition_expr(request->node, &test))
		return NIL;
	request->lossy = true;
	return make_index_conditions(request->root, request->index,
								 request->indexcol, &test, request->indexarg);
}

Datum
de9im_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify))
		PG_RETURN_POINTER(
			simplify_call(((SupportRequestSimplify *) request)->fcall));
	if (IsA(request, SupportRequestIndexCondition))
		PG_RETURN_POINTER(
			find_index_conditions((SupportRequestIndexCondition *) request));
	if (IsA(request, SupportRequestSelectivity) &&
		estimate_selectivity((SupportRequestSelectivity *) request))
		PG_RETURN_POINTER(request);
	PG_RETURN_POINTER(NULL);
}
