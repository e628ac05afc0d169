/*
 * enforce.c
 *	  Refuses a transaction that adds a fault under an enforced rule.
 *
 * README.md explains the method, and why two commits cannot race.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/snapmgr.h"

#include "pg/type/datum.h"
#include "check/job.h"
#include "saved/catalog/attempt.h"
#include "saved/catalog/editor.h"
#include "saved/catalog/fresh_functions.h"
#include "saved/watch/index_coverage.h"
#include "saved/watch/members.h"
#include "saved/enforce/claims.h"
#include "saved/enforce/compare.h"
#include "saved/enforce/enforce.h"

/* What an error has room for. */
#define LISTED_FAULTS 5

/* So many faults are compared at first, and so many times more each time. */
#define FIRST_FAULT_LIMIT 256
#define FAULT_LIMIT_GROWTH 32

typedef struct Enforcement
{
	Edits *edits;
	const SavedRule *rule;
	FaultComparison comparison;
	bool editor_may_see; /* the rule's faults */
} Enforcement;

/*
 * The last run's Profile of the layers, as far as a commit can rely on it.  A
 * run that found a layer empty says nothing of the rows added since.  An
 * irregular row calls for a full check only if it bears on the faults of
 * others.  Otherwise it is a fault that no edit elsewhere can change.
 */
static int64
usable_profile(const Enforcement *state)
{
	const RuleCatalog *catalog = &state->edits->catalog;
	const Check *check = &state->comparison.check;
	const RunRecord *run =
		run_record_read(catalog, GetActiveSnapshot(), state->rule->name);
	Profile profile;

	if (check_can_recheck(check) &&
		!index_covers_rows(catalog, state->rule, check, run))
		return profile_pack((Profile){.irregular = true});
	if (run == NULL || run->profile == PROFILE_UNKNOWN)
		return PROFILE_UNKNOWN;
	profile = profile_unpack(run->profile);
	if (profile.present[0] == 0 ||
		(check_has_two_layers(check) && profile.present[1] == 0))
		return PROFILE_UNKNOWN;
	profile.irregular = false;
	return profile_pack(profile);
}

typedef struct OwnersCall
{
	Enforcement *state;
	const CompiledRule *rule;
	void (*function)(void *state);
} OwnersCall;

static void
call_as_owner(void *argument)
{
	const OwnersCall *call = argument;
	Enforcement *state = call->state;
	const CompiledRule *rule = call->rule;
	const Identity editor = saved_rule_assume_owner_for_editor(&rule->saved);

	/* This locks every partition, as it must before a snapshot is taken. */
	refuse_to_enforce(&rule->saved,
					  untrackable_reason(&rule->saved, &rule->check));
	state->editor_may_see = editor_may_see(&rule->saved, &rule->check, editor);
	state->rule = &rule->saved;
	state->comparison = (FaultComparison){state->edits, rule->check};
	state->comparison.check.skips_rounding = true;
	if (state->editor_may_see)
		call->function(state);
	else
		run_concealed(call->function, state);
	identity_restore(editor);
}

/* Calls a function that reads the layers, unless enforcing has ended. */
static void
read_as_owner(Enforcement *state, void (*function)(void *state))
{
	const CompiledRule *rule = edits_rule(state->edits);
	ErrorContextCallback context = {error_context_stack,
									saved_rule_error_context,
									state->edits->rule_name};

	if (rule == NULL || !rule->saved.is_enforced)
		return;
	if (rule->error != NULL)
		ReThrowError(rule->error);

	error_context_stack = &context;
	run_with_fresh_functions(&rule->saved, call_as_owner,
							 &(OwnersCall){state, rule, function});
	error_context_stack = context.previous;
}

static void
push_latest_snapshot(void)
{
	CommandCounterIncrement();
	PushCopiedSnapshot(GetLatestSnapshot());
}

/* Whether any transaction has ended since the active snapshot was taken. */
static bool
snapshot_is_outdated(void)
{
	Snapshot latest = GetLatestSnapshot();

	return latest->xmax != GetActiveSnapshot()->xmax ||
		   latest->xcnt != GetActiveSnapshot()->xcnt;
}

/* Claims the regions, and returns whether that adds to what was claimed. */
static bool
extend_claim(const Edits *edits, BoxSet *claimed, BoxList regions)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	BoxList more = {0};
	BoxSet addition;

	for (size_t i = 0; i < regions.count; i++)
	{
		if (!box_set_covers(claimed, regions.items[i]))
			*ARRAY_PUSH(&memory.host, more) = regions.items[i];
	}
	if (more.count == 0)
		return false;
	addition = box_set_around(&memory.host, more);
	claim_region(&edits->catalog, edits->rule_name, &addition);
	box_list_append(&memory.host, &claimed->boxes, addition.boxes);
	*claimed = box_set_of(&memory.host, claimed->boxes);
	return true;
}

