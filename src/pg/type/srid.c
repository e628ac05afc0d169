/*
 * srid.c
 *	  Looks up the coordinate reference system that an SRID stands for.
 *
 * PostGIS's spatial_ref_sys defines the SRIDs.  It is read directly, as a
 * query could run a user's code.  Without PostGIS, an SRID is an EPSG code.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/sysattr.h"
#include "access/table.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "geometry/shape.h"
#include "geometry/wgs84.h"
#include "pg/type/extension.h"
#include "pg/type/srid.h"

typedef char *(*DefinitionWkt)(const char *definition);

/* PROJ takes milliseconds to open its database, so the last answer is kept. */
static CrsDescription
ask_proj(const char *definition)
{
	static char *known_definition = NULL;
	static char *known_wkt = NULL;

	if (known_definition == NULL || strcmp(definition, known_definition) != 0)
	{
		const DefinitionWkt definition_wkt =
			(DefinitionWkt) load_external_function(
				"$libdir/de9im_proj", "definition_wkt", true, NULL);
		char *wkt = definition_wkt(definition);

		free(known_definition);
		free(known_wkt);
		known_definition = strdup(definition);
		known_wkt = wkt;
	}
	return crs_wkt_describe(known_wkt != NULL ? known_wkt : "");
}

static NullableDatum
column_value(Relation table, HeapTuple row, const char *name, Oid type)
{
	const AttrNumber column = get_attnum(RelationGetRelid(table), name);
	NullableDatum value = {.isnull = true};

	if (row != NULL && get_atttype(RelationGetRelid(table), column) == type)
		value.value =
			heap_getattr(row, column, RelationGetDescr(table), &value.isnull);
	return value;
}

/* NULL if there is none. */
static HeapTuple
find_row(Relation table, int32 srid)
{
	const AttrNumber column = get_attnum(RelationGetRelid(table), "srid");
	Oid key_constraint;
	const Bitmapset *primary = get_primary_key_attnos(RelationGetRelid(table),
													  false, &key_constraint);
	const Oid index =
		bms_equal(primary, bms_make_singleton(
							   column - FirstLowInvalidHeapAttributeNumber))
			? get_constraint_index(key_constraint)
			: InvalidOid;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;

	ScanKeyInit(&key, column, BTEqualStrategyNumber, F_INT4EQ,
				Int32GetDatum(srid));
	scan = systable_beginscan(table, index, OidIsValid(index),
							  ActiveSnapshotSet() ? GetActiveSnapshot() : NULL,
							  1, &key);
	row = heap_copytuple(systable_getnext(scan));
	systable_endscan(scan);
	return row;
}

static void
read_spatial_ref_sys(Oid oid, int32 srid, SridDefinition *definition)
{
	Relation table = table_open(oid, AccessShareLock);
	HeapTuple row = find_row(table, srid);
	const NullableDatum wkt = column_value(table, row, "srtext", VARCHAROID);
	const NullableDatum proj =
		column_value(table, row, "proj4text", VARCHAROID);
	const NullableDatum authority =
		column_value(table, row, "auth_name", VARCHAROID);
	const NullableDatum number =
		column_value(table, row, "auth_srid", INT4OID);

	if (!wkt.isnull)
		definition->crs = crs_wkt_describe(TextDatumGetCString(wkt.value));
	if (definition->crs.kind == CRS_UNKNOWN && !proj.isnull)
		definition->crs = ask_proj(
			psprintf("%s +type=crs", TextDatumGetCString(proj.value)));
	if (pg_class_aclcheck(oid, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
		definition->crs.name = definition->crs.unit = NULL;
	else if (!authority.isnull && !number.isnull)
		definition->code =
			psprintf("%s:%d", TextDatumGetCString(authority.value),
					 DatumGetInt32(number.value));
	table_close(table, NoLock);
}

static void
read_epsg(int32 srid, SridDefinition *definition)
{
	const char *code = psprintf("EPSG:%d", srid);

	definition->crs = ask_proj(code);
	if (definition->crs.kind != CRS_UNKNOWN)
		definition->code = code;
}

SridDefinition
srid_look_up(int32 srid)
{
	SridDefinition definition = {psprintf("SRID %d", srid)};
	Oid table;

	if (srid <= 0)
		return definition;

	/* The commonest by far is worth no search. */
	if (srid == SRID_WGS84)
		return (SridDefinition){"EPSG:4326",
								{CRS_GEOGRAPHIC, "WGS 84", "degree",
								 M_PI / 180, WGS84_MAJOR, WGS84_FLATTENING}};
	table = get_relname_relid("spatial_ref_sys", extension_schema("postgis"));
	if (get_rel_relkind(table) == RELKIND_RELATION &&
		get_atttype(table, get_attnum(table, "srid")) == INT4OID)
		read_spatial_ref_sys(table, srid, &definition);
	else
		read_epsg(srid, &definition);
	return definition;
}
