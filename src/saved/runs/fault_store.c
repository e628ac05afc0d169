/*
 * fault_store.c
 *	  Replaces some or all of a rule's rows in de9im_faults.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "commands/sequence.h"
#include "miscadmin.h"

#include "saved/catalog/box_datum.h"
#include "saved/watch/extents.h"
#include "saved/runs/fault_store.h"
#include "saved/runs/fingerprint.h"
#include "saved/runs/release_1_0.h"

/* The found faults, each with its subscript in the array arguments. */
#define NUMBERED_FOUND                                                        \
	"(SELECT *, row_number() OVER () AS n FROM found) AS found"

/* After a local check, only those near it. */
static SPITupleTable *
read_stored(const FaultUpdate *update)
{
	const RuleFaults *faults = &update->faults;

	if (update->recheck != NULL)
		return extents_search(faults->catalog, faults->rule_name,
							  update->recheck->regions,
							  update->recheck->region_count);
	return rule_catalog_execute(
		faults->catalog,
		"SELECT fault_id, fingerprint, accepted FROM @.de9im_faults WHERE rule_name = $1",
		ARGUMENTS(text_argument(faults->rule_name)));
}

static bool
is_replaced(const FaultUpdate *update, const SPITupleTable *stored, uint64 row)
{
	return update->recheck == NULL ||
		   recheck_supersedes(update->recheck,
							  extents_scope(stored, row).anchor);
}

static pg_uuid_t *
stored_fingerprint(const SPITupleTable *stored, uint64 row)
{
	return DatumGetUUIDP(result_value(stored, row, "fingerprint").value);
}

/* Where ids repeat, a fault that stays may be just like a found one. */
static List *
staying_fingerprints(const FaultUpdate *update, const SPITupleTable *stored)
{
	List *fingerprints = NIL;

	for (uint64 row = 0; row < stored->numvals; row++)
	{
		if (!is_replaced(update, stored, row))
			fingerprints =
				lappend(fingerprints, stored_fingerprint(stored, row));
	}
	return fingerprints;
}

static void
add_stored(FaultUpdate *update, const SPITupleTable *stored)
{
	for (uint64 row = 0; row < stored->numvals; row++)
	{
		KnownFault *fault = known_faults_add(
			&update->known,
			DatumGetInt64(result_value(stored, row, "fault_id").value),
			stored_fingerprint(stored, row), NULL);

		/* One that stays keeps its number and its exception. */
		fault->is_stored = is_replaced(update, stored, row);
		fault->is_matched = !fault->is_stored;
		update->replaced_count += fault->is_stored;
		update->replaced_accepted +=
			fault->is_stored &&
			DatumGetBool(result_value(stored, row, "accepted").value);
	}
}

void
fault_update_start(FaultUpdate *update)
{
	const RuleFaults *faults = &update->faults;
	SPITupleTable *stored = read_stored(update);

	Assert(faults->is_local == (update->recheck != NULL));
	if (!faults->is_local)
		exceptions_adopt(faults->catalog, faults->rule_name);
	identify_faults(faults->check, faults->found,
					staying_fingerprints(update, stored));

	/* Exceptions come first, so that they have the first claim on a fault. */
	update->known = exceptions_read(faults, InvalidSnapshot);
	convert_exceptions_of_1_0(faults, InvalidSnapshot, &update->known);
	add_stored(update, stored);
	if (update->former != NULL && update->former->profile == PROFILE_UNKNOWN)
		convert_faults_of_1_0(faults, &update->known);
	SPI_freetuptable(stored);

	update->matches =
		known_faults_match(&update->known, faults->found->identities,
						   found_faults_count(faults->found));
}

/* The numbers of the faults to be replaced, or of those that are gone. */
static Argument
stored_ids(const FaultUpdate *update, bool only_fixed)
{
	ArrayBuildState *ids = array_start(INT8OID);
	HASH_SEQ_STATUS scan;
	const KnownFault *fault;

	hash_seq_init(&scan, update->known.by_id);
	while ((fault = hash_seq_search(&scan)) != NULL)
	{
		if (fault->is_stored && !(only_fixed && fault->is_matched))
			array_add(ids, Int64GetDatum(fault->fault_id));
	}
	return array_argument(ids);
}

