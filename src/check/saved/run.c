/*
 * run.c
 *	  The SQL functions that run saved rules.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "check/saved/faults.h"

/* What all the rules of one call came to. */
typedef struct Outcome
{
	int rules;
	int64 open_faults;
	StringInfoData failures; /* a line for each rule with open faults */
} Outcome;

static void
name_the_rule(void *name)
{
	errcontext("saved rule \"%s\"", (const char *) name);
}

static void
return_tally(FunctionCallInfo fcinfo, const char *name,
			 const FaultCounts *tally)
{
	const ReturnSetInfo *rows = (ReturnSetInfo *) fcinfo->resultinfo;
	Datum values[] = {CStringGetTextDatum(name), Int64GetDatum(tally->open),
					  Int64GetDatum(tally->accepted),
					  Float8GetDatum(tally->greatest_reach)};
	bool nulls[] = {false, false, false, !tally->has_reach};

	tuplestore_putvalues(rows->setResult, rows->setDesc, values, nulls);
}

static void
add_to_outcome(Outcome *outcome, const char *name, const FaultCounts *tally)
{
	outcome->rules++;
	outcome->open_faults += tally->open;
	if (tally->open == 0)
		return;
	if (outcome->failures.len > 0)
		appendStringInfoChar(&outcome->failures, '\n');
	appendStringInfo(
		&outcome->failures, "Rule \"%s\" has %lld %s %s.", name,
		(long long) tally->open,
		tally->open == 1 ? "fault:" : "faults, such as:", tally->example);
}

/* Each rule has a connection of its own, which takes its memory with it. */
static void
run_rule(FunctionCallInfo fcinfo, char *name, bool missing_ok,
		 Outcome *outcome)
{
	const RuleCatalog ledger = rule_catalog_open(fcinfo);
	const SavedRule *rule = saved_rule_lock(&ledger, name, missing_ok);

	if (rule != NULL)
	{
		ErrorContextCallback context = {error_context_stack, name_the_rule,
										name};
		FaultCounts tally;

		error_context_stack = &context;
		tally = faults_refresh(&ledger, rule);
		error_context_stack = context.previous;

		return_tally(fcinfo, name, &tally);
		add_to_outcome(outcome, name, &tally);
	}
	rule_catalog_close();
}

/* In a fixed order, so that two such calls cannot deadlock. */
static void
run_all_rules(FunctionCallInfo fcinfo, Outcome *outcome)
{
	const RuleCatalog ledger = rule_catalog_open(fcinfo);
	const SPITupleTable *rules = rule_catalog_write(
		&ledger, "SELECT * FROM @.de9im_rules ORDER BY name", NO_ARGUMENTS);

	for (uint64 row = 0; row < rules->numvals; row++)
	{
		const SavedRule rule = saved_rule_from_row(rules, row);

		if (saved_rule_is_callers(&rule))
			run_rule(fcinfo, rule.name, true, outcome);
		else
			ereport(
				WARNING,
				(errmsg(
					"skipping saved rule \"%s\", which belongs to role \"%s\"",
					rule.name, reference_last_name(rule.owner))));
	}
	rule_catalog_close();
}

static Outcome
run_rules(FunctionCallInfo fcinfo)
{
	Outcome outcome = {0};

	initStringInfo(&outcome.failures);
	InitMaterializedSRF(fcinfo, 0);
	if (PG_ARGISNULL(0))
		run_all_rules(fcinfo, &outcome);
	else
		run_rule(fcinfo, text_to_cstring(PG_GETARG_TEXT_PP(0)), false,
				 &outcome);
	return outcome;
}

PG_FUNCTION_INFO_V1(de9im_run);
Datum
de9im_run(PG_FUNCTION_ARGS)
{
	run_rules(fcinfo);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(de9im_assert);
Datum
de9im_assert(PG_FUNCTION_ARGS)
{
	const Outcome outcome = run_rules(fcinfo);

	/* A pipeline that has checked nothing must not pass. */
	if (outcome.rules == 0)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("there are no saved rules that you may run"),
						errhint("Add one with de9im_add_rule.")));
	if (outcome.open_faults > 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_CHECK_VIOLATION),
			 errmsg_plural("saved rules found %lld fault",
						   "saved rules found %lld faults",
						   outcome.open_faults,
						   (long long) outcome.open_faults),
			 errdetail_internal("%s", outcome.failures.data),
			 errhint(
				 "This error undoes the run. To keep the faults in de9im_faults, call de9im_run.")));
	return (Datum) 0;
}
