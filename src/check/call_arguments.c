/*
 * call_arguments.c
 *	  Reads the arguments of a check from the call of an SQL function.
 */
#include "postgres.h"

#include <math.h>

#include "utils/builtins.h"
#include "utils/float.h"
#include "utils/lsyscache.h"

#include "check/call_arguments.h"
#include "check/version.h"

enum
{
	ARG_RULE,
	ARG_LAYER,
	ARG_OTHER,
	ARG_TOLERANCE,
	ARG_ID_COLUMN,
	ARG_GEOM_COLUMN,
	ARG_OTHER_ID_COLUMN,
	ARG_OTHER_GEOM_COLUMN,
	ARG_SNAP,
	ARG_FILTER,
	ARG_OTHER_FILTER,
	ARG_PAIR_FILTER,
	ARG_UNITS,
	ARG_COUNT
};

void
require_not_null(FunctionCallInfo fcinfo, int argument, const char *name)
{
	if (PG_ARGISNULL(argument))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("%s must not be null", name)));
}

char *
text_argument_or_null(FunctionCallInfo fcinfo, int argument)
{
	return PG_ARGISNULL(argument)
			   ? NULL
			   : text_to_cstring(PG_GETARG_TEXT_PP(argument));
}

double
distance_argument(FunctionCallInfo fcinfo, int argument)
{
	return PG_ARGISNULL(argument) ? 0 : PG_GETARG_FLOAT8(argument);
}

void
require_distance(double distance, const char *name)
{
	if (!isfinite(distance) || distance < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("%s must be finite and at least 0, not %s",
							   name, float8out_internal(distance))));
}

static void
raise_misplaced_tolerance(void)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_DATATYPE_MISMATCH),
		 errmsg("other must be a table or a view, not a number"),
		 errhint("To give a tolerance, write \"tolerance =>\" before it.")));
}

LayerArguments
layer_arguments_from_call(FunctionCallInfo fcinfo, int relation, int id_column,
						  bool is_other)
{
	LayerArguments arguments = {InvalidOid,
								text_argument_or_null(fcinfo, id_column),
								text_argument_or_null(fcinfo, id_column + 1)};

	if (!is_other)
		require_not_null(fcinfo, relation, "layer");
	if (PG_ARGISNULL(relation))
		return arguments;

	/* An integer passes for a regclass. */
	arguments.relation = PG_GETARG_OID(relation);
	if (is_other && get_rel_relkind(arguments.relation) == '\0')
		raise_misplaced_tolerance();
	return arguments;
}

CheckArguments
check_arguments_from_call(FunctionCallInfo fcinfo, int first)
{
	require_argument_count(fcinfo, first + ARG_COUNT);
	require_not_null(fcinfo, first + ARG_RULE, "rule");
	return (CheckArguments){
		get_func_namespace(fcinfo->flinfo->fn_oid),
		text_argument_or_null(fcinfo, first + ARG_RULE),
		layer_arguments_from_call(fcinfo, first + ARG_LAYER,
								  first + ARG_ID_COLUMN, false),
		layer_arguments_from_call(fcinfo, first + ARG_OTHER,
								  first + ARG_OTHER_ID_COLUMN, true),
		distance_argument(fcinfo, first + ARG_TOLERANCE),
		distance_argument(fcinfo, first + ARG_SNAP),
		text_argument_or_null(fcinfo, first + ARG_FILTER),
		text_argument_or_null(fcinfo, first + ARG_OTHER_FILTER),
		text_argument_or_null(fcinfo, first + ARG_PAIR_FILTER),
		text_argument_or_null(fcinfo, first + ARG_UNITS)};
}

/* Stands in for a call that would otherwise match no function. */
PG_FUNCTION_INFO_V1(de9im_misplaced_tolerance);
Datum
de9im_misplaced_tolerance(PG_FUNCTION_ARGS)
{
	raise_misplaced_tolerance();
	PG_RETURN_VOID();
}
