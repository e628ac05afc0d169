/*
 * support.c
 *	  Planner support for the functions on two shapes.
 *
 * The planner calls it while it simplifies a query.  That loads the library,
 * so the join hook is in place in time for the very first query.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "access/transam.h"
#include "catalog/pg_type.h"
#include "fmgr.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "nodes/pathnodes.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "pg/planner/postgis.h"
#include "pg/planner/selectivity.h"
#include "pg/planner/support.h"
#include "pg/functions/predicates.h"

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
	FmgrInfo support;
	Oid support_oid;

	if (function < FirstNormalObjectId)
		return false;
	support_oid = get_func_support(function);
	if (!OidIsValid(support_oid))
		return false;
	fmgr_info(support_oid, &support);
	return support.fn_addr == de9im_support;
}

bool
call_implies_contact(Call call)
{
	PatternSet relation;

	return call_get_relation(call.function, call.arguments, &relation) &&
		   relation_implies_contact(&relation);
}

/*
 * A relation is read the same way under any collation.  postgres_fdw cannot
 * know that, and keeps a call local if a literal gave it one.
 */
static Node *
drop_collation(const FuncExpr *call)
{
	FuncExpr *copy;

	if (!OidIsValid(call->inputcollid))
		return NULL;
	copy = makeNode(FuncExpr);
	*copy = *call;
	copy->inputcollid = InvalidOid;
	return (Node *) copy;
}

/* Most pairs of shapes are far apart, so this settles whether most pass. */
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
	PatternSet relation;
	List *shapes;
	Selectivity meeting;

	if (!call_get_relation(request->funcid, request->args, &relation))
		return false;

	shapes = list_make2(linitial(request->args), lsecond(request->args));
	if (request->is_join)
		meeting = meeting_join_selectivity(request->root, shapes,
										   request->jointype, request->sjinfo);
	else
		meeting =
			meeting_selectivity(request->root, shapes, request->varRelid);
	request->selectivity = holds_apart(&relation) ? 1 - meeting : meeting;
	return true;
}

/*
 * The operator by which an index finds the boxes that meet.  Strategy 3 alone
 * is no proof: in other classes of PostGIS it is =, or overlap in more
 * dimensions.
 */
static Oid
find_overlap_operator(const SupportRequestIndexCondition *request, Oid shape)
{
	const Oid family = request->opfamily;
	const Oid indexed = request->index->opcintype[request->indexcol];
	Oid overlap;

	overlap =
		get_opfamily_member(family, shape, shape, RTOverlapStrategyNumber);
	if (OidIsValid(overlap) && function_is_ours(get_opcode(overlap)))
		return overlap;

	overlap = geometry_overlap_operator(indexed);
	if (OidIsValid(overlap) && op_in_opfamily(overlap, family))
		return overlap;
	return InvalidOid;
}

static List *
make_index_conditions(SupportRequestIndexCondition *request)
{
	Call call;
	Node *key;
	Node *other;
	Oid overlap;
	Oid type;

	if (request->indexarg > 1 || !expression_get_call(request->node, &call) ||
		!call_implies_contact(call))
		return NIL;

	key = list_nth(call.arguments, request->indexarg);
	other = list_nth(call.arguments, 1 - request->indexarg);
	if (!is_pseudo_constant_for_index(request->root, other, request->index))
		return NIL;

	overlap = find_overlap_operator(request, exprType(key));
	if (!OidIsValid(overlap))
		return NIL;
	op_input_types(overlap, &type, &type);

	request->lossy = true;
	return list_make1(make_opclause(
		overlap, BOOLOID, false, (Expr *) relabel_as(key, type),
		(Expr *) relabel_as(other, type), InvalidOid, InvalidOid));
}

Datum
de9im_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify))
		PG_RETURN_POINTER(
			drop_collation(((SupportRequestSimplify *) request)->fcall));
	if (IsA(request, SupportRequestIndexCondition))
		PG_RETURN_POINTER(
			make_index_conditions((SupportRequestIndexCondition *) request));
	if (IsA(request, SupportRequestSelectivity) &&
		estimate_selectivity((SupportRequestSelectivity *) request))
		PG_RETURN_POINTER(request);
	PG_RETURN_POINTER(NULL);
}
