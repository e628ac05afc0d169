/*
 * enforce.c
 *	  Refuses a transaction that adds a fault under an enforced rule.
 *
 * Like a foreign key's check, this one reads the latest snapshot whatever the
 * isolation level.  A pass counts only if it saw every commit made before its
 * region was claimed, and the claim lasts until the transaction ends.  So of
 *two transactions that could be at fault together, the later sees the earlier.
 * docs/editing.md has the argument in full.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "pg/type/datum.h"
#include "check/job.h"
#include "check/recheck.h"
#include "saved/catalog/attempt.h"
#include "saved/catalog/box_datum.h"
#include "saved/catalog/editor.h"
#include "saved/enforce/claims.h"
#include "saved/enforce/enforce.h"
#include "saved/enforce/former_faults.h"
#include "saved/runs/known_faults.h"
#include "saved/catalog/run_record.h"
#include "saved/watch/triggers.h"

/* What an error has room for. */
#define LISTED_FAULTS 5
#define MAX_WKT_BYTES 2000

typedef struct Enforcement
{
	Edits *edits;
	const RuleCatalog *catalog;
	const SavedRule *rule;
	Identity editor;
	Check check;
	bool editor_may_see;
	int64 profile;
	ContextHost memory;

	/* The outcome of one pass. */
	BoxList regions; /* on which it depends */
	int64 added_faults;
	StringInfoData listing;
} Enforcement;

/*
 * A run that found a layer empty says nothing of the rows added since.  And an
 * irregular row elsewhere is a fault already, which no edit here can change.
 */
static int64
usable_profile(const SavedRule *rule, const RunRecord *run)
{
	Profile profile;

	if (run == NULL || run->profile == PROFILE_UNKNOWN)
		return PROFILE_UNKNOWN;
	profile = profile_unpack(run->profile);
	if (profile.present[0] == 0 ||
		(rule->other.table != NULL && profile.present[1] == 0))
		return PROFILE_UNKNOWN;
	profile.irregular = false;
	return profile_pack(profile);
}

/* Becomes the rule's owner; or returns false if enforcing has ended. */
static bool
enforcement_start(Enforcement *state, Edits *edits)
{
	const RuleCatalog *catalog = &edits->catalog;
	const SavedRule *rule = saved_rule_read_latest(catalog, edits->rule_name);
	const RunRecord *run;

	if (rule == NULL || !rule->is_enforced ||
		!layers_have_triggers(catalog, rule))
		return false;
	run = run_record_read(catalog, GetLatestSnapshot(), rule->name);
	*state = (Enforcement){edits,
						   catalog,
						   rule,
						   saved_rule_assume_owner_for_editor(rule),
						   .profile = usable_profile(rule, run),
						   .memory = context_host(CurrentMemoryContext)};
	state->check = saved_rule_prepare(catalog, rule);
	state->editor_may_see = editor_may_see(rule, &state->check, state->editor);
	initStringInfo(&state->listing);
	return true;
}

static void
push_latest_snapshot(void)
{
	CommandCounterIncrement();
	PushCopiedSnapshot(GetLatestSnapshot());
}

/* A command does not see its own changes, nor those of later commands. */
static void
push_snapshot_before_edits(const Edits *edits)
{
	PushCopiedSnapshot(GetActiveSnapshot());
	GetActiveSnapshot()->curcid =
		Min(GetActiveSnapshot()->curcid, edits->first_command);
}

static FoundFaults *
find_faults(Enforcement *state, BoxList places)
{
	FoundFaults *found = found_faults_create(state->catalog);
	const RecheckRequest request = {state->profile, places.items,
									places.count};
	const Recheck *recheck =
		check_recheck(&state->check, &request, found->store, found->columns);

	for (size_t i = 0; i < recheck->region_count; i++)
		*ARRAY_PUSH(&state->memory.host, state->regions) = recheck->regions[i];
	return found;
}

static FormerFaults *
find_former_faults(Enforcement *state, BoxList places, MemoryContext context)
{
	FoundFaults *found;
	FormerFaults *former;

	push_snapshot_before_edits(state->edits);
	found = find_faults(state, places);
	former = former_faults_create(&state->check, found, context);
	PopActiveSnapshot();
	found_faults_free(found);
	return former;
}

