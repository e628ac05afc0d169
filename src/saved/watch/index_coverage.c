/*
 * index_coverage.c
 *	  Whether searches by box find every row of an enforced rule's layers.
 *
 * A run learns that, and keeps it in its profile.  A scan learns it too, and
 * adds a row to de9im_index_coverage.  Either holds for as long as the rule's
 * signature stays the same, since until then the trigger sees each new row,
 * and notes any that would be missed.  Only a run removes such a note.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "check/job.h"
#include "check/layer/index_keys.h"
#include "saved/watch/dirty_areas.h"
#include "saved/watch/index_coverage.h"
#include "saved/watch/signature.h"

typedef struct CoverageScan
{
	KeyKind keys;
	int32 srid; /* of the rows so far, or NO_SRID */
	bool is_complete;
} CoverageScan;

static void
record_coverage(const RuleCatalog *catalog, const char *rule_name,
				bool is_complete, int64 signature)
{
	const Datum values[] = {CStringGetTextDatum(rule_name), random_uuid(),
							BoolGetDatum(is_complete),
							Int64GetDatum(signature)};

	rule_catalog_insert(catalog, "de9im_index_coverage", values,
						lengthof(values));
}

/* Boxes in different SRIDs have nothing to do with each other. */
static void
visit_row(const VisitedRow *row, void *context)
{
	CoverageScan *scan = context;

	if (row->shape == NULL)
		return;
	if (shape_exceeds_key(row->shape, scan->keys))
		scan->is_complete = false;
	if (shape_tagged_srid(row->shape) != scan->srid &&
		!box_is_empty(box_of_shape(row->shape)))
	{
		scan->is_complete &= scan->srid == NO_SRID;
		scan->srid = shape_tagged_srid(row->shape);
	}
}

/* Without the filter, which might fail on a row that no edit is near. */
static bool
scan_layer(Source source)
{
	CoverageScan scan = {source.keys, NO_SRID, true};

	source.filter_query = NULL;
	source_scan_region(&source, NULL, visit_row, &scan);
	return scan.is_complete;
}

bool
index_covers_rows(const RuleCatalog *catalog, const SavedRule *rule,
				  const Check *check, const RunRecord *run)
{
	const int64 signature = tracking_signature(catalog, rule, check);
	const SPITupleTable *known;
	bool is_complete;

	if (run != NULL && profile_unpack(run->profile).irregular_takes_part)
		return false;
	known = rule_catalog_execute_at(
		catalog, GetActiveSnapshot(),
		"SELECT is_complete FROM @.de9im_index_coverage "
		"WHERE rule_name = $1 AND (NOT is_complete OR signature = $2) "
		"ORDER BY is_complete LIMIT 1",
		ARGUMENTS(text_argument(rule->name),
				  {Int64GetDatum(signature), INT8OID}));
	if (known->numvals > 0)
		return DatumGetBool(result_value(known, 0, "is_complete").value);
	if (run != NULL && signature != NO_SIGNATURE &&
		run->signature == signature)
		return true;

	is_complete = scan_layer(check->layer) &&
				  (!check->has_other || scan_layer(check->other));
	if (!is_complete || signature != NO_SIGNATURE)
		record_coverage(catalog, rule->name, is_complete, signature);
	return is_complete;
}

void
index_coverage_note_miss(const RuleCatalog *catalog, const char *rule_name)
{
	record_coverage(catalog, rule_name, false, NO_SIGNATURE);
}

void
index_coverage_clear(const RuleCatalog *catalog, Snapshot snapshot,
					 const char *rule_name)
{
	rule_catalog_execute_at(
		catalog, snapshot,
		"DELETE FROM @.de9im_index_coverage WHERE rule_name = $1",
		ARGUMENTS(text_argument(rule_name)));
}
