/*
 * faults.c
 *	  Runs a saved rule, and puts what it finds in de9im_faults.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "commands/sequence.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/hsearch.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/typcache.h"

#include "pg/type/datum.h"
#include "check/saved/faults.h"
#include "check/saved/fingerprint.h"

/* Those of de9im_faults.  From ID to MESSAGE, they are de9im_check's. */
typedef enum Column
{
	COLUMN_FAULT_ID,
	COLUMN_RULE_NAME,
	COLUMN_ID,
	COLUMN_OTHER_ID,
	COLUMN_MATRIX,
	COLUMN_LOCATION,
	COLUMN_REACH,
	COLUMN_MESSAGE,
	COLUMN_ACCEPTED,
	COLUMN_FINGERPRINT,
	COLUMN_COUNT
} Column;

#define CHECK_COLUMNS (COLUMN_MESSAGE - COLUMN_ID + 1)

typedef struct ListedFault
{
	Datum values[COLUMN_COUNT];
	bool nulls[COLUMN_COUNT];
} ListedFault;

/* A fault that already has a number, from the last run or an exception. */
typedef struct KnownFault
{
	pg_uuid_t fingerprint;
	int64 fault_id;
	bool accepted;
} KnownFault;

typedef struct Refresh
{
	const RuleCatalog *ledger;
	const SavedRule *rule;
	TupleDesc row_type;
	Tuplestorestate *found; /* by the check */
	TupleTableSlot *slot;
	MemoryContext context;
	MemoryContext row_context;
	Fingerprinter *printer;
} Refresh;

static Refresh
refresh_start(const RuleCatalog *ledger, const SavedRule *rule)
{
	TupleDesc row_type = lookup_rowtype_tupdesc_copy(
		rule_catalog_type(ledger, "de9im_faults"), -1);
	TupleDesc check_type = CreateTemplateTupleDesc(CHECK_COLUMNS);

	if (row_type->natts != COLUMN_COUNT)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("the columns of de9im_faults were changed")));
	for (int i = 1; i <= CHECK_COLUMNS; i++)
		TupleDescCopyEntry(check_type, i, row_type, COLUMN_ID + i);

	return (Refresh){
		.ledger = ledger,
		.rule = rule,
		.row_type = row_type,
		.found = tuplestore_begin_heap(false, false, work_mem),
		.slot = MakeSingleTupleTableSlot(check_type, &TTSOpsMinimalTuple),
		.context = CurrentMemoryContext,
		.row_context = AllocSetContextCreate(
			CurrentMemoryContext, "de9im fault", ALLOCSET_DEFAULT_SIZES)};
}

/*
 * Steps through the check's result, with memory for one row as the current
 * context.  At the end it restores the context, and can start again.
 */
static bool
next_fault(Refresh *refresh, ListedFault *fault)
{
	TupleTableSlot *slot = refresh->slot;

	CHECK_FOR_INTERRUPTS();
	MemoryContextSwitchTo(refresh->context);
	MemoryContextReset(refresh->row_context);
	if (!tuplestore_gettupleslot(refresh->found, true, false, slot))
	{
		tuplestore_rescan(refresh->found);
		return false;
	}
	slot_getallattrs(slot);
	*fault = (ListedFault){0};
	for (int i = 0; i < CHECK_COLUMNS; i++)
	{
		fault->values[COLUMN_ID + i] = slot->tts_values[i];
		fault->nulls[COLUMN_ID + i] = slot->tts_isnull[i];
	}
	MemoryContextSwitchTo(refresh->row_context);
	return true;
}

static char *
fault_text(const ListedFault *fault, Column column)
{
	return fault->nulls[column] ? NULL
								: TextDatumGetCString(fault->values[column]);
}

/* All that reads the layers. */
static void
find_faults(Refresh *refresh)
{
	const Identity caller = saved_rule_assume_owner(refresh->rule);
	const Check check = saved_rule_prepare(refresh->ledger, refresh->rule);
	ListedFault fault;

	/* The snapshot comes after the locks, to see the work of whoever had them.
	 */
	CommandCounterIncrement();
	PushCopiedSnapshot(GetTransactionSnapshot());
	check_execute(&check, refresh->found, refresh->slot->tts_tupleDescriptor);

	refresh->printer = fingerprinter_start(&check);
	while (next_fault(refresh, &fault))
		fingerprinter_announce(refresh->printer, fault_text(&fault, COLUMN_ID),
							   fault_text(&fault, COLUMN_OTHER_ID));
	fingerprinter_read_layers(refresh->printer);

	PopActiveSnapshot();
	identity_restore(caller);
}

static void
record_run(const RuleCatalog *ledger, const SavedRule *rule)
{
	const Reference *other = rule->other.table;

	/*
	 * This saves the latest names.  Being an update, it also fails any other
	 * run whose snapshot is too old to see the faults of this one.
	 */
	saved_rule_write(ledger, rule, true);
	rule_catalog_write(
		ledger,
		"INSERT INTO @.de9im_runs "
		"VALUES ($1, statement_timestamp(), $2, array_remove(ARRAY[$3, $4], NULL)) "
		"ON CONFLICT (rule_name) DO UPDATE SET (run_at, run_as, layers) "
		"= (excluded.run_at, excluded.run_as, excluded.layers)",
		ARGUMENTS(text_argument(rule->name),
				  {ObjectIdGetDatum(rule->owner->oid), REGROLEOID},
				  {ObjectIdGetDatum(rule->layer.table->oid), REGCLASSOID},
				  {ObjectIdGetDatum(other ? other->oid : 0), REGCLASSOID,
				   other == NULL}));
}

