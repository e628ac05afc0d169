/*
 * predicates.c
 *	  The SQL functions that relate two shapes.
 */
#include "postgres.h"

#include "access/transam.h"
#include "nodes/primnodes.h"

#include "relate/relate.h"
#include "pg/cache/cache.h"
#include "pg/functions/predicates.h"

static const PatternSet interiors_meet = {
	1, {{{.needed = MATRIX_OF(CELL_II, 0)}, ALL_PAIRS}}};

static Matrix
call_matrix(FunctionCallInfo fcinfo, BoundaryRule rule)
{
	Operands operands;

	operands_fetch(fcinfo, NULL, &operands);
	return relate_matrix(&operands.memory.host, operands.shapes[0],
						 operands.shapes[1], rule);
}

static bool
call_holds(FunctionCallInfo fcinfo, const PatternSet *relation)
{
	Operands operands;

	return operands_fetch(fcinfo, relation, &operands) &&
		   relate_holds(&operands.memory.host, operands.shapes[0],
						operands.shapes[1], BOUNDARY_MOD2, relation);
}

PG_FUNCTION_INFO_V1(de9im_relate);
Datum
de9im_relate(PG_FUNCTION_ARGS)
{
	const int32 rule = PG_NARGS() > 2 ? PG_GETARG_INT32(2) : BOUNDARY_MOD2;

	if (rule < BOUNDARY_MOD2 || rule > BOUNDARY_MONOVALENT)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("invalid boundary rule %d: expected 1, 2, 3 or 4", rule),
			 errdetail(
				 "A place where lines end is boundary if the number of ends is odd (1), at least one (2), more than one (3) or exactly one (4).")));
	return matrix_get_datum(call_matrix(fcinfo, (BoundaryRule) rule));
}

PG_FUNCTION_INFO_V1(de9im_relate_holds);
Datum
de9im_relate_holds(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(call_holds(
		fcinfo, relation_memo_get(
					call_site_memo(fcinfo), fcinfo->flinfo->fn_mcxt,
					text_span(PG_GETARG_TEXT_PP(2)), span_get_relation)));
}

#define DEFINE_SHAPE_PREDICATE(name, predicate)                               \
	PG_FUNCTION_INFO_V1(de9im_shape_##name);                                  \
	Datum de9im_shape_##name(PG_FUNCTION_ARGS)                                \
	{                                                                         \
		PG_RETURN_BOOL(call_holds(fcinfo, predicate_relation(predicate)));    \
	}

FOR_EACH_PREDICATE(DEFINE_SHAPE_PREDICATE)

PG_FUNCTION_INFO_V1(de9im_interiors_meet);
Datum
de9im_interiors_meet(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(call_holds(fcinfo, &interiors_meet));
}

PG_FUNCTION_INFO_V1(de9im_shape_intersection_dimension);
Datum
de9im_shape_intersection_dimension(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(
		matrix_greatest(call_matrix(fcinfo, BOUNDARY_MOD2) & MATRIX_CONTACT));
}

static bool
constant_get_relation(const Node *node, PatternSet *relation)
{
	const Const *constant = (const Const *) node;
	Span term;

	return IsA(node, Const) && !constant->constisnull &&
		   relation_read(text_span(DatumGetTextPP(constant->constvalue)),
						 relation, &term) == RELATION_OK;
}

#define PREDICATE_FUNCTION(name, predicate) [predicate] = de9im_shape_##name,

/* A function is known by its code, whatever its name and schema. */
bool
call_get_relation(Oid function, const List *arguments, PatternSet *relation)
{
	static const PGFunction predicates[] = {
		FOR_EACH_PREDICATE(PREDICATE_FUNCTION)};
	FmgrInfo info;

	if (function < FirstNormalObjectId || list_length(arguments) < 2)
		return false;
	fmgr_info(function, &info);

	if (info.fn_addr == de9im_relate_holds)
		return constant_get_relation(llast(arguments), relation);
	if (info.fn_addr == de9im_interiors_meet)
	{
		*relation = interiors_meet;
		return true;
	}
	for (Predicate predicate = 0; predicate < PREDICATE_COUNT; predicate++)
	{
		if (info.fn_addr == predicates[predicate])
		{
			*relation = *predicate_relation(predicate);
			return true;
		}
	}
	return false;
}
