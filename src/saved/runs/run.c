/*
 * run.c
 *	  The SQL functions that run saved rules.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "saved/catalog/attempt.h"
#include "saved/catalog/editor.h"
#include "saved/catalog/fresh_functions.h"
#include "saved/runs/refresh.h"
#include "saved/catalog/run_record.h"
#include "saved/watch/watch.h"

#define LAPSE_HINT "Call de9im_enforce again, or de9im_unwatch."

/* One call of de9im_run or de9im_assert. */
typedef struct RunCall
{
	FunctionCallInfo fcinfo;
	bool is_assertion;
	char *name; /* of the rule being run */

	int rules;
	int broken_rules;
	int lapsed_rules; /* that should be enforced, but are not */
	int first_error_code;
	int64 rows;
	int64 open_faults;
	StringInfoData failures; /* a line for each rule that did not pass */
} RunCall;

/* With no result, the counts are NULL. */
static void
return_row(RunCall *call, const RunResult *result)
{
	const ReturnSetInfo *rows = (ReturnSetInfo *) call->fcinfo->resultinfo;
	Datum values[4] = {CStringGetTextDatum(call->name)};
	bool nulls[4] = {false, !result, !result, !result || result->reach.isnull};

	if (result != NULL)
	{
		values[1] = Int64GetDatum(result->open);
		values[2] = Int64GetDatum(result->accepted);
		values[3] = result->reach.value;
	}
	tuplestore_putvalues(rows->setResult, rows->setDesc, values, nulls);
	call->rules++;
}

static void
add_failure(RunCall *call, const char *description)
{
	appendStringInfo(&call->failures, "%sRule \"%s\" %s.",
					 call->failures.len > 0 ? "\n" : "", call->name,
					 description);
}

static void
warn_of_empty_layer(const SavedRule *rule, const SavedLayer *layer,
					const char *filter)
{
	ereport(WARNING,
			(errcode(ERRCODE_NO_DATA),
			 errmsg("layer \"%s\" of saved rule \"%s\" is empty",
					reference_last_name(layer->table), rule->name),
			 filter != NULL ? errdetail("No row passes the filter %s.", filter)
							: 0));
}

static void
report_result(RunCall *call, const SavedRule *rule, const RunResult *result)
{
	if (call->is_assertion && result->row_count == 0)
		warn_of_empty_layer(rule, &rule->layer, rule->filters->filter);
	if (call->is_assertion && rule->other.table != NULL &&
		result->other_row_count == 0)
		warn_of_empty_layer(rule, &rule->other, rule->filters->other_filter);

	return_row(call, result);
	call->rows += result->row_count + result->other_row_count;
	call->open_faults += result->open;
	if (result->lapse != NULL)
	{
		call->lapsed_rules++;
		add_failure(call, psprintf("is no longer enforced, because %s",
								   result->lapse));
		if (!call->is_assertion)
			ereport(WARNING,
					(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					 errmsg("enforcing of saved rule \"%s\" has ended",
							rule->name),
					 errdetail("That is because %s.", result->lapse),
					 errhint(LAPSE_HINT)));
	}
	if (result->open > 0)
		add_failure(call,
					psprintf("has %lld %s %s", (long long) result->open,
							 result->open == 1 ? "fault:" : "faults, such as:",
							 result->message));
}

/* Look first, so that nobody takes or awaits a lock without the right. */
static SavedRule *
lock_rule_to_run(const RuleCatalog *catalog, const char *name, bool missing_ok)
{
	SavedRule *rule = saved_rule_read(catalog, name);

	if (rule != NULL && !saved_rule_is_callers(rule) &&
		user_may_run(catalog, rule))
	{
		rule = saved_rule_lock_any(catalog, name);
		if (rule != NULL && user_may_run(catalog, rule))
			return rule;
	}
	return saved_rule_lock(catalog, name, missing_ok);
}

typedef struct Refresh
{
	const RuleCatalog *catalog;
	const SavedRule *rule;
	RunResult result;
} Refresh;

static void
refresh_rule(void *argument)
{
	Refresh *refresh = argument;

	refresh->result = refresh_faults(refresh->catalog, refresh->rule);
}

