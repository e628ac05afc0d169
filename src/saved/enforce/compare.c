/*
 * compare.c
 *	  Compares the current faults near some edits with the former ones.
 */
#include "postgres.h"

#include "utils/snapmgr.h"

#include "pg/type/datum.h"
#include "check/recheck.h"
#include "saved/runs/fingerprint.h"
#include "saved/runs/release_1_0.h"
#include "saved/enforce/compare.h"

static const Recheck *
find_faults(FaultComparison *comparison, const Check *check,
			RecheckRequest request, FoundFaults *found)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	const Recheck *recheck =
		check_recheck(check, &request, found->store, found->columns);

	for (size_t i = 0; i < recheck->region_count; i++)
		*ARRAY_PUSH(&memory.host, comparison->regions) = recheck->regions[i];
	identify_faults(check, found, NIL);
	return recheck;
}

/* A command does not see its own changes, nor those of later commands. */
static List *
copy_former_faults(FaultComparison *comparison, RecheckRequest request,
				   MemoryContext context)
{
	FoundFaults *found = found_faults_create(&comparison->edits->catalog);
	Check unlimited = comparison->check;
	MemoryContext caller;
	List *faults;

	unlimited.fault_limit = 0;
	PushCopiedSnapshot(GetActiveSnapshot());
	GetActiveSnapshot()->curcid =
		Min(GetActiveSnapshot()->curcid, comparison->edits->first_command);
	find_faults(comparison, &unlimited, request, found);
	PopActiveSnapshot();

	caller = MemoryContextSwitchTo(context);
	faults = copy_faults(found);
	MemoryContextSwitchTo(caller);
	found_faults_free(found);
	return faults;
}

List *
copy_all_former_faults(FaultComparison *comparison, MemoryContext context)
{
	return copy_former_faults(
		comparison, (RecheckRequest){comparison->profile, &WHOLE_PLANE, 1},
		context);
}

/* Any other fault is the same with the edits as without them. */
static bool
may_have_changed(const FaultCopy *fault, const Recheck *recheck)
{
	return recheck->is_full ||
		   box_set_intersects(&recheck->edited, fault->anchor);
}

/* The former faults that may have changed, with the twins of the current. */
static List *
find_former_faults(FaultComparison *comparison, const Recheck *recheck,
				   const List *current)
{
	FaultScope *scopes = palloc_extended(
		list_length(current) * sizeof(FaultScope), MCXT_ALLOC_HUGE);
	const RecheckRequest request = {
		comparison->profile, comparison->boxes.items, comparison->boxes.count,
		scopes, list_length(current)};
	const List *candidates;
	List *former = NIL;
	const ListCell *cell;

	foreach(cell, current)
	{
		const Box anchor = ((const FaultCopy *) lfirst(cell))->anchor;

		scopes[foreach_current_index(cell)] = (FaultScope){anchor, anchor};
	}
	if (comparison->edits->captured_in != InvalidSubTransactionId)
		candidates = comparison->edits->captured;
	else if (recheck->is_full)
		candidates = copy_all_former_faults(comparison, CurrentMemoryContext);
	else
		candidates =
			copy_former_faults(comparison, request, CurrentMemoryContext);
	foreach(cell, candidates)
	{
		if (may_have_changed(lfirst(cell), recheck))
			former = lappend(former, lfirst(cell));
	}
	return former;
}

/* Different shapes can have the same corners, and so the same place. */
static bool
have_same_location(const FaultCopy *a, const FaultCopy *b)
{
	if (a->location == NULL || b->location == NULL)
		return a->location == b->location;
	return VARSIZE(a->location) == VARSIZE(b->location) &&
		   memcmp(a->location, b->location, VARSIZE(a->location)) == 0;
}

/*
 * Strikes out each current fault together with its former twin, so that a
 * fault that stays makes room for no other.  An accepted one goes even with no
 * twin.
 */
static void
cancel_twins(List **current, int accepted_count, List **former)
{
	KnownFaults known = known_faults_create();
	FaultIdentity *identities = palloc_extended(
		list_length(*current) * sizeof(FaultIdentity), MCXT_ALLOC_HUGE);
	KnownFault **twins;
	List *current_left = NIL;
	List *former_left = NIL;
	ListCell *cell;

	foreach(cell, *former)
	{
		const FaultIdentity *identity =
			&((FaultCopy *) lfirst(cell))->identity;

		known_faults_add(&known, foreach_current_index(cell),
						 &identity->fingerprint, &identity->place);
	}
	foreach(cell, *current)
		identities[foreach_current_index(cell)] =
			((FaultCopy *) lfirst(cell))->identity;
	twins = known_faults_match(&known, identities, list_length(*current));

	foreach(cell, *current)
	{
		const int i = foreach_current_index(cell);
		const bool is_accepted = i < accepted_count;
		ListCell *twin = twins[i] != NULL
							 ? list_nth_cell(*former, (int) twins[i]->fault_id)
							 : NULL;

		if (twin != NULL &&
			(is_accepted || have_same_location(lfirst(cell), lfirst(twin))))
			lfirst(twin) = NULL;
		else if (!is_accepted)
			current_left = lappend(current_left, lfirst(cell));
	}
	foreach(cell, *former)
	{
		if (lfirst(cell) != NULL)
			former_left = lappend(former_left, lfirst(cell));
	}
	*current = current_left;
	*former = former_left;
}

/* Sorts the found faults that may have changed into accepted and open ones. */
static void
match_exceptions(const FaultComparison *comparison, const Recheck *recheck,
				 FoundFaults *found, List **accepted, List **open)
{
	const RuleFaults faults = {
		&comparison->edits->catalog, comparison->edits->rule_name,
		&comparison->check, found, .is_local = !recheck->is_full};
	KnownFaults exceptions = exceptions_read(&faults, GetActiveSnapshot());
	KnownFault **matches;
	ListCell *cell;

	convert_exceptions_of_1_0(&faults, GetActiveSnapshot(), &exceptions);
	matches = known_faults_match(&exceptions, found->identities,
								 found_faults_count(found));
	foreach(cell, copy_faults(found))
	{
		List **list =
			matches[foreach_current_index(cell)] != NULL ? accepted : open;

		if (may_have_changed(lfirst(cell), recheck))
			*list = lappend(*list, lfirst(cell));
	}
}

void
compare_faults(FaultComparison *comparison)
{
	FoundFaults *found = found_faults_create(&comparison->edits->catalog);
	const Recheck *recheck = find_faults(
		comparison, &comparison->check,
		(RecheckRequest){comparison->profile, comparison->boxes.items,
						 comparison->boxes.count},
		found);
	List *accepted = NIL;
	List *open = NIL;
	List *current;
	List *former;

	comparison->has_reshaped = false;
	comparison->growth = (Growth){NIL};
	comparison->is_cut_short =
		found_faults_count(found) == comparison->check.fault_limit;
	if (found_faults_count(found) > 0)
		match_exceptions(comparison, recheck, found, &accepted, &open);
	found_faults_free(found);
	comparison->has_open = open != NIL;
	if (open == NIL)
		return;

	current = list_concat_copy(accepted, open);
	former = find_former_faults(comparison, recheck, current);
	cancel_twins(&current, list_length(accepted), &former);
	comparison->has_reshaped = current != NIL;
	comparison->growth = find_growth(current, former);
}
