/*
 * fault_store.c
 *	  Replaces some or all of a rule's rows in de9im_faults.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "commands/sequence.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/memutils.h"

#include "saved/catalog/box_datum.h"
#include "saved/watch/extents.h"
#include "saved/runs/fault_store.h"

/* What the store adds to the columns of a found fault. */
enum
{
	NUMBERED_FAULT_ID = FOUND_COLUMNS,
	NUMBERED_ACCEPTED,
	NUMBERED_FINGERPRINT,
	NUMBERED_IS_NEW,
	NUMBERED_BOUNDS,
	NUMBERED_COLUMNS
};

/* Of a fault that release 1.0 stored, we want what version 2 hashes. */
#define SELECT_STORED                                                            \
	"SELECT fault_id, fingerprint, fingerprint_version, accepted, id, other_id," \
	"	CASE fingerprint_version WHEN 1 THEN location END AS location "            \
	"FROM @.de9im_faults WHERE rule_name = $1"

static SPITupleTable *
read_stored(const FaultUpdate *update)
{
	return rule_catalog_execute(update->catalog, SELECT_STORED,
								ARGUMENTS(text_argument(update->rule_name)));
}

/* So an exception of 1.0's survives an edit made before the first new run. */
static void
add_version_2(FaultUpdate *update, Fingerprinter *printer,
			  const SPITupleTable *stored)
{
	MemoryContext caller = MemoryContextSwitchTo(update->found->row_context);

	for (uint64 row = 0; row < stored->numvals; row++)
	{
		const NullableDatum location = result_value(stored, row, "location");
		pg_uuid_t print;

		if (location.isnull)
			continue;
		print = fingerprint_location(printer, result_text(stored, row, "id"),
									 result_text(stored, row, "other_id"),
									 location.value);
		known_faults_add_alias(
			&update->known, known_faults_add_row(&update->known, stored, row),
			&print);
		MemoryContextReset(CurrentMemoryContext);
	}
	MemoryContextSwitchTo(caller);
}

static bool
is_replaced(const FaultUpdate *update, const SPITupleTable *stored, uint64 row)
{
	return update->recheck == NULL ||
		   recheck_supersedes(update->recheck,
							  extents_scope(stored, row).anchor);
}

static void
add_replaced(FaultUpdate *update, const SPITupleTable *stored)
{
	for (uint64 row = 0; row < stored->numvals; row++)
	{
		if (!is_replaced(update, stored, row))
			continue;
		known_faults_add_row(&update->known, stored, row)->is_stored = true;
		update->replaced_count++;
		update->replaced_accepted +=
			DatumGetBool(result_value(stored, row, "accepted").value);
	}
}

static void
start_full_update(FaultUpdate *update, const Check *check)
{
	SPITupleTable *stored = read_stored(update);
	KnownFaults *known = &update->known;
	Fingerprinter *printer;

	known_faults_add_exceptions(known, update->catalog, update->rule_name);
	add_replaced(update, stored);
	printer = fingerprinter_start(check, update->found,
								  known->has_version_1 ? VERSION_1_ALL_ROWS
													   : VERSION_1_UNWANTED);
	if (known->has_version_1)
		add_version_2(update, printer, stored);
	SPI_freetuptable(stored);
	update->prints = fingerprinter_take_all(printer, update->found);
	fingerprinter_end(printer);
}

static void
match_local_faults(FaultUpdate *update, const Check *check)
{
	const SPITupleTable *stored = update->nearby;
	Fingerprinter *printer = fingerprinter_start(
		check, update->found,
		version_1_for_exceptions(update->catalog, InvalidSnapshot,
								 update->rule_name));

	/* Where ids repeat, a fault that stays may be just like a found one. */
	for (uint64 row = 0; row < stored->numvals; row++)
	{
		if (!is_replaced(update, stored, row))
			fingerprinter_reserve(
				printer,
				DatumGetUUIDP(result_value(stored, row, "fingerprint").value));
	}
	update->prints = fingerprinter_take_all(printer, update->found);
	fingerprinter_end(printer);
	known_faults_add_exceptions_for(
		&update->known, update->catalog, InvalidSnapshot, update->rule_name,
		update->prints, found_faults_count(update->found));
}

void
fault_update_start(FaultUpdate *update, const Check *check)
{
	update->known = known_faults_create();
	if (update->recheck == NULL)
	{
		start_full_update(update, check);
		return;
	}
	if (found_faults_count(update->found) > 0)
		match_local_faults(update, check);
	add_replaced(update, update->nearby);
}

static TupleDesc
numbered_columns(const FoundFaults *found)
{
	TupleDesc columns = CreateTemplateTupleDesc(NUMBERED_COLUMNS);

	for (int i = 1; i <= FOUND_COLUMNS; i++)
		TupleDescCopyEntry(columns, i, found->columns, i);
	TupleDescInitEntry(columns, NUMBERED_FAULT_ID + 1, "fault_id", INT8OID, -1,
					   0);
	TupleDescInitEntry(columns, NUMBERED_ACCEPTED + 1, "accepted", BOOLOID, -1,
					   0);
	TupleDescInitEntry(columns, NUMBERED_FINGERPRINT + 1, "fingerprint",
					   UUIDOID, -1, 0);
	TupleDescInitEntry(columns, NUMBERED_IS_NEW + 1, "is_new", BOOLOID, -1, 0);
	TupleDescInitEntry(columns, NUMBERED_BOUNDS + 1, "bounds", BOXOID, -1, 0);
	return columns;
}

