/*
 * check.c
 *	  Resolves the arguments of a check, and tells its properties.
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "access/sysattr.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"

#include "pg/type/arguments.h"
#include "repair/narrow_gaps.h"
#include "check/check.h"
#include "check/layer/pair_filter.h"

static bool
units_are_metres(const char *units)
{
	static const char *const spellings[] = {"metres", "meters", "metre",
											"meter", "m"};
	const char *start = units;
	size_t length;

	if (units == NULL)
		return false;
	while (scanner_isspace(*start))
		start++;
	for (length = strlen(start);
		 length > 0 && scanner_isspace(start[length - 1]);)
		length--;
	for (size_t i = 0; i < lengthof(spellings); i++)
	{
		if (strlen(spellings[i]) == length &&
			pg_strncasecmp(start, spellings[i], length) == 0)
			return true;
	}
	ereport(
		ERROR,
		(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		 errmsg("unknown units \"%s\"", span_excerpt(span_of(units))),
		 errhint(
			 "Give 'metres' for longitude and latitude, or NULL for the layer's own unit.")));
}

static void
require_pairs(const Check *check)
{
	if (!rule_takes_pairs(&check->family.variants[0]))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("rule \"%s\" takes no pair_filter",
							   check->family.name),
						errdetail("It does not compare rows in pairs."),
						errhint("To leave rows out, use filter.")));
}

static void
refuse_without_other(bool given, const char *message)
{
	if (given)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("%s a second layer", message),
						errhint("Name it in the argument \"other\".")));
}

Check
check_find_layers(const CheckArguments *arguments)
{
	Check check = {.has_other = OidIsValid(arguments->other.relation),
				   .tolerance = arguments->tolerance,
				   .snap = arguments->snap,
				   .in_metres = units_are_metres(arguments->units),
				   .filter = arguments->filter,
				   .other_filter = arguments->other_filter,
				   .pair_filter = arguments->pair_filter};

	check.family = rule_family_read(span_of(arguments->rule), check.has_other);
	require_distance(check.tolerance, "tolerance");
	require_distance(check.snap, "snap");
	if (check.family.variants[0].finds_near_misses && check.tolerance == 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("rule \"%s\" needs a tolerance above zero",
						check.family.name),
				 errhint("The tolerance is the greatest size of a fault.")));

	check.layer = source_find(arguments->layer, arguments->schema, false);
	if (check.has_other)
		check.other = source_find(arguments->other, arguments->schema, true);
	else
	{
		refuse_without_other(arguments->other.id_column ||
								 arguments->other.geom_column,
							 "other_id_column and other_geom_column need");
		refuse_without_other(check.other_filter != NULL, "other_filter needs");
	}
	if (check.pair_filter != NULL)
		require_pairs(&check);
	return check;
}

static void
set_pair_query(Check *check, Query *query)
{
	if (query == NULL)
		return;
	source_require_unchanged(&check->layer, query, PAIR_A + 1);
	source_require_unchanged(check->has_other ? &check->other : &check->layer,
							 query, PAIR_B + 1);
	check->pair_query = query;
	check->pair_untrackable = filter_untrackable_reason(
		query, source_condition_reader(&check->layer, query));
	check->layer.reads_unknown_tables |= check->pair_untrackable != NULL;
}

Check
check_prepare(const CheckArguments *arguments)
{
	Check check = check_find_layers(arguments);

	source_set_filter(&check.layer, filter_parse(check.filter, "filter"));
	source_set_filter(&check.other,
					  filter_parse(check.other_filter, "other_filter"));
	if (check.pair_filter != NULL)
		set_pair_query(&check,
					   pair_filter_analyze(
						   filter_parse(check.pair_filter, "pair_filter"),
						   &check.layer,
						   check.has_other ? &check.other : &check.layer));
	return check;
}

void
check_set_saved_filters(Check *check, const FilterQueries *queries)
{
	check->layer.is_saved = check->other.is_saved = true;
	source_set_filter_query(&check->layer, queries->filter);
	source_set_filter_query(&check->other, queries->other_filter);
	set_pair_query(check, queries->pair_filter);
}

bool
check_can_recheck(const Check *check)
{
	return check->family.variants[0].locality != LOCALITY_LAYER;
}

bool
check_is_local(const Check *check)
{
	return check_can_recheck(check) &&
		   check->family.variants[0].locality != LOCALITY_GAPS;
}

const Metric *
check_metric(const Check *check, int32 srid)
{
	return metric_for_units(srid, check->in_metres);
}

/* Snapping moves each of two shapes by up to twice the snap. */
double
check_margin(const Check *check)
{
	const Locality locality = check->family.variants[0].locality;
	double margin = 5 * check->snap;

	if (locality == LOCALITY_ROW)
		return 0;
	if (locality == LOCALITY_NEIGHBOURS)
		margin += check->tolerance;
	else if (check->family.variants[0].finds_near_misses)
		margin += NARROW_GAP_MARGIN * check->tolerance;
	return lesser(margin, DBL_MAX);
}

Box
check_window(const Check *check, int32 srid, Box box)
{
	return check_metric(check, srid)->expand(box, check_margin(check));
}

static const char *
untrackable_filter(const char *reason, const char *argument)
{
	return reason != NULL ? psprintf("its %s %s", argument, reason) : NULL;
}

static const char *
untrackable_source(const Source *source, const char *argument)
{
	if (check_enable_rls(source->relation, InvalidOid, true) == RLS_ENABLED)
		return psprintf("row security applies to table \"%s\"", source->name);
	return untrackable_filter(source->filter_untrackable, argument);
}

const char *
check_untrackable_reason(const Check *check)
{
	const char *reason = untrackable_source(&check->layer, "filter");

	if (reason == NULL && check->has_other)
		reason = untrackable_source(&check->other, "other_filter");
	return reason != NULL
			   ? reason
			   : untrackable_filter(check->pair_untrackable, "pair_filter");
}

Bitmapset *
check_columns(const Check *check, bool other)
{
	const Source *source = other ? &check->other : &check->layer;
	Bitmapset *columns = source->filter_query != NULL
							 ? filter_columns(source->filter_query, 1)
							 : NULL;
	ListCell *cell;

	foreach(cell, lappend_int(list_copy(source->key_numbers),
							  source->geometry_number))
		columns = bms_add_member(
			columns, lfirst_int(cell) - FirstLowInvalidHeapAttributeNumber);
	if (check->pair_query != NULL && !other)
		columns =
			bms_join(columns, filter_columns(check->pair_query, PAIR_A + 1));
	if (check->pair_query != NULL && other == check->has_other)
		columns =
			bms_join(columns, filter_columns(check->pair_query, PAIR_B + 1));
	return columns;
}
