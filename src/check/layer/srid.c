/*
 * srid.c
 *	  Tells whether an SRID is one of longitude and latitude.
 *
 * The common EPSG codes are known here, and others are looked up in PostGIS's
 * spatial_ref_sys if there is one.  That is read directly, as a query could
 *run a user's code, and no more of it is revealed than the kind.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "check/layer/srid.h"

typedef struct SridRange
{
	int32 first;
	int32 last;
	SridKind kind;
} SridRange;

static const SridRange epsg_ranges[] = {
	{2000, 3816, SRID_KIND_PROJECTED},	{3857, 3857, SRID_KIND_PROJECTED},
	{4120, 4216, SRID_KIND_GEOGRAPHIC}, {4218, 4326, SRID_KIND_GEOGRAPHIC},
	{4490, 4490, SRID_KIND_GEOGRAPHIC}, {4600, 4646, SRID_KIND_GEOGRAPHIC},
	{4657, 4765, SRID_KIND_GEOGRAPHIC}, {4979, 4979, SRID_KIND_GEOGRAPHIC},
	{6318, 6318, SRID_KIND_GEOGRAPHIC}, {6668, 6668, SRID_KIND_GEOGRAPHIC},
	{7844, 7844, SRID_KIND_GEOGRAPHIC}, {20100, 32766, SRID_KIND_PROJECTED},
};

/* NULL if no row has the key.  The index may be InvalidOid. */
static HeapTuple
copy_first_row(Relation table, Oid index, ScanKey key)
{
	SysScanDesc scan = systable_beginscan(table, index, OidIsValid(index),
										  GetActiveSnapshot(), 1, key);
	HeapTuple row = heap_copytuple(systable_getnext(scan));

	systable_endscan(scan);
	return row;
}

static Oid
find_spatial_ref_sys(void)
{
	Relation extensions = table_open(ExtensionRelationId, AccessShareLock);
	ScanKeyData key;
	HeapTuple postgis;

	ScanKeyInit(&key, Anum_pg_extension_extname, BTEqualStrategyNumber,
				F_NAMEEQ, CStringGetDatum("postgis"));
	postgis = copy_first_row(extensions, ExtensionNameIndexId, &key);
	table_close(extensions, AccessShareLock);
	return postgis == NULL
			   ? InvalidOid
			   : get_relname_relid(
					 "spatial_ref_sys",
					 ((Form_pg_extension) GETSTRUCT(postgis))->extnamespace);
}

/* The system's well-known text, or NULL. */
static char *
look_up_wkt(Oid oid, int32 srid)
{
	const AttrNumber srid_column = get_attnum(oid, "srid");
	const AttrNumber wkt_column = get_attnum(oid, "srtext");
	Relation table;
	ScanKeyData key;
	HeapTuple row;
	NullableDatum wkt = {.isnull = true};

	if (get_rel_relkind(oid) != RELKIND_RELATION ||
		get_atttype(oid, srid_column) != INT4OID ||
		get_atttype(oid, wkt_column) != VARCHAROID)
		return NULL;
	table = table_open(oid, AccessShareLock);
	ScanKeyInit(&key, srid_column, BTEqualStrategyNumber, F_INT4EQ,
				Int32GetDatum(srid));
	row = copy_first_row(table, InvalidOid, &key);
	if (row != NULL)
		wkt.value = heap_getattr(row, wkt_column, RelationGetDescr(table),
								 &wkt.isnull);
	table_close(table, NoLock);
	return wkt.isnull ? NULL : TextDatumGetCString(wkt.value);
}

SridKind
srid_kind(int32 srid)
{
	const char *wkt;

	for (size_t i = 0; i < lengthof(epsg_ranges); i++)
	{
		if (epsg_ranges[i].first <= srid && srid <= epsg_ranges[i].last)
			return epsg_ranges[i].kind;
	}
	wkt = srid > 0 ? look_up_wkt(find_spatial_ref_sys(), srid) : NULL;
	if (wkt == NULL || wkt[0] == '\0')
		return SRID_KIND_UNKNOWN;

	/* A projected system names the geographic one that it is made from. */
	return strstr(wkt, "GEOGC") != NULL && strstr(wkt, "PROJC") == NULL
			   ? SRID_KIND_GEOGRAPHIC
			   : SRID_KIND_PROJECTED;
}
