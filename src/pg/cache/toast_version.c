/*
 * toast_version.c
 *	  Tells apart values that have had the same TOAST pointer.
 *
 * A value's OID is free for another once the value is vacuumed or truncated
 * away, and is given out again when the OID counter wraps around.  So a cache
 * that outlives a query checks a pointer as PL/pgSQL checks a compiled
 * function: by the xmin and TID of a row, here the value's first chunk.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/toast_internals.h"
#include "catalog/pg_am.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "pg/cache/toast_version.h"

static ToastVersion
read_version(Relation table, Relation index, Oid value_id)
{
	ToastVersion version = {.file = table->rd_rel->relfilenode};
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple chunk;
#if PG_VERSION_NUM >= 180000
	Snapshot snapshot = get_toast_snapshot();
#else
	SnapshotData snapshot[1];

	init_toast_snapshot(snapshot);
#endif

	ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(value_id));
	scan = systable_beginscan_ordered(table, index, snapshot, 1, &key);
	chunk = systable_getnext_ordered(scan, ForwardScanDirection);
	if (chunk != NULL)
	{
		version.place = chunk->t_self;
		version.writer = HeapTupleHeaderGetRawXmin(chunk->t_data);
	}
	systable_endscan_ordered(scan);
	return version;
}

ToastVersion
toast_get_version(const struct varlena *value)
{
	ToastVersion version = {0};
	struct varatt_external pointer;
	Relation table;

	VARATT_EXTERNAL_GET_POINTER(pointer, value);
	table = table_open(pointer.va_toastrelid, AccessShareLock);
	if (table->rd_rel->relam == HEAP_TABLE_AM_OID)
	{
		Relation *indexes;
		int count;
		const int valid =
			toast_open_indexes(table, AccessShareLock, &indexes, &count);

		version = read_version(table, indexes[valid], pointer.va_valueid);
		toast_close_indexes(indexes, count, AccessShareLock);
	}
	table_close(table, AccessShareLock);
	return version;
}