/* Removes the faults of the last run, and returns them with the exceptions. */
static HTAB *
take_known_faults(const RuleCatalog *ledger, const SavedRule *rule)
{
	const HASHCTL entries = {.keysize = sizeof(pg_uuid_t),
							 .entrysize = sizeof(KnownFault),
							 .hcxt = CurrentMemoryContext};
	HTAB *known = hash_create("de9im known faults", 64, &entries,
							  HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	SPITupleTable *rows = rule_catalog_write(
		ledger,
		"WITH former AS ("
		"	DELETE FROM @.de9im_faults WHERE rule_name = $1"
		"	RETURNING fingerprint, fault_id) "
		"SELECT fingerprint, fault_id, false AS accepted FROM former "
		"UNION ALL "
		"SELECT fingerprint, fault_id, true FROM @.de9im_exceptions "
		"WHERE rule_name = $1",
		ARGUMENTS(text_argument(rule->name)));

	for (uint64 row = 0; row < rows->numvals; row++)
	{
		const bool accepted =
			DatumGetBool(result_value(rows, row, "accepted").value);
		bool found;
		KnownFault *fault = hash_search(
			known, DatumGetUUIDP(result_value(rows, row, "fingerprint").value),
			HASH_ENTER, &found);

		CHECK_FOR_INTERRUPTS();
		if (found && !accepted)
			continue;
		fault->fault_id =
			DatumGetInt64(result_value(rows, row, "fault_id").value);
		fault->accepted = accepted;
	}
	SPI_freetuptable(rows);
	return known;
}

static pg_uuid_t
fingerprint_of(const Refresh *refresh, const ListedFault *fault)
{
	const bool is_located = !fault->nulls[COLUMN_LOCATION];
	Shape location;

	if (is_located)
		location = datum_get_shape(fault->values[COLUMN_LOCATION]);
	return fingerprinter_take(refresh->printer, fault_text(fault, COLUMN_ID),
							  fault_text(fault, COLUMN_OTHER_ID),
							  is_located ? &location : NULL);
}

static void
count_open_fault(FaultCounts *tally, const ListedFault *fault,
				 MemoryContext context)
{
	bool is_worst = tally->open++ == 0;

	if (!fault->nulls[COLUMN_REACH])
	{
		const double reach = DatumGetFloat8(fault->values[COLUMN_REACH]);

		is_worst = !tally->has_reach || reach > tally->greatest_reach;
		tally->has_reach = true;
		tally->greatest_reach = greater(tally->greatest_reach, reach);
	}
	if (!is_worst)
		return;
	if (tally->example != NULL)
		pfree(tally->example);
	tally->example =
		MemoryContextStrdup(context, fault_text(fault, COLUMN_MESSAGE));
}

/* Completes each fault as a row of de9im_faults. */
static FaultCounts
number_faults(Refresh *refresh, HTAB *known_faults, Tuplestorestate *rows)
{
	const Oid sequence =
		get_relname_relid("de9im_fault_ids", refresh->ledger->schema);
	const Datum rule_name = CStringGetTextDatum(refresh->rule->name);
	FaultCounts tally = {0};
	ListedFault fault;

	while (next_fault(refresh, &fault))
	{
		pg_uuid_t fingerprint = fingerprint_of(refresh, &fault);
		const KnownFault *known =
			hash_search(known_faults, &fingerprint, HASH_FIND, NULL);
		const bool accepted = known != NULL && known->accepted;

		fault.values[COLUMN_FAULT_ID] =
			Int64GetDatum(known != NULL ? known->fault_id
										: nextval_internal(sequence, false));
		fault.values[COLUMN_RULE_NAME] = rule_name;
		fault.values[COLUMN_ACCEPTED] = BoolGetDatum(accepted);
		fault.values[COLUMN_FINGERPRINT] = UUIDPGetDatum(&fingerprint);
		tuplestore_putvalues(rows, refresh->row_type, fault.values,
							 fault.nulls);
		if (accepted)
			tally.accepted++;
		else
			count_open_fault(&tally, &fault, refresh->context);
	}
	return tally;
}

static void
insert_faults(const Refresh *refresh, Tuplestorestate *rows)
{
	EphemeralNamedRelationData relation = {
		.md = {.name = "found",
			   .tupdesc = refresh->row_type,
			   .enrtype = ENR_NAMED_TUPLESTORE,
			   .enrtuples = (double) tuplestore_tuple_count(rows)},
		.reldata = rows};

	SPI_register_relation(&relation);
	rule_catalog_write(refresh->ledger,
					   "INSERT INTO @.de9im_faults TABLE found", NO_ARGUMENTS);
	SPI_unregister_relation(relation.md.name);
}

FaultCounts
faults_refresh(const RuleCatalog *ledger, const SavedRule *rule)
{
	Refresh refresh = refresh_start(ledger, rule);
	Tuplestorestate *rows = tuplestore_begin_heap(false, false, work_mem);
	FaultCounts tally;

	find_faults(&refresh);
	record_run(ledger, rule);
	tally = number_faults(&refresh, take_known_faults(ledger, rule), rows);
	insert_faults(&refresh, rows);

	fingerprinter_end(refresh.printer);
	ExecDropSingleTupleTableSlot(refresh.slot);
	tuplestore_end(refresh.found);
	tuplestore_end(rows);
	return tally;
}
