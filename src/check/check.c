/*
 * check.c
 *	  de9im_check, and the resolving of its arguments.
 */
#include "postgres.h"

#include <math.h>

#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/float.h"
#include "utils/lsyscache.h"

#include "check/check.h"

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
	ARG_PAIR_FILTER
};

static void
require_argument(FunctionCallInfo fcinfo, int argument, const char *name)
{
	if (PG_ARGISNULL(argument))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("%s must not be null", name)));
}

static char *
optional_text(FunctionCallInfo fcinfo, int argument)
{
	return argument >= PG_NARGS() || PG_ARGISNULL(argument)
			   ? NULL
			   : text_to_cstring(PG_GETARG_TEXT_PP(argument));
}

static double
optional_distance(FunctionCallInfo fcinfo, int argument)
{
	return argument >= PG_NARGS() || PG_ARGISNULL(argument)
			   ? 0
			   : PG_GETARG_FLOAT8(argument);
}

static void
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
	LayerArguments arguments = {InvalidOid, optional_text(fcinfo, id_column),
								optional_text(fcinfo, id_column + 1)};

	if (!is_other)
		require_argument(fcinfo, relation, "layer");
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
	require_argument(fcinfo, first + ARG_RULE, "rule");
	return (CheckArguments){
		get_func_namespace(fcinfo->flinfo->fn_oid),
		optional_text(fcinfo, first + ARG_RULE),
		layer_arguments_from_call(fcinfo, first + ARG_LAYER,
								  first + ARG_ID_COLUMN, false),
		layer_arguments_from_call(fcinfo, first + ARG_OTHER,
								  first + ARG_OTHER_ID_COLUMN, true),
		optional_distance(fcinfo, first + ARG_TOLERANCE),
		optional_distance(fcinfo, first + ARG_SNAP),
		optional_text(fcinfo, first + ARG_FILTER),
		optional_text(fcinfo, first + ARG_OTHER_FILTER),
		optional_text(fcinfo, first + ARG_PAIR_FILTER)};
}

Check
check_prepare(const CheckArguments *arguments)
{
	Check check = {.has_other = OidIsValid(arguments->other.relation),
				   .tolerance = arguments->tolerance,
				   .snap = arguments->snap,
				   .filter = arguments->filter,
				   .other_filter = arguments->other_filter,
				   .pair_filter = arguments->pair_filter};

	check.family = rule_family_read(span_of(arguments->rule), check.has_other);
	require_distance(check.tolerance, "tolerance");
	require_distance(check.snap, "snap");

	check.layer = source_find(arguments->layer, arguments->schema, false);
	if (check.has_other)
		check.other = source_find(arguments->other, arguments->schema, true);
	else if (arguments->other.id_column || arguments->other.geom_column)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "other_id_column and other_geom_column need a second layer"),
			 errhint("Name it in the argument \"other\".")));
	return check;
}

PG_FUNCTION_INFO_V1(de9im_check);
Datum
de9im_check(PG_FUNCTION_ARGS)
{
	const CheckArguments arguments = check_arguments_from_call(fcinfo, 0);
	const Check check = check_prepare(&arguments);
	const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);
	check_execute(&check, result->setResult, result->setDesc);
	return (Datum) 0;
}

/* Stands in for a call that would otherwise match no function. */
PG_FUNCTION_INFO_V1(de9im_misplaced_tolerance);
Datum
de9im_misplaced_tolerance(PG_FUNCTION_ARGS)
{
	raise_misplaced_tolerance();
	PG_RETURN_VOID();
}
