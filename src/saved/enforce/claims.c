/*
 * claims.c
 *	  Locks on parts of the plane, held until the transaction ends.
 *
 * They work as an exclusion constraint does: scan with a dirty snapshot for
 * others' uncommitted rows, and wait for their transactions.  Unlike locks on
 * the cells of a grid, they suit any scale and need no shared memory.
 *
 * A claim is a row of de9im_claims that is deleted as soon as it is inserted.
 * A dirty snapshot sees it while its transaction runs, and no other ever does.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "saved/catalog/box_datum.h"
#include "saved/enforce/claims.h"

enum
{
	CLAIM_TRANSACTION = 1,
	CLAIM_NUMBER,
	CLAIM_RULE_NAME,
	CLAIM_AREA
};

/* Adds the epoch to the id of a transaction of our own time. */
static int64
transaction_number(TransactionId transaction)
{
	const FullTransactionId own = GetTopFullTransactionId();

	return (int64) U64FromFullTransactionId(own) +
		   (int32) (transaction - XidFromFullTransactionId(own));
}

static NullableDatum
claim_value(Relation claims, HeapTuple claim, int column)
{
	NullableDatum datum;

	datum.value =
		heap_getattr(claim, column, RelationGetDescr(claims), &datum.isnull);
	return datum;
}

/* Searches the claims of the transactions with numbers from first to last. */
static TransactionId
search_claims(Relation claims, const char *rule_name, const BoxSet *region,
			  int64 first, int64 last)
{
	const Oid index = RelationGetReplicaIndex(claims);
	TransactionId rival = InvalidTransactionId;
	SnapshotData dirty;
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple claim;

	InitDirtySnapshot(dirty);
	ScanKeyInit(&keys[0], CLAIM_TRANSACTION, BTGreaterEqualStrategyNumber,
				F_INT8GE, Int64GetDatum(first));
	ScanKeyInit(&keys[1], CLAIM_TRANSACTION, BTLessEqualStrategyNumber,
				F_INT8LE, Int64GetDatum(last));
	scan =
		systable_beginscan(claims, index, OidIsValid(index), &dirty, 2, keys);
	while (!TransactionIdIsValid(rival) &&
		   (claim = systable_getnext(scan)) != NULL)
	{
		const Box area =
			box_from_datum(claim_value(claims, claim, CLAIM_AREA));
		const Datum name = claim_value(claims, claim, CLAIM_RULE_NAME).value;

		CHECK_FOR_INTERRUPTS();
		if (box_set_intersects(region, area) &&
			strcmp(TextDatumGetCString(name), rule_name) == 0)
			rival = dirty.xmin;
	}
	systable_endscan(scan);
	return rival;
}

/*
 * A running transaction whose claim is in the way, or InvalidTransactionId.
 * Searching by number skips our own claims, and dead rows that await VACUUM.
 */
static TransactionId
find_rival(Relation claims, const char *rule_name, const BoxSet *region)
{
	Snapshot running = RegisterSnapshot(GetLatestSnapshot());
	const int64 own = transaction_number(GetTopTransactionId());
	const int64 newest = transaction_number(running->xmax);
	TransactionId rival = search_claims(claims, rule_name, region,
										Max(newest, own + 1), PG_INT64_MAX);

	if (!TransactionIdIsValid(rival) && newest < own)
		rival = search_claims(claims, rule_name, region, newest, own - 1);
	for (uint32 i = 0; i < running->xcnt && !TransactionIdIsValid(rival); i++)
	{
		const int64 number = transaction_number(running->xip[i]);

		rival = search_claims(claims, rule_name, region, number, number);
	}
	UnregisterSnapshot(running);
	return rival;
}

static void
record_claims(const RuleCatalog *catalog, Relation claims,
			  const char *rule_name, BoxList boxes)
{
	static int64 claims_made = 0;
	const Datum name = CStringGetTextDatum(rule_name);
	ItemPointerData *rows = palloc(boxes.count * sizeof(ItemPointerData));

	for (size_t i = 0; i < boxes.count; i++)
	{
		const Datum values[] = {
			Int64GetDatum(transaction_number(GetTopTransactionId())),
			Int64GetDatum(++claims_made), name, box_to_datum(boxes.items[i])};

		CHECK_FOR_INTERRUPTS();
		rows[i] = rule_catalog_insert(catalog, "de9im_claims", values,
									  lengthof(values));
	}
	CommandCounterIncrement();
	for (size_t i = 0; i < boxes.count; i++)
		CatalogTupleDelete(claims, &rows[i]);
}

void
claim_region(const RuleCatalog *catalog, const char *rule_name,
			 const BoxSet *region)
{
	const Oid table = rule_catalog_relation(catalog, "de9im_claims");
	const Oid rule =
		hash_bytes((const unsigned char *) rule_name, (int) strlen(rule_name));
	Relation claims = table_open(table, RowExclusiveLock);
	TransactionId rival;

	/*
	 * The short lock makes looking and claiming one step.  Without it, two
	 * transactions could each claim, and then wait for the other.
	 */
	do
	{
		LockDatabaseObject(table, rule, 0, ExclusiveLock);
		rival = find_rival(claims, rule_name, region);
		if (!TransactionIdIsValid(rival))
			record_claims(catalog, claims, rule_name, region->boxes);
		UnlockDatabaseObject(table, rule, 0, ExclusiveLock);
		if (TransactionIdIsValid(rival))
			XactLockTableWait(rival, NULL, NULL, XLTW_None);
	} while (TransactionIdIsValid(rival));
	table_close(claims, NoLock);
}
