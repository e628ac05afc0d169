/*
 * predicates.c
 *	  The SQL functions that relate two shapes.
 */
#include "postgres.h"

#include "access/transam.h"
#include "nodes/primnodes.h"

#include "measure/shape_distance.h"
#include "metric/metric.h"
#include "pg/type/metres.h"
#include "pg/cache/operands.h"
#include "pg/functions/distance_arguments.h"
#include "pg/functions/predicates.h"

static const PatternSet interiors_meet = {
	1, {{{.needed = MATRIX_OF(CELL_II, 0)}, ALL_PAIRS}}};

static Matrix
call_matrix(FunctionCallInfo fcinfo, int32 rule, double snap)
{
	Operands operands;

	if (rule < BOUNDARY_MOD2 || rule > BOUNDARY_MONOVALENT)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("invalid boundary rule %d: expected 1, 2, 3 or 4", rule),
			 errdetail(
				 "A place where lines end is boundary if the number of ends is odd (1), at least one (2), more than one (3) or exactly one (4).")));
	operands_fetch(fcinfo, NULL, &operands);
	require_measurable_for(operands.shapes[0]->srid, snap);
	return metric_of(operands.shapes[0]->srid)
		->matrix(&operands.memory.host, operands.shapes[0], operands.shapes[1],
				 (BoundaryRule) rule, snap);
}

static inline bool
call_holds(FunctionCallInfo fcinfo, const PatternSet *relation,
		   double distance)
{
	const SpatialCondition condition = {relation, distance};
	Operands operands;

	return operands_fetch(fcinfo, &condition, &operands) &&
		   any_condition_holds(&operands.memory.host, condition,
							   operands.shapes[0], operands.shapes[1],
							   BOUNDARY_MOD2);
}

PG_FUNCTION_INFO_V1(de9im_relate);
Datum
de9im_relate(PG_FUNCTION_ARGS)
{
	const int32 rule = PG_NARGS() > 2 ? PG_GETARG_INT32(2) : BOUNDARY_MOD2;

	return matrix_get_datum(call_matrix(fcinfo, rule, 0));
}

PG_FUNCTION_INFO_V1(de9im_relate_smallint);
Datum
de9im_relate_smallint(PG_FUNCTION_ARGS)
{
	return matrix_get_datum(call_matrix(fcinfo, PG_GETARG_INT16(2), 0));
}

PG_FUNCTION_INFO_V1(de9im_relate_snapped);
Datum
de9im_relate_snapped(PG_FUNCTION_ARGS)
{
	const int32 rule = PG_NARGS() > 3 ? PG_GETARG_INT32(2) : BOUNDARY_MOD2;
	const double snap = checked_snap(PG_GETARG_FLOAT8(PG_NARGS() - 1));

	return matrix_get_datum(call_matrix(fcinfo, rule, snap));
}

PG_FUNCTION_INFO_V1(de9im_relate_holds);
Datum
de9im_relate_holds(PG_FUNCTION_ARGS)
{
	const PatternSet *relation =
		relation_memo_get(call_site_memo(fcinfo), fcinfo->flinfo->fn_mcxt,
						  text_span(PG_GETARG_TEXT_PP(2)), span_get_relation);
	const double snap = PG_NARGS() > 3 ? checked_snap(PG_GETARG_FLOAT8(3)) : 0;

	PG_RETURN_BOOL(call_holds(fcinfo, relation, snap));
}

PG_FUNCTION_INFO_V1(de9im_dwithin);
Datum
de9im_dwithin(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(call_holds(fcinfo, &intersects_relation,
							  checked_distance(PG_GETARG_FLOAT8(2))));
}

static inline bool
peek_argument(FunctionCallInfo fcinfo, int number, ShortBuffer *buffer,
			  Shape *shape)
{
	const struct varlena *value = PG_GETARG_RAW_VARLENA_P(number);

	if (!varlena_is_at_hand(value))
		return false;
	value = varlena_align(value, buffer);
	return (uintptr_t) value % ALIGNOF_DOUBLE == 0 &&
		   shape_peek(value, VARSIZE(value), shape);
}

PG_FUNCTION_INFO_V1(de9im_distance);
Datum
de9im_distance(PG_FUNCTION_ARGS)
{
	ShortBuffer buffers[2];
	Shape shapes[2];
	Operands operands;
	double distance;

	if (peek_argument(fcinfo, 0, &buffers[0], &shapes[0]) &&
		peek_argument(fcinfo, 1, &buffers[1], &shapes[1]) &&
		small_shapes_distance(&shapes[0], &shapes[1], &distance))
		PG_RETURN_FLOAT8(distance);
	operands_fetch(fcinfo, NULL, &operands);
	if (operands.shapes[0]->dimension < 0 || operands.shapes[1]->dimension < 0)
		PG_RETURN_NULL();
	require_measurable(operands.shapes[0]->srid);
	PG_RETURN_FLOAT8(metric_of(operands.shapes[0]->srid)
						 ->distance(&operands.memory.host, operands.shapes[0],
									operands.shapes[1], INFINITY));
}

#define DEFINE_SHAPE_PREDICATE(name, predicate)                               \
	PG_FUNCTION_INFO_V1(de9im_shape_##name);                                  \
	Datum de9im_shape_##name(PG_FUNCTION_ARGS)                                \
	{                                                                         \
		PG_RETURN_BOOL(call_holds(fcinfo, predicate_relation(predicate), 0)); \
	}

FOR_EACH_PREDICATE(DEFINE_SHAPE_PREDICATE)

PG_FUNCTION_INFO_V1(de9im_interiors_meet);
Datum
de9im_interiors_meet(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(call_holds(fcinfo, &interiors_meet, 0));
}

PG_FUNCTION_INFO_V1(de9im_shape_intersection_dimension);
Datum
de9im_shape_intersection_dimension(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(matrix_greatest(call_matrix(fcinfo, BOUNDARY_MOD2, 0) &
									MATRIX_CONTACT));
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
call_get_condition(Oid function, const List *arguments, PatternSet *relation,
				   Node **distance)
{
	static const PGFunction predicates[] = {
		FOR_EACH_PREDICATE(PREDICATE_FUNCTION)};
	FmgrInfo info;

	if (function < FirstNormalObjectId || list_length(arguments) < 2)
		return false;
	fmgr_info(function, &info);

	*distance = NULL;
	if (info.fn_addr == de9im_relate_holds)
	{
		if (list_length(arguments) > 3)
			*distance = lfourth(arguments);
		return constant_get_relation(lthird(arguments), relation);
	}
	if (info.fn_addr == de9im_dwithin)
	{
		*distance = lthird(arguments);
		*relation = intersects_relation;
		return true;
	}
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