/* Each rule has a connection of its own, which takes its memory with it. */
static void
run_rule(RunCall *call, bool missing_ok)
{
	const RuleCatalog catalog = rule_catalog_open(call->fcinfo);
	const SavedRule *rule = lock_rule_to_run(&catalog, call->name, missing_ok);

	if (rule != NULL)
	{
		ErrorContextCallback context = {error_context_stack,
										saved_rule_error_context, call->name};
		Refresh refresh = {&catalog, rule};

		error_context_stack = &context;
		run_with_fresh_functions(rule, refresh_rule, &refresh);
		error_context_stack = context.previous;
		report_result(call, rule, &refresh.result);
	}
	rule_catalog_close();
}

static void
run_rule_if_it_exists(void *call)
{
	run_rule(call, true);
}

static void
report_broken_rule(RunCall *call, const RuleCatalog *catalog,
				   const ErrorData *error)
{
	const SavedRule *rule;

	ereport(
		WARNING,
		(errcode(error->sqlerrcode),
		 errmsg("could not run saved rule \"%s\": %s", call->name,
				error->message),
		 error->detail != NULL ? errdetail_internal("%s", error->detail) : 0,
		 error->hint != NULL ? errhint("%s", error->hint) : 0));
	rule = lock_rule_to_run(catalog, call->name, true);
	if (rule != NULL)
	{
		watch_note_failed_run(catalog, rule);
		run_record_delete_if_clean(catalog, call->name);
	}

	return_row(call, NULL);
	if (call->broken_rules++ == 0)
		call->first_error_code = error->sqlerrcode;
	add_failure(call, psprintf("could not be run: %s", error->message));
}

/* In a fixed order, so that two such calls cannot deadlock. */
static void
run_all_rules(RunCall *call)
{
	const RuleCatalog catalog = rule_catalog_open(call->fcinfo);
	const SPITupleTable *rules = rule_catalog_execute(
		&catalog, "SELECT * FROM @.de9im_rules ORDER BY name", NO_ARGUMENTS);

	for (uint64 row = 0; row < rules->numvals; row++)
	{
		const SavedRule rule = saved_rule_from_row(rules, row);
		const ErrorData *error;

		call->name = rule.name;
		if (!user_may_run(&catalog, &rule))
			ereport(
				WARNING,
				(errmsg(
					"skipping saved rule \"%s\", which belongs to role \"%s\"",
					rule.name, reference_last_name(rule.owner))));
		else if ((error = attempt(run_rule_if_it_exists, call)) != NULL)
			report_broken_rule(call, &catalog, error);
	}
	rule_catalog_close();
}

static RunCall
run_rules(FunctionCallInfo fcinfo, bool is_assertion)
{
	RunCall call = {fcinfo, is_assertion};

	initStringInfo(&call.failures);
	InitMaterializedSRF(fcinfo, 0);
	if (PG_ARGISNULL(0))
		run_all_rules(&call);
	else
	{
		call.name = text_to_cstring(PG_GETARG_TEXT_PP(0));
		run_rule(&call, false);
	}
	return call;
}

PG_FUNCTION_INFO_V1(de9im_run);
Datum
de9im_run(PG_FUNCTION_ARGS)
{
	run_rules(fcinfo, false);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(de9im_assert);
Datum
de9im_assert(PG_FUNCTION_ARGS)
{
	const RunCall call = run_rules(fcinfo, true);

	if (call.rules == 0)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("there are no saved rules that you may run"),
						errhint("Add one with de9im_add_rule.")));
	if (call.open_faults > 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_CHECK_VIOLATION),
			 errmsg_plural("saved rules found %lld fault",
						   "saved rules found %lld faults", call.open_faults,
						   (long long) call.open_faults),
			 errdetail_internal("%s", call.failures.data),
			 errhint(
				 "This error undoes the run. To keep the faults in de9im_faults, call de9im_run.")));
	if (call.broken_rules > 0)
		ereport(ERROR, (errcode(call.first_error_code),
						errmsg_plural("%d saved rule could not be run",
									  "%d saved rules could not be run",
									  call.broken_rules, call.broken_rules),
						errdetail_internal("%s", call.failures.data)));
	if (call.lapsed_rules > 0)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg_plural("enforcing of %d saved rule has ended",
									  "enforcing of %d saved rules has ended",
									  call.lapsed_rules, call.lapsed_rules),
						errdetail_internal("%s", call.failures.data),
						errhint(LAPSE_HINT)));
	if (call.rows == 0)
		ereport(ERROR, (errcode(ERRCODE_NO_DATA_FOUND),
						errmsg("saved rules found no row to check"),
						errhint("To allow empty layers, call de9im_run.")));
	return (Datum) 0;
}