/* Whether the result stands.  If not, prepares the next comparison. */
static bool
is_conclusive(Edits *edits, FaultComparison *comparison, BoxSet *claimed)
{
	/* Edits verified earlier may have taken a former fault's room. */
	if (comparison->boxes.count < edits->boxes.count &&
		(comparison->has_reshaped ||
		 (comparison->has_open && edits->has_reshaped_faults)))
	{
		comparison->boxes = edits->boxes;
		return false;
	}
	if (comparison->growth.added != NIL)
		return true;
	if (comparison->is_cut_short)
	{
		comparison->check.fault_limit *= FAULT_LIMIT_GROWTH;
		return false;
	}
	edits->has_reshaped_faults |= comparison->has_reshaped;
	return !extend_claim(edits, claimed, comparison->regions) ||
		   !snapshot_is_outdated();
}

static void
verify_edits(void *argument)
{
	Enforcement *state = argument;
	FaultComparison *comparison = &state->comparison;
	BoxSet claimed = {0};
	bool is_done;

	Assert(state->edits->first_command != InvalidCommandId);
	comparison->boxes = edits_since(state->edits, state->edits->verified);
	comparison->check.fault_limit = FIRST_FAULT_LIMIT;
	if (!check_is_local(&comparison->check))
		extend_claim(state->edits, &claimed, (BoxList){&WHOLE_PLANE, 1});
	do
	{
		push_latest_snapshot();
		comparison->profile = usable_profile(state);
		compare_faults(comparison);
		is_done = is_conclusive(state->edits, comparison, &claimed);
		PopActiveSnapshot();
	} while (!is_done);
}

static char *
list_added_faults(const FaultComparison *comparison)
{
	const Oid shape_type =
		rule_catalog_type(&comparison->edits->catalog, "de9im_shape");
	const List *added = comparison->growth.added;
	const int listed = Min(list_length(added), LISTED_FAULTS);
	StringInfoData text;

	initStringInfo(&text);
	for (int i = 0; i < listed; i++)
		appendStringInfo(&text, "%s%s", i > 0 ? "\n" : "",
						 describe_fault(list_nth(added, i), shape_type));
	if (list_length(added) > listed)
		appendStringInfo(&text, "\nAnd %s%d more.",
						 comparison->is_cut_short ? "at least " : "",
						 list_length(added) - listed);
	return text.data;
}

static int
hint_at_cause(const Enforcement *state)
{
	if (state->edits->has_frozen_rows)
		return errhint(
			"COPY FREEZE hides which faults are old. If these are, load without FREEZE.");
	if (state->editor_may_see && state->comparison.growth.meets_former)
		return errhint(
			"An old fault may shrink or be split, but not grow. A cut through it that is rounded outward to a grid is growth, whatever the snap.");
	return 0;
}

static void
raise_violation(const Enforcement *state)
{
	const char *name = state->edits->rule_name;
	const char *detail = state->editor_may_see
							 ? list_added_faults(&state->comparison)
							 : "You may not see the rule's faults.";

	ereport(ERROR, (errcode(ERRCODE_CHECK_VIOLATION),
					errmsg("transaction violates saved rule \"%s\"", name),
					errdetail_internal("%s", detail), hint_at_cause(state),
					err_generic_string(PG_DIAG_TABLE_NAME,
									   state->comparison.check.layer.name),
					err_generic_string(PG_DIAG_CONSTRAINT_NAME, name)));
}

void
enforce_this_command(Edits *edits)
{
	const CommandId command = GetActiveSnapshot()->curcid;

	edits->must_verify = true;
	if (command >= edits->first_command)
		return;

	/*
	 * A statement's triggers fire after those of any that it ran, which so
	 * took its faults for former ones.
	 */
	edits->first_command = command;
	edits->captured = NIL;
	edits->verified = (EditMark){0};
}

void
enforce_rule(Edits *edits)
{
	Enforcement state = {edits};

	if (!edits->must_verify || edits->verified.count == edits->boxes.count)
		return;
	rule_catalog_connect(&edits->catalog);
	read_as_owner(&state, verify_edits);
	if (state.comparison.growth.added != NIL)
		raise_violation(&state);
	rule_catalog_close();
	edits->verified = edits_mark(edits);
}

static void
copy_for_transaction(void *argument)
{
	Enforcement *state = argument;

	push_latest_snapshot();
	state->edits->captured =
		copy_all_former_faults(&state->comparison, TopTransactionContext);
	PopActiveSnapshot();
}

static void
capture(void *argument)
{
	Enforcement state = {argument};

	rule_catalog_connect(&state.edits->catalog);
	read_as_owner(&state, copy_for_transaction);
	rule_catalog_close();
}

void
capture_former_faults(Edits *edits)
{
	if (edits->captured_in != InvalidSubTransactionId)
		return;
	Assert(edits->captured == NIL);

	/* Layers that no check accepts can still be reloaded, without faults. */
	attempt(capture, edits);
	edits->captured_in = GetCurrentSubTransactionId();
}

void
note_frozen_row(Edits *edits)
{
	if (edits->captured_in != InvalidSubTransactionId)
		return;

	/* It is too late to capture the former faults, so there are none. */
	edits->captured_in = GetCurrentSubTransactionId();
	edits->has_frozen_rows = true;
}
