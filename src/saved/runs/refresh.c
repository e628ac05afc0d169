/*
 * refresh.c
 *	  Runs a saved rule, and brings its stored faults up to date.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/snapmgr.h"

#include "check/job.h"
#include "check/rounding.h"
#include "check/units.h"
#include "saved/watch/dirty_areas.h"
#include "saved/watch/extents.h"
#include "saved/watch/index_coverage.h"
#include "saved/runs/fault_store.h"
#include "saved/runs/refresh.h"
#include "saved/watch/signature.h"
#include "saved/watch/triggers.h"

static void
find_worst_fault(const RuleCatalog *catalog, const SavedRule *rule,
				 RunResult *result)
{
	const SPITupleTable *worst = rule_catalog_execute(
		catalog,
		"SELECT reach, message FROM @.de9im_faults "
		"WHERE rule_name = $1 AND NOT accepted "
		"ORDER BY reach + 0 DESC NULLS LAST, fault_id LIMIT 1",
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

/* The re-check may itself end in reading all rows. */
static const Recheck *
check_dirty_areas(const RuleFaults *faults, int64 profile, BoxList dirty)
{
	const SPITupleTable *stale = extents_search(
		faults->catalog, faults->rule_name,
		windows_around(faults->check, profile, dirty), dirty.count);
	FaultScope *scopes =
		palloc_extended(stale->numvals * sizeof(FaultScope), MCXT_ALLOC_HUGE);
	const RecheckRequest request = {profile, dirty.items, dirty.count, scopes,
									stale->numvals};

	for (uint64 row = 0; row < stale->numvals; row++)
		scopes[row] = extents_scope(stale, row);
	return check_recheck(faults->check, &request, faults->found->store,
						 faults->found->columns);
}

/*
 * A local check makes sure that a layer with sound rows still has one.  Of any
 * other layer, only a full check tells whether the edits have left it empty.
 */
static bool
can_check_locally(const Check *check, const RunRecord *former, int64 signature,
				  BoxList dirty)
{
	Profile profile;

	if (signature == NO_SIGNATURE || former == NULL ||
		former->signature != signature)
		return false;
	profile = profile_unpack(former->profile);
	return dirty.count == 0 ||
		   (profile.present[0] != 0 &&
			(profile.present[1] != 0 || !check_has_two_layers(check)));
}

static void
find_faults(const SavedRule *rule, FaultUpdate *update, RunRecord *run)
{
	const RuleFaults *faults = &update->faults;
	const RunRecord *former = update->former;
	const Recheck *recheck = NULL;
	BoxList dirty = {0};
	CheckSummary summary;

	if (rule->is_watched)
	{
		run->signature =
			tracking_signature(faults->catalog, rule, faults->check);
		if (run->signature == NO_SIGNATURE)
			explain_missing_signature(faults->catalog, rule, faults->check);
		dirty =
			dirty_areas_take(faults->catalog, GetActiveSnapshot(), rule->name);
		index_coverage_clear(faults->catalog, GetActiveSnapshot(), rule->name);
	}
	if (can_check_locally(faults->check, former, run->signature, dirty))
		recheck = check_dirty_areas(faults, former->profile, dirty);
	summary = recheck != NULL
				  ? recheck->summary
				  : check_execute(faults->check, faults->found->store,
								  faults->found->columns);

	notify_of_rounding(faults->check, summary.rounding);

	run->profile = summary.profile;
	run->is_local = recheck != NULL && !recheck->is_full;
	run->row_count = summary.row_count;
	run->other_row_count = summary.other_row_count;
	if (run->is_local)
	{
		update->faults.is_local = true;
		update->recheck = recheck;
		run->rechecked_count = summary.row_count + summary.other_row_count;
		run->row_count = former->row_count;
		run->other_row_count = former->other_row_count;
	}
}

RunResult
refresh_faults(const RuleCatalog *catalog, const SavedRule *rule)
{
	const RunRecord *former =
		run_record_read(catalog, InvalidSnapshot, rule->name);
	const Identity caller = saved_rule_is_callers(rule)
								? saved_rule_assume_owner(rule)
								: saved_rule_assume_owner_for_editor(rule);
	const Check check = saved_rule_prepare(catalog, rule);
	const bool keeps_fixed =
		former != NULL && reading_is_visible(&former->reading);
	FaultUpdate update = {
		{catalog, rule->name, &check, found_faults_create(catalog)}, former};
	RunRecord run = {reading_of_check(&check, rule->owner->oid)};
	RunResult result = {.reach.isnull = true, .message = ""};

	/* A snapshot taken after the locks sees the work of whoever held them. */
	CommandCounterIncrement();
	PushCopiedSnapshot(GetTransactionSnapshot());
	if (rule->is_enforced)
		result.lapse = enforcing_lapse(catalog, rule, &check);
	find_faults(rule, &update, &run);
	units_warn_of_degrees(&check, profile_unpack(run.profile).srid);
	fault_update_start(&update);
	PopActiveSnapshot();
	identity_restore(caller);

	/*
	 * This saves the latest names.  Being an update, it also fails any other
	 * run whose snapshot is too old to see the faults of this one.
	 */
	saved_rule_write(catalog, rule, true);
	run.reading_changed =
		former != NULL && !readings_equal(&former->reading, &run.reading);
	fault_update_finish(&update, &run, keeps_fixed);
	found_faults_free(update.faults.found);

	result.row_count = run.row_count;
	result.other_row_count = run.other_row_count;
	result.accepted = run.accepted_count;
	result.open = run.fault_count - run.accepted_count;
	if (result.open > 0)
		find_worst_fault(catalog, rule, &result);
	return result;
}