/* Where the former faults are that may cover the current one. */
static Box
place_of(const FoundFaults *found)
{
	const NullableDatum location = found_value(found, FOUND_LOCATION);
	const Box anchor = box_from_datum(found_value(found, FOUND_ANCHOR));

	if (box_is_empty(anchor))
		return WHOLE_PLANE;
	return box_union(anchor, source_value_box(ENCODING_SHAPE, location.value,
											  location.isnull));
}

/* A long location is cut down to its first vertex. */
static const char *
describe_location(const FoundFaults *found, Datum location)
{
	const Shape shape = datum_get_shape(location);
	ShapeCursor cursor = shape_walk(&shape);
	Element element;
	Oid output;
	bool is_varlena;
	const char *wkt;

	getTypeOutputInfo(TupleDescAttr(found->columns, FOUND_LOCATION)->atttypid,
					  &output, &is_varlena);
	wkt = OidOutputFunctionCall(output, location);
	while (strlen(wkt) > MAX_WKT_BYTES && shape_next(&cursor, &element))
	{
		if (element.vertex_count > 0)
			return psprintf("near POINT(%s %s)",
							float8out_internal(element.ordinates[0]),
							float8out_internal(element.ordinates[1]));
	}
	return wkt;
}

static void
list_fault(Enforcement *state, const FoundFaults *found)
{
	const NullableDatum location = found_value(found, FOUND_LOCATION);
	const NullableDatum reach = found_value(found, FOUND_REACH);
	StringInfo listing = &state->listing;

	if (++state->added_faults > LISTED_FAULTS)
		return;
	appendStringInfo(listing, "%s%s.", listing->len > 0 ? "\n" : "",
					 found_text(found, FOUND_MESSAGE));
	if (!location.isnull)
		appendStringInfo(listing, " Place: %s.",
						 describe_location(found, location.value));
	if (!reach.isnull)
		appendStringInfo(listing, " Reach: %g.", DatumGetFloat8(reach.value));
}

/* Lists the found faults that are neither accepted nor old. */
static void
judge_faults(Enforcement *state, FoundFaults *found)
{
	const char *name = state->rule->name;
	const size_t count = found_faults_count(found);
	Fingerprinter *printer = fingerprinter_start(
		&state->check, found,
		version_1_for_exceptions(state->catalog, GetActiveSnapshot(), name));
	const Fingerprints *prints = fingerprinter_take_all(printer, found);
	KnownFaults exceptions = known_faults_create();
	bool *accepted = palloc(count * sizeof(bool));
	BoxList places = {0};
	const FormerFaults *former = state->edits->before_truncate;

	fingerprinter_end(printer);
	known_faults_add_exceptions_for(&exceptions, state->catalog,
									GetActiveSnapshot(), name, prints, count);
	for (size_t i = 0; found_faults_next(found); i++)
	{
		accepted[i] = known_faults_match(&exceptions, &prints[i]) != NULL;
		if (!accepted[i])
			*ARRAY_PUSH(&state->memory.host, places) = place_of(found);
	}
	if (places.count == 0)
		return;

	if (former == NULL)
		former = find_former_faults(state, places, CurrentMemoryContext);
	for (size_t i = 0; found_faults_next(found); i++)
	{
		if (!accepted[i] &&
			!former_faults_cover(former, &prints[i].version_2,
								 found_value(found, FOUND_LOCATION),
								 &state->check))
			list_fault(state, found);
	}
}

static void
raise_violation(Enforcement *state)
{
	const int64 unlisted = state->added_faults - LISTED_FAULTS;

	identity_restore(state->editor);
	if (unlisted > 0)
		appendStringInfo(&state->listing, "\nAnd %lld more.",
						 (long long) unlisted);
	ereport(
		ERROR,
		(errcode(ERRCODE_CHECK_VIOLATION),
		 errmsg("transaction violates saved rule \"%s\"", state->rule->name),
		 state->editor_may_see
			 ? errdetail_internal("%s", state->listing.data)
			 : errdetail("You may not see the rule's faults."),
		 err_generic_string(PG_DIAG_TABLE_NAME, state->check.layer.name),
		 err_generic_string(PG_DIAG_CONSTRAINT_NAME, state->rule->name)));
}

