/*
 * repair_request.c
 *	  Reads the arguments of de9im_repair, and refuses those that cannot work.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/float.h"
#include "utils/lsyscache.h"

#include "pg/type/arguments.h"
#include "pg/type/srid.h"
#include "check/repair.h"
#include "check/units.h"

enum
{
	ARG_LAYER,
	ARG_MAX_MOVE,
	ARG_RULES,
	ARG_PRIORITY,
	ARG_LOCKED,
	ARG_FILTER,
	ARG_ID_COLUMN,
	ARG_GEOM_COLUMN,
	ARG_UNITS,
	ARG_APPLY
};

static const struct
{
	RepairRule rule;
	const char *name;
} repairable[] = {{REPAIR_VALID, "must_be_valid"},
				  {REPAIR_OVERLAPS, "must_not_overlap"},
				  {REPAIR_NARROW_GAPS, "must_not_have_narrow_gaps"},
				  {REPAIR_MATCHING_VERTICES, "must_have_matching_vertices"},
				  {REPAIR_UNDERSHOOTS, "must_not_have_undershoots"},
				  {REPAIR_OVERSHOOTS, "must_not_have_overshoots"}};

#define RULES_HINT                                                            \
	"For areas: must_be_valid, must_not_overlap, must_not_have_narrow_gaps and must_have_matching_vertices. For lines: must_not_have_undershoots, must_not_have_overshoots and must_have_matching_vertices."

const char *
repair_rule_name(RepairRule rule)
{
	size_t i = 0;

	while (repairable[i].rule != rule)
		i++;
	return repairable[i].name;
}

static void
name_rules_argument(void *unused)
{
	errcontext("argument \"rules\"");
}

/* A rule may be spelled in any way that de9im_check takes. */
static RepairRule
read_rule(const char *text)
{
	ErrorContextCallback context = {error_context_stack, name_rules_argument};
	RuleFamily family;

	error_context_stack = &context;
	family = rule_family_read(span_of(text), false);
	error_context_stack = context.previous;
	for (size_t i = 0; i < lengthof(repairable); i++)
	{
		const RuleFamily known =
			rule_family_read(span_of(repairable[i].name), false);

		if (family.variants[0].title != NULL &&
			strcmp(family.variants[0].title, known.variants[0].title) == 0)
			return repairable[i].rule;
	}
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("rules has \"%s\", which cannot be repaired", family.name),
			 errhint(RULES_HINT)));
}

static RepairRules
read_rules(ArrayType *array)
{
	RepairRules rules = 0;
	Datum *names;
	bool *nulls;
	int count;

	deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &names, &nulls,
					  &count);
	if (count == 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("rules must not be empty"),
						errhint("Pass NULL for all that suit the layer.")));
	for (int i = 0; i < count; i++)
	{
		if (nulls[i])
			ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
							errmsg("rules must not contain a null")));
		rules |= read_rule(TextDatumGetCString(names[i]));
	}
	return rules;
}

static void
require_max_move(double max_move, RepairRules rules)
{
	if (!(max_move >= 0))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("max_move must be at least 0, not %s",
							   float8out_internal(max_move))));
	if ((rules & REPAIR_NEAR_MISSES) && (max_move == 0 || isinf(max_move)))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("max_move must be finite and greater than 0, not %s",
					float8out_internal(max_move)),
			 errdetail(
				 "It is the tolerance for narrow gaps, undershoots and overshoots."),
			 errhint(
				 "To repair only overlaps, add rules => '{must_not_overlap}'.")));
}

static const Filter *
expression_argument(FunctionCallInfo fcinfo, int argument, const char *name)
{
	return filter_parse(text_argument_or_null(fcinfo, argument), name);
}

RepairRequest
repair_request_from_call(FunctionCallInfo fcinfo)
{
	const LayerArguments layer =
		layer_arguments_from_call(fcinfo, ARG_LAYER, ARG_ID_COLUMN, false);
	RepairRequest request = {.has_default_rules = PG_ARGISNULL(ARG_RULES)};

	require_not_null(fcinfo, ARG_MAX_MOVE, "max_move");
	require_not_null(fcinfo, ARG_APPLY, "apply");
	request.rules = request.has_default_rules
						? AREA_REPAIRS | REPAIR_UNDERSHOOTS | REPAIR_OVERSHOOTS
						: read_rules(PG_GETARG_ARRAYTYPE_P(ARG_RULES));
	require_max_move(PG_GETARG_FLOAT8(ARG_MAX_MOVE), request.rules);

	request.check = check_prepare(
		&(CheckArguments){get_func_namespace(fcinfo->flinfo->fn_oid),
						  repair_rule_name(REPAIR_VALID), layer,
						  .units = text_argument_or_null(fcinfo, ARG_UNITS)});
	request.check.tolerance = PG_GETARG_FLOAT8(ARG_MAX_MOVE);
	request.applies = PG_GETARG_BOOL(ARG_APPLY);
	request.priority = expression_argument(fcinfo, ARG_PRIORITY, "priority");
	request.locked = expression_argument(fcinfo, ARG_LOCKED, "locked");
	request.filter = expression_argument(fcinfo, ARG_FILTER, "filter");
	request.check.layer.reads_unknown_tables |= request.priority != NULL ||
												request.locked != NULL ||
												request.filter != NULL;
	return request;
}

static void
require_units(const RepairJob *job)
{
	const Check *check = &job->request->check;

	if (srid_is_geodetic(job->srid))
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("layer \"%s\" is geography, which cannot be repaired",
						check->layer.name),
				 errhint("Repair it as geometry, with units => 'metres'.")));
	units_require_suitable(check, job->srid);
	if (check->in_metres || srid_look_up(job->srid).crs.kind != CRS_GEOGRAPHIC)
		return;
	if (job->request->applies)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg(
				 "apply needs units, as layer \"%s\" is in longitude and latitude",
				 check->layer.name),
			 errhint("Add units => 'metres', and give max_move in metres.")));
	if (isfinite(check->tolerance))
		units_warn_if_large(check, "max_move", check->tolerance);
}

void
repair_require_suitable(const RepairJob *job)
{
	const RepairRequest *request = job->request;
	const RepairRules suitable = (job->present & AREAS ? AREA_REPAIRS : 0) |
								 (job->present & LINES ? LINE_REPAIRS : 0);
	const RepairRules misfits = request->rules & ~suitable;

	if (job->srid == NO_SRID)
		return;
	require_units(job);
	if (job->present == POINTS)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("layer \"%s\" has only points",
							   request->check.layer.name),
						errdetail("Only lines and areas can be repaired.")));
	if (job->present != 0 && !request->has_default_rules && misfits != 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_DATATYPE_MISMATCH),
			 errmsg(
				 "rules has \"%s\", which cannot be repaired in a layer of %s",
				 repair_rule_name(misfits & -misfits),
				 dimensions_name(job->present)),
			 errhint(RULES_HINT)));
}
