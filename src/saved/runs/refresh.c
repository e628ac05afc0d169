/*
 * refresh.c
 *	  Runs a saved rule, and brings its stored faults up to date.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/snapmgr.h"

#include "check/job.h"
#include "check/units.h"
#include "saved/watch/dirty_areas.h"
#include "saved/watch/extents.h"
#include "saved/runs/fault_store.h"
#include "saved/runs/refresh.h"
#include "saved/watch/signature.h"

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

static Box *
windows_around(const Check *check, int64 profile, BoxList dirty)
{
	Box *windows = palloc(dirty.count * sizeof(Box));

	for (size_t i = 0; i < dirty.count; i++)
		windows[i] =
			check_window(check, profile_unpack(profile).srid, dirty.items[i]);
	return windows;
}

/* This too may end in a full run, and then leaves update->recheck NULL. */
static CheckSummary
check_dirty_areas(const Check *check, int64 profile, BoxList dirty,
				  FaultUpdate *update)
{
	const RuleCatalog *catalog = update->catalog;
	const SPITupleTable *stale =
		extents_search(catalog, update->rule_name,
					   windows_around(check, profile, dirty), dirty.count);
	FaultScope *scopes =
		palloc_extended(stale->numvals * sizeof(FaultScope), MCXT_ALLOC_HUGE);
	const RecheckRequest request = {profile, dirty.items, dirty.count, scopes,
									stale->numvals};
	const Recheck *recheck;

	for (uint64 row = 0; row < stale->numvals; row++)
		scopes[row] = extents_scope(stale, row);
	recheck = check_recheck(check, &request, update->found->store,
							update->found->columns);
	if (!recheck->is_full)
	{
		update->recheck = recheck;
		update->nearby =
			extents_search(catalog, update->rule_name, recheck->regions,
						   recheck->region_count);
	}
	return recheck->summary;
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
	FaultUpdate update = {catalog, rule->name, found};
	BoxList dirty = {0};

	/* A snapshot taken after the locks sees the work of whoever held them. */
	CommandCounterIncrement();
	PushCopiedSnapshot(GetTransactionSnapshot());
	if (rule->is_watched)
	{
		run.signature = tracking_signature(catalog, rule, &check);
		dirty = dirty_areas_take(catalog, GetActiveSnapshot(), rule->name);
	}
	if (run.signature != NO_SIGNATURE && former != NULL &&
		former->signature == run.signature)
		result.summary =
			check_dirty_areas(&check, former->profile, dirty, &update);
	else
		result.summary = check_execute(&check, found->store, found->columns);
	run.profile = result.summary.profile;
	units_warn_of_degrees(&check, profile_unpack(run.profile).srid);
	fault_update_start(&update, &check);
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
