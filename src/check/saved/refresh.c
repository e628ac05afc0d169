/*
 * refresh.c
 *	  Runs a saved rule, and brings its stored faults up to date.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/snapmgr.h"

#include "check/saved/fault_store.h"
#include "check/saved/refresh.h"

static void
find_worst_fault(const RuleCatalog *catalog, const SavedRule *rule,
				 RunResult *result)
{
	const SPITupleTable *worst = rule_catalog_execute(
		catalog,
		"SELECT reach, message FROM @.de9im_faults "
		"WHERE rule_name = $1 AND NOT accepted "
		"ORDER BY reach DESC NULLS LAST, fault_id LIMIT 1",
		ARGUMENTS(text_argument(rule->name)));

	if (worst->numvals == 0)
		return;
	result->reach = result_value(worst, 0, "reach");
	result->message = result_text(worst, 0, "message");
}

RunResult
refresh_faults(const RuleCatalog *catalog, const SavedRule *rule)
{
	const RunRecord *former =
		run_record_read(catalog, InvalidSnapshot, rule->name);
	const Identity caller = saved_rule_assume_owner(rule);
	const Check check = saved_rule_prepare(catalog, rule);
	const bool keeps_fixed =
		former != NULL && reading_is_visible(&former->reading);
	FoundFaults *found = found_faults_create(catalog);
	RunRecord run = {reading_of_check(&check, rule->owner->oid)};
	RunResult result = {.reach.isnull = true, .message = ""};
	FaultUpdate update;

	/* A snapshot taken after the locks sees the work of whoever held them. */
	CommandCounterIncrement();
	PushCopiedSnapshot(GetTransactionSnapshot());
	result.summary = check_execute(&check, found->store, found->columns);
	update = fault_update_start(catalog, rule->name, &check, found);
	PopActiveSnapshot();
	identity_restore(caller);

	/*
	 * This saves the latest names.  Being an update, it also fails any other
	 * run whose snapshot is too old to see the faults of this one.
	 */
	saved_rule_write(catalog, rule, true);
	run.reading_changed =
		former != NULL && !readings_equal(&former->reading, &run.reading);
	fault_update_finish(&update, &run, former, keeps_fixed);
	found_faults_free(found);

	result.accepted = run.accepted_count;
	result.open = run.fault_count - run.accepted_count;
	if (result.open > 0)
		find_worst_fault(catalog, rule, &result);
	return result;
}
