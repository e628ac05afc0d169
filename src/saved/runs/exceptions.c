/*
 * exceptions.c
 *	  Reads a rule's exceptions, and keeps them in step with its faults.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "storage/lmgr.h"
#include "utils/memutils.h"

#include "saved/runs/exceptions.h"
#include "saved/runs/fingerprint.h"

/* OFFSET keeps the plan a nested loop, whatever the statistics say. */
static const char matching_sql[] =
	"SELECT exception.* FROM unnest($2) AS wanted, LATERAL ("
	"	SELECT fault_id, fingerprint, place FROM @.de9im_exceptions"
	"	WHERE rule_name = $1 AND fingerprint = wanted OFFSET 0) AS exception "
	"UNION ALL "
	"SELECT fault_id, fingerprint, place FROM (SELECT DISTINCT unnest($3)) AS places (wanted), LATERAL ("
	"	SELECT * FROM @.de9im_exceptions WHERE place = wanted OFFSET 0) AS exception "
	"WHERE rule_name = $1";

/* Unlike UPDATE with a join, this can only look each row up by its key. */
static const char follow_sql[] =
	"INSERT INTO @.de9im_exceptions "
	"SELECT fault_id, rule_name, reason, accepted_by, accepted_at, new_fingerprint, 2, new_place "
	"FROM unnest($1, $2, $3) AS matched (id, new_fingerprint, new_place), LATERAL ("
	"	SELECT * FROM @.de9im_exceptions WHERE fault_id = id OFFSET 0) AS exception "
	"WHERE (fingerprint, fingerprint_version, place) IS DISTINCT FROM (new_fingerprint, 2, new_place) "
	"ON CONFLICT (fault_id) DO UPDATE "
	"SET (fingerprint, fingerprint_version, place) = (excluded.fingerprint, 2, excluded.place)";

static SPITupleTable *
read_matching(const RuleFaults *faults, Snapshot snapshot)
{
	List *fingerprints = NIL;
	List *places = NIL;

	for (size_t i = 0; i < found_faults_count(faults->found); i++)
	{
		FaultIdentity *identity = &faults->found->identities[i];

		fingerprints = lappend(fingerprints, &identity->fingerprint);
		places = lappend(places, &identity->place);
	}
	return rule_catalog_execute_at(
		faults->catalog, snapshot, matching_sql,
		ARGUMENTS(text_argument(faults->rule_name),
				  list_argument(fingerprints, UUIDOID),
				  list_argument(places, UUIDOID)));
}

KnownFaults
exceptions_read(const RuleFaults *faults, Snapshot snapshot)
{
	KnownFaults known = known_faults_create();
	SPITupleTable *rows;

	if (found_faults_count(faults->found) == 0)
		return known;
	rows =
		faults->is_local
			? read_matching(faults, snapshot)
			: rule_catalog_execute_at(
				  faults->catalog, snapshot,
				  "SELECT fault_id, fingerprint, place FROM @.de9im_exceptions "
				  "WHERE rule_name = $1",
				  ARGUMENTS(text_argument(faults->rule_name)));
	for (uint64 row = 0; row < rows->numvals; row++)
	{
		const NullableDatum place = result_value(rows, row, "place");

		known_faults_add(
			&known, DatumGetInt64(result_value(rows, row, "fault_id").value),
			DatumGetUUIDP(result_value(rows, row, "fingerprint").value),
			place.isnull ? NULL : DatumGetUUIDP(place.value))
			->is_accepted = true;
	}
	SPI_freetuptable(rows);
	return known;
}

void
exceptions_reserve_numbers(const RuleCatalog *catalog)
{
	const Oid sequence = rule_catalog_relation(catalog, "de9im_fault_ids");

	/* Without the lock, two of these could set the sequence back. */
	LockDatabaseObject(sequence, InvalidOid, 0, ExclusiveLock);
	rule_catalog_execute(
		catalog,
		"SELECT setval($1, taken) "
		"FROM @.de9im_fault_ids, (SELECT max(fault_id) FROM @.de9im_exceptions) AS e (taken) "
		"WHERE taken >= last_value + is_called::integer",
		ARGUMENTS({ObjectIdGetDatum(sequence), REGCLASSOID}));
	UnlockDatabaseObject(sequence, InvalidOid, 0, ExclusiveLock);
}

