/*
 * release_1_0.c
 *	  Converts the fingerprints that release 1.0 stored.
 *
 * Their fingerprint_version is 1, and row_fingerprint is their recipe.  A hash
 * can be converted only by finding its fault again, so an exception that has
 * lapsed keeps its old one for good.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/memutils.h"

#include "saved/runs/digest.h"
#include "saved/runs/fingerprint.h"
#include "saved/runs/release_1_0.h"
#include "saved/runs/row_fingerprint.h"

static bool
has_exceptions_of_1_0(const RuleFaults *faults, Snapshot snapshot)
{
	return rule_catalog_execute_at(
			   faults->catalog, snapshot,
			   "SELECT FROM @.de9im_exceptions "
			   "WHERE rule_name = $1 AND fingerprint_version = 1 LIMIT 1",
			   ARGUMENTS(text_argument(faults->rule_name)))
			   ->numvals > 0;
}

static Argument
fingerprints_of_1_0(const RuleFaults *faults)
{
	const RowDigests *rows = row_digests_read(
		faults->check, faults->found,
		faults->is_local ? ROWS_AT_ALL_FAULTS : ROWS_OF_ALL_FAULTS);
	HTAB *taken = digest_set_create();
	ArrayBuildState *fingerprints = array_start(UUIDOID);

	while (found_faults_next(faults->found))
	{
		pg_uuid_t fingerprint =
			digest_set_take(taken, row_fingerprint(rows, faults->found));

		array_add(fingerprints, UUIDPGetDatum(&fingerprint));
	}
	return array_argument(fingerprints);
}

void
convert_exceptions_of_1_0(const RuleFaults *faults, Snapshot snapshot,
						  KnownFaults *known)
{
	const SPITupleTable *rows;
	Argument wanted;

	if (found_faults_count(faults->found) == 0 ||
		!has_exceptions_of_1_0(faults, snapshot))
		return;
	wanted = fingerprints_of_1_0(faults);
	rows = rule_catalog_execute_at(
		faults->catalog, snapshot,
		"SELECT fault_id, number - 1 AS item "
		"FROM unnest($2) WITH ORDINALITY AS found (wanted, number), LATERAL ("
		"	SELECT fault_id FROM @.de9im_exceptions"
		"	WHERE rule_name = $1 AND fingerprint = wanted OFFSET 0) AS exception",
		ARGUMENTS(text_argument(faults->rule_name), wanted));
	for (uint64 row = 0; row < rows->numvals; row++)
	{
		const int64 item =
			DatumGetInt64(result_value(rows, row, "item").value);
		KnownFault *exception = known_faults_add(
			known, DatumGetInt64(result_value(rows, row, "fault_id").value),
			&faults->found->identities[item].fingerprint, NULL);

		exception->is_accepted = exception->is_outdated = true;
	}
}

void
convert_faults_of_1_0(const RuleFaults *faults, KnownFaults *known)
{
	SPITupleTable *rows = rule_catalog_execute(
		faults->catalog,
		"SELECT fault_id, id, other_id, location FROM @.de9im_faults "
		"WHERE rule_name = $1 AND fingerprint_version = 1 AND location IS NOT NULL",
		ARGUMENTS(text_argument(faults->rule_name)));
	MemoryContext caller = MemoryContextSwitchTo(faults->found->row_context);

	for (uint64 row = 0; row < rows->numvals; row++)
	{
		const pg_uuid_t fingerprint =
			location_fingerprint(faults->check, result_text(rows, row, "id"),
								 result_text(rows, row, "other_id"),
								 result_value(rows, row, "location").value);

		known_faults_add(
			known, DatumGetInt64(result_value(rows, row, "fault_id").value),
			&fingerprint, NULL)
			->is_outdated = true;
		MemoryContextReset(CurrentMemoryContext);
	}
	MemoryContextSwitchTo(caller);
	SPI_freetuptable(rows);
}
