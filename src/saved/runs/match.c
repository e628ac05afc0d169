/*
 * match.c
 *	  Matches the faults that a check finds with those that are known.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "saved/runs/digest.h"
#include "saved/runs/match.h"

typedef struct KnownDigest
{
	pg_uuid_t key;
	KnownFault *fault; /* for a place, the head of a list */
} KnownDigest;

KnownFaults
known_faults_create(void)
{
	const HASHCTL by_id = {.keysize = sizeof(int64),
						   .entrysize = sizeof(KnownFault),
						   .hcxt = CurrentMemoryContext};

	return (KnownFaults){hash_create("de9im known faults", 64, &by_id,
									 HASH_ELEM | HASH_BLOBS | HASH_CONTEXT),
						 digest_table_create(sizeof(KnownDigest)),
						 digest_table_create(sizeof(KnownDigest))};
}

KnownFault *
known_faults_add(KnownFaults *known, int64 fault_id,
				 const pg_uuid_t *fingerprint, const pg_uuid_t *place)
{
	bool found;
	KnownFault *fault =
		hash_search(known->by_id, &fault_id, HASH_ENTER, &found);
	KnownDigest *entry;

	CHECK_FOR_INTERRUPTS();
	if (!found)
		*fault = (KnownFault){fault_id};
	entry =
		hash_search(known->by_fingerprint, fingerprint, HASH_ENTER, &found);
	if (!found)
		entry->fault = fault;
	if (place != NULL && !fault->has_place)
	{
		entry = hash_search(known->by_place, place, HASH_ENTER, &found);
		fault->has_place = true;
		fault->next_at_place = found ? entry->fault : NULL;
		entry->fault = fault;
	}
	return fault;
}

KnownFault *
known_fault_at(KnownFaults *known, const pg_uuid_t *place)
{
	KnownDigest *entry = hash_search(known->by_place, place, HASH_FIND, NULL);

	if (entry == NULL)
		return NULL;
	while (entry->fault != NULL && entry->fault->is_matched)
		entry->fault = entry->fault->next_at_place;
	return entry->fault;
}

static KnownFault *
known_fault_with(const KnownFaults *known, const pg_uuid_t *fingerprint)
{
	const KnownDigest *entry =
		hash_search(known->by_fingerprint, fingerprint, HASH_FIND, NULL);

	return entry != NULL && !entry->fault->is_matched ? entry->fault : NULL;
}

static KnownFault *
mark_matched(KnownFault *fault)
{
	CHECK_FOR_INTERRUPTS();
	Assert(fault == NULL || !fault->is_matched);
	if (fault != NULL)
		fault->is_matched = true;
	return fault;
}

KnownFault **
known_faults_match(KnownFaults *known, const FaultIdentity *faults,
				   size_t count)
{
	KnownFault **matches =
		palloc_extended(count * sizeof(KnownFault *), MCXT_ALLOC_HUGE);

	for (size_t i = 0; i < count; i++)
		matches[i] =
			mark_matched(known_fault_with(known, &faults[i].fingerprint));
	for (size_t i = 0; i < count; i++)
	{
		if (matches[i] != NULL)
			continue;
		matches[i] = mark_matched(known_fault_at(known, &faults[i].place));
		if (matches[i] != NULL)
			matches[i]->is_outdated = true;
	}
	return matches;
}
