/*
 * crs.c
 *	  Finds and names the coordinate reference system of a saved rule.
 *
 * Names and units come from PostGIS's spatial_ref_sys, where there is one.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"

#include "check/layer/scan.h"
#include "saved/report/crs.h"
#include "saved/report/results.h"
#include "saved/catalog/attempt.h"
#include "pg/type/datum.h"

#define SRID_NOT_FOUND (-1)

static const char location_sql[] =
	"SELECT location FROM @.de9im_faults "
	"WHERE rule_name = $1 AND location IS NOT NULL LIMIT 1";

static const char table_sql[] =
	"SELECT class.oid::regclass::text AS name "
	"FROM pg_extension JOIN pg_class AS class ON relnamespace = extnamespace "
	"WHERE extname = 'postgis' AND relname = 'spatial_ref_sys'"
	"	AND class.oid = ANY (extconfig)"
	"	AND has_schema_privilege(relnamespace, 'USAGE')"
	"	AND has_table_privilege(class.oid, 'SELECT')";

/*
 * In a system's WKT the name comes first, and the unit of the horizontal axes
 * comes last before any vertical system.
 */
static const char definition_sql[] =
	"SELECT concat_ws(', ', coalesce(auth_name || ':' || auth_srid, 'SRID ' || srid),"
	"		substring(srtext FROM '\"([^\"]*)\"')) AS name,"
	"	coalesce(substring(srtext FROM '^GEOGCRS.*ANGLEUNIT[[]\"([^\"]*)\"'),"
	"		substring(split_part(srtext, 'VERT', 1) FROM '.*UNIT[[]\"([^\"]*)\"')) AS unit "
	"FROM %s WHERE srid = $1";

typedef struct SridSearch
{
	const RuleCatalog *catalog;
	const SavedRule *rule;
	Encoding encoding;
	int32 srid;
} SridSearch;

static bool
take_srid(TupleTableSlot *slot, void *context)
{
	SridSearch *search = context;
	const DecodedShape decoded =
		decode_shape(search->encoding, slot_column(slot, SCAN_GEOMETRY));

	if (decoded.value != NULL)
		search->srid = shape_tagged_srid(&decoded.shape);
	return decoded.value == NULL;
}

static void
search_layer(void *context)
{
	SridSearch *search = context;
	const Identity caller = saved_rule_assume_owner(search->rule);
	const Check check = saved_rule_prepare(search->catalog, search->rule);
	SourceScan *scan = source_scan_open(&check.layer, NIL, NULL);

	search->encoding = check.layer.encoding;
	source_scan_run(scan, take_srid, search);
	source_scan_close(scan);
	identity_restore(caller);
}

static int32
find_srid(const RuleCatalog *catalog, const SavedRule *rule)
{
	const SPITupleTable *faults = rule_catalog_read(
		catalog, location_sql, ARGUMENTS(text_argument(rule->name)));
	SridSearch search = {catalog, rule, .srid = SRID_NOT_FOUND};

	if (faults->numvals > 0)
		return datum_get_header(result_value(faults, 0, "location").value)
			.srid;

	/* If the layer cannot be read, the system is just not stated. */
	if (saved_rule_is_callers(rule))
		attempt(search_layer, &search);
	return search.srid;
}

/* Leaves the system as it is if PostGIS does not define it. */
static void
look_up_definition(const RuleCatalog *catalog, Crs *crs)
{
	const SPITupleTable *table =
		rule_catalog_read(catalog, table_sql, NO_ARGUMENTS);
	Oid type = INT4OID;
	Datum srid = Int32GetDatum(crs->srid);
	Identity caller;

	if (table->numvals == 0)
		return;

	/* Not by rule_catalog_read, as the schema's name may have an "@". */
	caller = identity_assume(GetUserId());
	identity_set("search_path", SAFE_SEARCH_PATH);
	SPI_execute_with_args(
		psprintf(definition_sql, result_text(table, 0, "name")), 1, &type,
		&srid, NULL, true, 1);
	identity_restore(caller);
	if (SPI_processed > 0)
	{
		crs->name = result_text(SPI_tuptable, 0, "name");
		crs->unit = result_text(SPI_tuptable, 0, "unit");
	}
}

static Crs
crs_of_srid(const RuleCatalog *catalog, int32 srid)
{
	Crs crs = {srid, psprintf("SRID %d", srid)};

	if (srid == SRID_NOT_FOUND)
		return (Crs){0, "CRS unknown"};
	if (srid == 0)
		return (Crs){0, "no CRS"};

	/* This is the SRID of GeoJSON, and so common without PostGIS too. */
	if (srid == SRID_WGS84)
		return (Crs){srid, "EPSG:4326, WGS 84", "degree"};
	look_up_definition(catalog, &crs);
	return crs;
}

Crs
crs_of_rule(const RuleCatalog *catalog, const SavedRule *rule)
{
	const int32 srid = find_srid(catalog, rule);
	Crs crs = crs_of_srid(catalog, srid_untagged(srid));

	crs.in_metres = rule->units != NULL || srid_is_geodetic(srid);
	if (srid_is_geodetic(srid))
	{
		crs.srid = srid;
		crs.name = psprintf("%s, on the sphere", crs.name);
	}
	return crs;
}
