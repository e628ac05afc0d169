/*
 * reload.c
 *	  Detects that a relation was reloaded after the active snapshot was taken.
 *
 * Queries are planned by the latest catalogs, but read rows by their snapshot.
 * After a concurrent TRUNCATE, table rewrite, or swap of a partition or of a
 * view's table, the old rows are gone and the new ones are invisible, and a
 * check would pass an empty layer.  So the catalogs are read by the snapshot
 * too, and must agree with the latest ones on where the rows are.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_rewrite.h"
#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "check/layer/reload.h"

/* The rows of a catalog that describe one relation. */
typedef struct CatalogKey
{
	Oid catalog;
	Oid index;
	AttrNumber column;
} CatalogKey;

static const CatalogKey class_key = {RelationRelationId, ClassOidIndexId,
									 Anum_pg_class_oid};
static const CatalogKey children_key = {
	InheritsRelationId, InheritsParentIndexId, Anum_pg_inherits_inhparent};
static const CatalogKey view_key = {
	RewriteRelationId, RewriteRelRulenameIndexId, Anum_pg_rewrite_ev_class};

/* A NULL snapshot stands for the latest. */
static List *
catalog_rows(const CatalogKey *key, Oid relation, Snapshot snapshot)
{
	Relation catalog = table_open(key->catalog, AccessShareLock);
	ScanKeyData scan_key;
	SysScanDesc scan;
	HeapTuple row;
	List *rows = NIL;

	ScanKeyInit(&scan_key, key->column, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(relation));
	scan =
		systable_beginscan(catalog, key->index, true, snapshot, 1, &scan_key);
	while ((row = systable_getnext(scan)) != NULL)
		rows = lappend(rows, heap_copytuple(row));
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return rows;
}

/* A transaction's own changes are no race, even if the snapshot hides them. */
static bool
deleted_here(HeapTuple row)
{
	return !(row->t_data->t_infomask & HEAP_XMAX_INVALID) &&
		   TransactionIdIsCurrentTransactionId(
			   HeapTupleHeaderGetUpdateXid(row->t_data));
}

static bool
inserted_here(HeapTuple row)
{
	return TransactionIdIsCurrentTransactionId(
		HeapTupleHeaderGetXmin(row->t_data));
}

static List *
rows_of_others(const CatalogKey *key, Oid relation, Snapshot snapshot)
{
	List *rows = catalog_rows(key, relation, snapshot);
	ListCell *cell;

	foreach(cell, rows)
	{
		if (inserted_here(lfirst(cell)) || deleted_here(lfirst(cell)))
			rows = foreach_delete_current(rows, cell);
	}
	return rows;
}

/* Both scans go in the order of the index, so the same rows pair off. */
static bool
catalog_changed(const CatalogKey *key, Oid relation)
{
	const List *seen = rows_of_others(key, relation, GetActiveSnapshot());
	const List *latest = rows_of_others(key, relation, NULL);
	const ListCell *a;
	const ListCell *b;

	forboth(a, seen, b, latest)
	{
		if (!ItemPointerEquals(&((HeapTuple) lfirst(a))->t_self,
							   &((HeapTuple) lfirst(b))->t_self))
			return true;
	}
	return list_length(seen) != list_length(latest);
}

/* Most changes to the row of pg_class, such as a GRANT, do no harm. */
static bool
storage_changed(Relation relation)
{
	const List *versions = catalog_rows(&class_key, RelationGetRelid(relation),
										GetActiveSnapshot());
	const ListCell *cell;

	foreach(cell, versions)
	{
		HeapTuple row = lfirst(cell);

		if (((Form_pg_class) GETSTRUCT(row))->relfilenode !=
				relation->rd_rel->relfilenode &&
			!deleted_here(row))
			return true;
	}
	return versions == NIL &&
		   relation->rd_createSubid == InvalidSubTransactionId;
}

static bool
was_reloaded(Relation relation)
{
	const Oid oid = RelationGetRelid(relation);

	switch (relation->rd_rel->relkind)
	{
		case RELKIND_VIEW:
			return catalog_changed(&view_key, oid);
		case RELKIND_RELATION:
		case RELKIND_PARTITIONED_TABLE:
		case RELKIND_MATVIEW:
			return storage_changed(relation) ||
				   catalog_changed(&children_key, oid);
		default:
			return false;
	}
}

void
require_not_reloaded(Oid oid)
{
	Relation relation = try_relation_open(oid, AccessShareLock);

	if (relation == NULL)
		return;
	if (was_reloaded(relation))
		ereport(
			ERROR,
			(errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			 errmsg("could not check \"%s\" due to a concurrent reload",
					RelationGetRelationName(relation)),
			 errdetail(
				 "It was created, truncated, rewritten or redefined after the snapshot was taken."),
			 errhint("Run the check again in a new transaction.")));
	relation_close(relation, NoLock);
}

void
require_none_reloaded(void)
{
	const LockData *locks = GetLockStatusData();

	for (int i = 0; i < locks->nelements; i++)
	{
		const LockInstanceData *lock = &locks->locks[i];

		if (lock->pid == MyProcPid &&
			lock->locktag.locktag_type == LOCKTAG_RELATION &&
			lock->locktag.locktag_field2 >= FirstNormalObjectId)
			require_not_reloaded(lock->locktag.locktag_field2);
	}
}