/* Gives each found fault its number, and adds it to the run's counts. */
static EphemeralNamedRelationData
number_faults(FaultUpdate *update, RunRecord *run, bool is_first_run)
{
	const Oid sequence =
		rule_catalog_relation(update->catalog, "de9im_fault_ids");
	FoundFaults *found = update->found;
	const EphemeralNamedRelationData numbered = {
		.md = {.name = "found",
			   .tupdesc = numbered_columns(found),
			   .enrtype = ENR_NAMED_TUPLESTORE,
			   .enrtuples = 1},
		.reldata = tuplestore_begin_heap(false, false, work_mem)};

	for (size_t i = 0; found_faults_next(found); i++)
	{
		Fingerprints prints = update->prints[i];
		const KnownFault *known = known_faults_match(&update->known, &prints);
		const bool is_accepted = known != NULL && known->is_accepted;
		Datum values[NUMBERED_COLUMNS];
		bool nulls[NUMBERED_COLUMNS] = {false};

		memcpy(values, found->slot->tts_values, FOUND_COLUMNS * sizeof(Datum));
		memcpy(nulls, found->slot->tts_isnull, FOUND_COLUMNS * sizeof(bool));
		values[NUMBERED_FAULT_ID] =
			Int64GetDatum(known != NULL ? known->fault_id
										: nextval_internal(sequence, false));
		values[NUMBERED_ACCEPTED] = BoolGetDatum(is_accepted);
		values[NUMBERED_FINGERPRINT] = UUIDPGetDatum(&prints.version_2);
		values[NUMBERED_IS_NEW] = BoolGetDatum(
			!is_first_run && (known == NULL || !known->is_stored));
		values[NUMBERED_BOUNDS] =
			extents_bounds(box_from_datum(found_value(found, FOUND_EXTENT)));
		tuplestore_putvalues(numbered.reldata, numbered.md.tupdesc, values,
							 nulls);
		run->fault_count++;
		run->accepted_count += is_accepted;
	}
	return numbered;
}

/* The numbers of the faults to be replaced, or of those that are gone. */
static Argument
stored_ids(const FaultUpdate *update, bool only_fixed)
{
	ArrayBuildState *ids =
		initArrayResult(INT8OID, CurrentMemoryContext, false);
	HASH_SEQ_STATUS scan;
	const KnownFault *fault;

	hash_seq_init(&scan, update->known.by_id);
	while ((fault = hash_seq_search(&scan)) != NULL)
	{
		if (fault->is_stored && !(only_fixed && fault->is_found))
			accumArrayResult(ids, Int64GetDatum(fault->fault_id), false,
							 INT8OID, CurrentMemoryContext);
	}
	return (Argument){makeArrayResult(ids, CurrentMemoryContext),
					  INT8ARRAYOID};
}

static void
remove_replaced(const FaultUpdate *update, bool keeps_fixed)
{
	const RuleCatalog *catalog = update->catalog;
	const Argument name = text_argument(update->rule_name);

	rule_catalog_execute(
		catalog,
		"WITH fixed AS (DELETE FROM @.de9im_fixed_faults WHERE rule_name = $1) "
		"UPDATE @.de9im_faults SET is_new = false WHERE rule_name = $1 AND is_new",
		ARGUMENTS(name));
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

static void
insert_found(const FaultUpdate *update, bool with_extents)
{
	const RuleCatalog *catalog = update->catalog;
	const Argument name = text_argument(update->rule_name);

	rule_catalog_execute(
		catalog,
		"INSERT INTO @.de9im_faults SELECT fault_id, $1, id, other_id, matrix,"
		"	location, reach, message, accepted, fingerprint, nearest_id,"
		"	nearest_distance, is_new, 2 FROM found",
		ARGUMENTS(name));
	if (with_extents)
		rule_catalog_execute(
			catalog,
			"INSERT INTO @.de9im_fault_extents "
			"SELECT fault_id, $1, anchor, extent, bounds FROM found WHERE anchor IS NOT NULL",
			ARGUMENTS(name));
	if (update->known.has_version_1)
		rule_catalog_execute(
			catalog,
			"UPDATE @.de9im_exceptions AS exception "
			"SET (fingerprint, fingerprint_version) = (found.fingerprint, 2) "
			"FROM found WHERE exception.fault_id = found.fault_id"
			"	AND found.accepted AND rule_name = $1 AND fingerprint_version = 1",
			ARGUMENTS(name));
}

void
fault_update_finish(FaultUpdate *update, RunRecord *run,
					const RunRecord *former, bool keeps_fixed)
{
	EphemeralNamedRelationData numbered;

	if (update->recheck != NULL)
	{
		run->fault_count = former->fault_count - update->replaced_count;
		run->accepted_count =
			former->accepted_count - update->replaced_accepted;
	}
	numbered = number_faults(update, run, former == NULL);

	run_record_write(update->catalog, update->rule_name, run);
	remove_replaced(update, keeps_fixed);
	if (found_faults_count(update->found) > 0)
	{
		SPI_register_relation(&numbered);
		insert_found(update, run->signature != NO_SIGNATURE);
		SPI_unregister_relation(numbered.md.name);
	}
	tuplestore_end(numbered.reldata);
}
