/*
 * export.c
 *	  The SQL function that gives saved rules as JSON.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"

#include "saved/catalog/saved_rule.h"

/* A column's own name, and those of a key as id_column takes them. */
#define COLUMN_NAME(column) "(parse_ident(" column "::text))[3]"
#define KEY_NAMES(key)                                                                                    \
	"(SELECT CASE count(*) WHEN 1 THEN min(name) ELSE string_agg(quote_ident(name), ', ' ORDER BY n) END" \
	" FROM unnest(" key ") WITH ORDINALITY AS k (reference, n),"                                          \
	" CAST(" COLUMN_NAME("reference") " AS text) AS c (name))"

/* An argument that has its default is left out. */
/* clang-format off */
static const char export_sql[] =
	"SELECT coalesce(jsonb_strip_nulls(jsonb_agg(jsonb_build_object("
	"	'name', name, 'rule', rule, 'layer', layer::text, 'other', other::text,"
	"	'tolerance', nullif(tolerance, 0), 'snap', nullif(snap, 0), 'units', units,"
	"	'id_column', " KEY_NAMES("id_column") ","
	"	'geom_column', " COLUMN_NAME("geom_column") ","
	"	'other_id_column', " KEY_NAMES("other_id_column") ","
	"	'other_geom_column', " COLUMN_NAME("other_geom_column") ","
	"	'filter', filter, 'other_filter', other_filter, 'pair_filter', pair_filter,"
	"	'watched', watched, 'enforced', enforced,"
	"	'exceptions', ("
	"		SELECT jsonb_agg(jsonb_build_object("
	"			'fingerprint', fingerprint, 'place', place,"
	"			'fingerprint_version', nullif(fingerprint_version, 2), 'reason', reason,"
	"			'accepted_by', accepted_by, 'accepted_at', accepted_at) ORDER BY fault_id)"
	"		FROM @.de9im_exceptions WHERE rule_name = name)"
	") ORDER BY name COLLATE \"C\")), '[]') AS rules "
	"FROM @.de9im_rules WHERE $1 IS NULL OR name = ANY ($1)";
/* clang-format on */

PG_FUNCTION_INFO_V1(de9im_export_rules);
Datum
de9im_export_rules(PG_FUNCTION_ARGS)
{
	const Argument names = {PG_GETARG_DATUM(0), TEXTARRAYOID, PG_ARGISNULL(0)};
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	const Identity former = identity_assume(GetUserId());
	Datum rules;

	use_portable_settings();
	require_known_rules(&catalog, names);
	rules = SPI_datumTransfer(
		result_value(rule_catalog_read(&catalog, export_sql, &names, 1), 0,
					 "rules")
			.value,
		false, -1);
	identity_restore(former);
	rule_catalog_close();
	return rules;
}
