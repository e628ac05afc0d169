/*
 * known_faults.c
 *	  Matches the faults that a check finds with those that have a number.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"

#include "saved/runs/known_faults.h"

typedef struct FingerprintEntry
{
	pg_uuid_t print;
	KnownFault *fault;
} FingerprintEntry;

static HTAB *
create_table(Size key_size, Size entry_size)
{
	const HASHCTL entries = {.keysize = key_size,
							 .entrysize = entry_size,
							 .hcxt = CurrentMemoryContext};

	return hash_create("de9im known faults", 64, &entries,
					   HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

KnownFaults
known_faults_create(void)
{
	return (KnownFaults){
		create_table(sizeof(int64), sizeof(KnownFault)),
		create_table(sizeof(pg_uuid_t), sizeof(FingerprintEntry))};
}

void
known_faults_add_alias(KnownFaults *known, KnownFault *fault,
					   const pg_uuid_t *print)
{
	bool found;
	FingerprintEntry *entry =
		hash_search(known->by_fingerprint, print, HASH_ENTER, &found);

	if (!found)
		entry->fault = fault;
}

static bool
is_version_1(const SPITupleTable *rows, uint64 row)
{
	return SPI_fnumber(rows->tupdesc, "fingerprint_version") <= 0 ||
		   DatumGetInt16(
			   result_value(rows, row, "fingerprint_version").value) == 1;
}

KnownFault *
known_faults_add_row(KnownFaults *known, const SPITupleTable *rows, uint64 row)
{
	const int64 fault_id =
		DatumGetInt64(result_value(rows, row, "fault_id").value);
	bool found;
	KnownFault *fault =
		hash_search(known->by_id, &fault_id, HASH_ENTER, &found);

	CHECK_FOR_INTERRUPTS();
	if (!found)
		*fault = (KnownFault){fault_id};
	known_faults_add_alias(
		known, fault,
		DatumGetUUIDP(result_value(rows, row, "fingerprint").value));
	known->has_version_1 |= is_version_1(rows, row);
	return fault;
}

static void
add_exceptions(KnownFaults *known, SPITupleTable *rows)
{
	for (uint64 row = 0; row < rows->numvals; row++)
		known_faults_add_row(known, rows, row)->is_accepted = true;
	SPI_freetuptable(rows);
}

void
known_faults_add_exceptions(KnownFaults *known, const RuleCatalog *catalog,
							const char *rule_name)
{
	add_exceptions(known,
				   rule_catalog_execute(
					   catalog,
					   "SELECT * FROM @.de9im_exceptions WHERE rule_name = $1",
					   ARGUMENTS(text_argument(rule_name))));
}

Version1Rows
version_1_for_exceptions(const RuleCatalog *catalog, Snapshot snapshot,
						 const char *rule_name)
{
	const SPITupleTable *old = rule_catalog_execute_at(
		catalog, snapshot,
		"SELECT FROM @.de9im_exceptions "
		"WHERE rule_name = $1 AND fingerprint_version = 1 LIMIT 1",
		ARGUMENTS(text_argument(rule_name)));

	return old->numvals > 0 ? VERSION_1_NEARBY_ROWS : VERSION_1_UNWANTED;
}

void
known_faults_add_exceptions_for(KnownFaults *known, const RuleCatalog *catalog,
								Snapshot snapshot, const char *rule_name,
								const Fingerprints *prints, size_t count)
{
	List *wanted = NIL;

	for (size_t i = 0; i < count; i++)
	{
		wanted =
			lappend(wanted, unconstify(pg_uuid_t *, &prints[i].version_1));
		wanted =
			lappend(wanted, unconstify(pg_uuid_t *, &prints[i].version_2));
	}

	/* OFFSET keeps the plan a nested loop, whatever the statistics say. */
	add_exceptions(
		known,
		rule_catalog_execute_at(
			catalog, snapshot,
			"SELECT exception.* FROM unnest($2) AS wanted, LATERAL ("
			"	SELECT * FROM @.de9im_exceptions"
			"	WHERE rule_name = $1 AND fingerprint = wanted OFFSET 0) AS exception",
			ARGUMENTS(text_argument(rule_name),
					  list_argument(wanted, UUIDOID))));
}

static KnownFault *
find_unmatched(const KnownFaults *known, const pg_uuid_t *print)
{
	const FingerprintEntry *entry =
		hash_search(known->by_fingerprint, print, HASH_FIND, NULL);

	return entry != NULL && !entry->fault->is_found ? entry->fault : NULL;
}

KnownFault *
known_faults_match(const KnownFaults *known, const Fingerprints *prints)
{
	KnownFault *fault = find_unmatched(known, &prints->version_2);
	KnownFault *older = find_unmatched(known, &prints->version_1);

	if (older != NULL &&
		(fault == NULL || (older->is_accepted && !fault->is_accepted)))
		fault = older;
	if (fault != NULL)
		fault->is_found = true;
	return fault;
}
