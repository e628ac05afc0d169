/*
 * distance_bound.c
 *	  Comparisons that bound a distance, and how far a search for them looks.
 */
#include "postgres.h"

#include <math.h>

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/type/arguments.h"
#include "pg/functions/catalog.h"
#include "pg/functions/served.h"
#include "pg/planner/distance_bound.h"

typedef struct Comparison
{
	Oid function;
	int lesser; /* the operand that it holds to be less */
	bool is_strict;
} Comparison;

static const Comparison comparisons[] = {
	{F_FLOAT8LT, 0, true},	{F_FLOAT8LE, 0, false}, {F_FLOAT8GT, 1, true},
	{F_FLOAT8GE, 1, false}, {F_FLOAT84LT, 0, true}, {F_FLOAT84LE, 0, false},
	{F_FLOAT48GT, 1, true}, {F_FLOAT48GE, 1, false}};

static const char *const limit_kind_names[LIMIT_KIND_COUNT] = {
	[LIMIT_BELOW] = "below",
	[LIMIT_AT_MOST] = "at most",
	[LIMIT_GEOMETRY] = "geometry",
	[LIMIT_GEOGRAPHY] = "geography"};

Node *
make_length(double length)
{
	return (Node *) makeConst(FLOAT8OID, -1, InvalidOid, sizeof(float8),
							  Float8GetDatum(length), false, FLOAT8PASSBYVAL);
}

static Node *
widen_real(Node *number)
{
	if (getBaseType(exprType(number)) != FLOAT4OID)
		return number;
	return (Node *) makeFuncExpr(F_FLOAT8_FLOAT4, FLOAT8OID,
								 list_make1(number), InvalidOid, InvalidOid,
								 COERCE_IMPLICIT_CAST);
}

bool
clause_get_upper_bound(Node *clause, UpperBound *bound)
{
	OpExpr *operation = (OpExpr *) clause;

	if (!is_opclause(clause))
		return false;
	set_opfuncid(operation);
	for (size_t i = 0; i < lengthof(comparisons); i++)
	{
		const Comparison comparison = comparisons[i];
		FuncExpr *call;

		if (operation->opfuncid != comparison.function)
			continue;
		call = list_nth(operation->args, comparison.lesser);
		if (!is_funcclause(call) || call->funcid < FirstNormalObjectId)
			return false;
		*bound = (UpperBound){
			call, widen_real(list_nth(operation->args, 1 - comparison.lesser)),
			comparison.is_strict};
		return true;
	}
	return false;
}

/*
 * Returns false if no distance is within the limit.  To PostgreSQL, NaN is
 * greater than any number.
 */
static bool
find_search_distance(double limit, LimitKind kind, double *distance)
{
	if (kind == LIMIT_GEOMETRY || kind == LIMIT_GEOGRAPHY)
	{
		*distance = served_outer_distance(limit, kind == LIMIT_GEOGRAPHY);
		return true;
	}
	*distance = isnan(limit)		  ? INFINITY
				: kind == LIMIT_BELOW ? nextafter(limit, -INFINITY)
									  : limit;
	return *distance >= 0;
}

PG_FUNCTION_INFO_V1(de9im_search_distance);
Datum
de9im_search_distance(PG_FUNCTION_ARGS)
{
	const Span name = text_span(PG_GETARG_TEXT_PP(1));
	double distance;

	for (LimitKind kind = 0; kind < LIMIT_KIND_COUNT; kind++)
	{
		if (!span_spells(name, limit_kind_names[kind]))
			continue;
		if (!find_search_distance(PG_GETARG_FLOAT8(0), kind, &distance))
			PG_RETURN_NULL();
		PG_RETURN_FLOAT8(distance);
	}
	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg(
			"invalid kind \"%s\": expected below, at most, geometry or geography",
			span_excerpt(name)));
}

Node *
make_search_distance(Oid schema, Node *limit, LimitKind kind)
{
	const Oid types[] = {FLOAT8OID, TEXTOID};
	const Const *constant = (const Const *) limit;
	double distance;
	Oid function;

	if (IsA(limit, Const))
		return !constant->constisnull &&
					   find_search_distance(
						   DatumGetFloat8(constant->constvalue), kind,
						   &distance)
				   ? make_length(distance)
				   : (Node *) makeNullConst(FLOAT8OID, -1, InvalidOid);

	function =
		find_function(schema, "de9im_search_distance", types, lengthof(types));
	if (!OidIsValid(function))
		return NULL;
	return (Node *) makeFuncExpr(
		function, FLOAT8OID,
		list_make2(limit, make_text(limit_kind_names[kind])), InvalidOid,
		InvalidOid, COERCE_EXPLICIT_CALL);
}

Node *
strip_search_distance(Node *expression)
{
	const FuncExpr *call = (const FuncExpr *) expression;

	return is_funcclause(call) &&
				   function_has_code(call->funcid, de9im_search_distance)
			   ? linitial(call->args)
			   : expression;
}

Node *
make_text(const char *text)
{
	return (Node *) makeConst(TEXTOID, -1, InvalidOid, -1,
							  CStringGetTextDatum(text), false, false);
}