/* Checks the edits under the active snapshot, and notes the regions. */
static void
make_pass(Enforcement *state, BoxList edited)
{
	FoundFaults *found;

	state->regions = (BoxList){0};
	found = find_faults(state, edited);
	if (found_faults_count(found) > 0)
		judge_faults(state, found);
	found_faults_free(found);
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
extend_claim(Enforcement *state, BoxSet *claimed, BoxList regions)
{
	Host *host = &state->memory.host;
	BoxList more = {0};
	BoxSet addition;

	for (size_t i = 0; i < regions.count; i++)
	{
		if (!box_set_covers(claimed, regions.items[i]))
			*ARRAY_PUSH(host, more) = regions.items[i];
	}
	if (more.count == 0)
		return false;
	addition = box_set_of(host, more);
	claim_region(state->catalog, state->rule->name, &addition);
	box_list_append(host, &claimed->boxes, more);
	*claimed = box_set_of(host, claimed->boxes);
	return true;
}

/*
 * Only a pass tells what region it depends on.  Claiming all of that in one
 * step, after the pass, keeps neighbours from deadlocking.
 */
static void
verify_edits(void *argument)
{
	Enforcement *state = argument;
	const BoxList edited = edits_since(state->edits, state->edits->verified);
	BoxSet claimed = {0};
	bool must_repeat;

	if (!check_is_local(&state->check))
		extend_claim(state, &claimed, (BoxList){&WHOLE_PLANE, 1});
	do
	{
		push_latest_snapshot();
		make_pass(state, edited);
		must_repeat = state->added_faults == 0 &&
					  extend_claim(state, &claimed, state->regions) &&
					  snapshot_is_outdated();
		PopActiveSnapshot();
	} while (must_repeat);
}

static void
read_for_editor(void (*function)(void *state), Enforcement *state)
{
	if (state->editor_may_see)
		function(state);
	else
		run_concealed(function, state);
}

void
enforce_rule(Edits *edits)
{
	const BoxList edited = edits_since(edits, edits->verified);
	ErrorContextCallback context = {
		error_context_stack, saved_rule_error_context, edits->rule_name};
	Enforcement state;

	if (!edits->must_verify || edited.count == 0)
		return;
	rule_catalog_connect(&edits->catalog);
	error_context_stack = &context;
	if (enforcement_start(&state, edits))
	{
		read_for_editor(verify_edits, &state);
		error_context_stack = context.previous;
		if (state.added_faults > 0)
			raise_violation(&state);
		identity_restore(state.editor);
	}
	error_context_stack = context.previous;
	rule_catalog_close();
	edits->verified = edits_mark(edits);
}

static void
find_faults_before_truncate(void *argument)
{
	Enforcement *state = argument;

	push_latest_snapshot();
	state->edits->before_truncate = find_former_faults(
		state, (BoxList){&WHOLE_PLANE, 1}, TopTransactionContext);
	PopActiveSnapshot();
}

static void
note_former_faults(void *argument)
{
	Edits *edits = argument;
	Enforcement state;

	rule_catalog_connect(&edits->catalog);
	if (enforcement_start(&state, edits))
	{
		read_for_editor(find_faults_before_truncate, &state);
		identity_restore(state.editor);
	}
	rule_catalog_close();
}

/*
 * The result cannot go stale: TRUNCATE's lock keeps every other transaction
 * from passing its own check.
 */
void
enforce_before_truncate(Edits *edits)
{
	if (edits->before_truncate != NULL)
		return;

	/* Layers that no check accepts can still be reloaded. */
	if (attempt(note_former_faults, edits) != NULL)
		edits->before_truncate =
			former_faults_create(NULL, NULL, TopTransactionContext);
	edits->truncated_in = GetCurrentSubTransactionId();
}