Argument
place_of_stored_fault(const SPITupleTable *rows, uint64 row)
{
	const NullableDatum location = result_value(rows, row, "location");
	pg_uuid_t *place = palloc0(sizeof(pg_uuid_t));

	if (!location.isnull)
		*place = location_place(
			location.value,
			DatumGetBool(result_value(rows, row, "is_bad_row").value));
	return (Argument){UUIDPGetDatum(place), UUIDOID, location.isnull};
}

/* Releases before 1.2 stored no place, but the last run has the location. */
static void
fill_in_places(const RuleCatalog *catalog, const char *rule_name)
{
	SPITupleTable *rows = rule_catalog_execute(
		catalog,
		"SELECT fault_id, location, is_bad_row FROM @.de9im_exceptions AS exception, LATERAL ("
		"	SELECT location, is_bad_row FROM @.de9im_faults"
		"	WHERE fault_id = exception.fault_id OFFSET 0) AS fault "
		"WHERE rule_name = $1 AND place IS NULL AND location IS NOT NULL",
		ARGUMENTS(text_argument(rule_name)));
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext row_context =
		AllocSetContextCreate(caller, "de9im place", ALLOCSET_DEFAULT_SIZES);

	for (uint64 row = 0; row < rows->numvals; row++)
	{
		MemoryContextSwitchTo(row_context);
		rule_catalog_execute(
			catalog,
			"UPDATE @.de9im_exceptions SET place = $2 WHERE fault_id = $1",
			ARGUMENTS({result_value(rows, row, "fault_id").value, INT8OID},
					  place_of_stored_fault(rows, row)));
		MemoryContextSwitchTo(caller);
		MemoryContextReset(row_context);
	}
	MemoryContextDelete(row_context);
	SPI_freetuptable(rows);
}

void
exceptions_adopt(const RuleCatalog *catalog, const char *rule_name)
{
	exceptions_reserve_numbers(catalog);
	rule_catalog_execute(
		catalog,
		"UPDATE @.de9im_exceptions AS exception SET fault_id = nextval($2) "
		"WHERE rule_name = $1 AND EXISTS ("
		"	SELECT FROM @.de9im_faults AS fault WHERE fault_id = exception.fault_id"
		"		AND (rule_name <> $1 OR fingerprint <> exception.fingerprint) OFFSET 0)",
		ARGUMENTS(text_argument(rule_name),
				  {ObjectIdGetDatum(
					   rule_catalog_relation(catalog, "de9im_fault_ids")),
				   REGCLASSOID}));
	fill_in_places(catalog, rule_name);
}

void
exceptions_follow(const RuleFaults *faults, KnownFaults *known,
				  KnownFault *const *matches)
{
	ArrayBuildState *ids = array_start(INT8OID);
	ArrayBuildState *fingerprints = array_start(UUIDOID);
	ArrayBuildState *places = array_start(UUIDOID);
	List *contested = NIL;

	for (size_t i = 0; i < found_faults_count(faults->found); i++)
	{
		FaultIdentity *identity = &faults->found->identities[i];

		/* One with no place may be from an earlier release. */
		if (matches[i] != NULL && matches[i]->is_accepted &&
			(matches[i]->is_outdated || !matches[i]->has_place))
		{
			array_add(ids, Int64GetDatum(matches[i]->fault_id));
			array_add(fingerprints, UUIDPGetDatum(&identity->fingerprint));
			accumArrayResult(places, UUIDPGetDatum(&identity->place),
							 !identity->has_location, UUIDOID,
							 CurrentMemoryContext);
		}
		if (known_fault_at(known, &identity->place) != NULL)
			contested = lappend(contested, &identity->place);
	}

	if (ids->nelems > 0)
		rule_catalog_execute(faults->catalog, follow_sql,
							 ARGUMENTS(array_argument(ids),
									   array_argument(fingerprints),
									   array_argument(places)));

	/*
	 * An exception that is left over, at a place that still has faults, is for
	 * one that was fixed.  It must not go to another there at a later run.
	 */
	if (contested != NIL)
		rule_catalog_execute(
			faults->catalog,
			"UPDATE @.de9im_exceptions AS exception SET place = NULL "
			"WHERE rule_name = $1 AND place = ANY ($2) AND NOT EXISTS ("
			"	SELECT FROM @.de9im_faults WHERE fault_id = exception.fault_id)",
			ARGUMENTS(text_argument(faults->rule_name),
					  list_argument(contested, UUIDOID)));
}
