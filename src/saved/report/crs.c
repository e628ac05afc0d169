/*
 * crs.c
 *	  Finds and names the coordinate reference system of a saved rule.
 */
#include "postgres.h"

#include "check/layer/scan.h"
#include "pg/type/srid.h"
#include "saved/report/crs.h"
#include "saved/report/results.h"
#include "saved/catalog/attempt.h"
#include "pg/type/datum.h"

#define SRID_NOT_FOUND (-1)

static const char location_sql[] =
	"SELECT location FROM @.de9im_faults "
	"WHERE rule_name = $1 AND location IS NOT NULL LIMIT 1";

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

static Crs
crs_of_srid(int32 srid)
{
	SridDefinition definition;

	if (srid == SRID_NOT_FOUND)
		return (Crs){0, "CRS unknown"};
	if (srid == 0)
		return (Crs){0, "no CRS"};
	definition = srid_look_up(srid);
	return (Crs){srid,
				 definition.crs.name != NULL
					 ? psprintf("%s, %s", definition.code, definition.crs.name)
					 : definition.code,
				 definition.crs.unit};
}

Crs
crs_of_rule(const RuleCatalog *catalog, const SavedRule *rule)
{
	const int32 srid = find_srid(catalog, rule);
	Crs crs = crs_of_srid(srid_untagged(srid));

	crs.in_metres = metric_for_units(srid, rule->units != NULL)->in_metres;
	if (srid_is_geodetic(srid))
	{
		crs.srid = srid;
		crs.name = psprintf("%s, on the sphere", crs.name);
	}
	return crs;
}