static void
remove_replaced(const FaultUpdate *update, bool keeps_fixed)
{
	const RuleCatalog *catalog = update->faults.catalog;

	rule_catalog_execute(
		catalog,
		"WITH fixed AS (DELETE FROM @.de9im_fixed_faults WHERE rule_name = $1) "
		"UPDATE @.de9im_faults SET is_new = false WHERE rule_name = $1 AND is_new",
		ARGUMENTS(text_argument(update->faults.rule_name)));
	if (update->replaced_count == 0)
		return;
	if (keeps_fixed)
		rule_catalog_execute(
			catalog,
			"INSERT INTO @.de9im_fixed_faults "
			"SELECT fault_id, rule_name, id, other_id, location, reach, message "
			"FROM @.de9im_faults WHERE fault_id = ANY ($1)",
			ARGUMENTS(stored_ids(update, true)));
	rule_catalog_execute(
		catalog,
		"WITH extents AS ("
		"	DELETE FROM @.de9im_fault_extents WHERE fault_id = ANY ($1)) "
		"DELETE FROM @.de9im_faults WHERE fault_id = ANY ($1)",
		ARGUMENTS(stored_ids(update, false)));
}

static Argument
extent_bounds(FoundFaults *found)
{
	ArrayBuildState *bounds = array_start(BOXOID);

	while (found_faults_next(found))
		array_add(bounds, extents_bounds(box_from_datum(
							  found_value(found, FOUND_EXTENT))));
	return array_argument(bounds);
}

static void
insert_found(const FaultUpdate *update, bool with_extents)
{
	const RuleCatalog *catalog = update->faults.catalog;
	const Oid sequence = rule_catalog_relation(catalog, "de9im_fault_ids");
	const Argument name = text_argument(update->faults.rule_name);
	FoundFaults *found = update->faults.found;
	const Argument bounds =
		with_extents ? extent_bounds(found) : (Argument){0};
	EphemeralNamedRelationData relation = {
		.md = {.name = "found",
			   .tupdesc = found->columns,
			   .enrtype = ENR_NAMED_TUPLESTORE,
			   .enrtuples = 1},
		.reldata = found->store};
	ArrayBuildState *ids = array_start(INT8OID);
	ArrayBuildState *accepted = array_start(BOOLOID);
	ArrayBuildState *fingerprints = array_start(UUIDOID);
	ArrayBuildState *is_new = array_start(BOOLOID);

	for (size_t i = 0; i < found_faults_count(found); i++)
	{
		const KnownFault *known = update->matches[i];

		CHECK_FOR_INTERRUPTS();
		array_add(ids, Int64GetDatum(known != NULL
										 ? known->fault_id
										 : nextval_internal(sequence, false)));
		array_add(accepted, BoolGetDatum(known != NULL && known->is_accepted));
		array_add(fingerprints,
				  UUIDPGetDatum(&found->identities[i].fingerprint));
		array_add(is_new, BoolGetDatum(update->former != NULL &&
									   (known == NULL || !known->is_stored)));
	}

	SPI_register_relation(&relation);
	rule_catalog_execute(
		catalog,
		"INSERT INTO @.de9im_faults SELECT $2[n], $1, id, other_id, matrix,"
		"	location, reach, message, $3[n], $4[n], nearest_id,"
		"	nearest_distance, $5[n], 2, is_bad_row FROM " NUMBERED_FOUND,
		ARGUMENTS(name, array_argument(ids), array_argument(accepted),
				  array_argument(fingerprints), array_argument(is_new)));
	if (with_extents)
		rule_catalog_execute(
			catalog,
			"INSERT INTO @.de9im_fault_extents SELECT $2[n], $1, anchor, extent, $3[n] "
			"FROM " NUMBERED_FOUND " WHERE anchor IS NOT NULL",
			ARGUMENTS(name, array_argument(ids), bounds));
	SPI_unregister_relation(relation.md.name);
}

void
fault_update_finish(FaultUpdate *update, RunRecord *run, bool keeps_fixed)
{
	const size_t count = found_faults_count(update->faults.found);

	run->fault_count = (int64) count;
	for (size_t i = 0; i < count; i++)
		run->accepted_count +=
			update->matches[i] != NULL && update->matches[i]->is_accepted;
	if (update->faults.is_local)
	{
		run->fault_count +=
			update->former->fault_count - update->replaced_count;
		run->accepted_count +=
			update->former->accepted_count - update->replaced_accepted;
	}
	Assert(0 <= run->accepted_count &&
		   run->accepted_count <= run->fault_count);

	run_record_write(update->faults.catalog, update->faults.rule_name, run);
	remove_replaced(update, keeps_fixed);
	if (count == 0)
		return;
	insert_found(update, run->signature != NO_SIGNATURE);
	exceptions_follow(&update->faults, &update->known, update->matches);
}
