/*
 * export.c
 *	  The SQL function that gives saved rules as JSON.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"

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
	"FROM @.de9im_rules WHERE name = ANY ($1)";
/* clang-format on */

/*
 * A file names no owner, so its filters get the importer's rights.  So does
 * any view that a layer is or becomes, unless the importer is a superuser.
 */
static bool
could_gain_rights(const SavedRule *rule)
{
	return (saved_filters_exist(rule->filters) || !superuser()) &&
		   !has_privs_of_role(rule->owner->oid, GetUserId());
}

static Argument
names_to_export(const RuleCatalog *catalog, Argument chosen)
{
	const SPITupleTable *rules = rule_catalog_read(
		catalog,
		"SELECT * FROM @.de9im_rules WHERE $1 IS NULL OR name = ANY ($1) ORDER BY name",
		&chosen, 1);
	ArrayBuildState *names = array_start(TEXTOID);

	for (uint64 row = 0; row < rules->numvals; row++)
	{
		const SavedRule rule = saved_rule_from_row(rules, row);

		if (!could_gain_rights(&rule))
			array_add(names, CStringGetTextDatum(rule.name));
		else
			ereport(
				chosen.is_null ? WARNING : ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg(
					 chosen.is_null
						 ? "skipping saved rule \"%s\", which belongs to role \"%s\""
						 : "cannot export saved rule \"%s\", which belongs to role \"%s\"",
					 rule.name, reference_last_name(rule.owner)),
				 errdetail(
					 "Its filters and views would gain the rights of whoever imports it."),
				 OidIsValid(rule.owner->oid)
					 ? errhint(
						   "Export and import it after SET ROLE %s.",
						   quote_identifier(reference_last_name(rule.owner)))
					 : errhint(
						   "Its owner was dropped, so replace it first.")));
	}
	return array_argument(names);
}

PG_FUNCTION_INFO_V1(de9im_export_rules);
Datum
de9im_export_rules(PG_FUNCTION_ARGS)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	const Argument chosen = {PG_GETARG_DATUM(0), TEXTARRAYOID,
							 PG_ARGISNULL(0)};
	const Argument names = names_to_export(&catalog, chosen);
	const Identity former = identity_assume(GetUserId());
	Datum rules;

	use_portable_settings();
	require_known_rules(&catalog, chosen);
	rules = SPI_datumTransfer(
		result_value(rule_catalog_read(&catalog, export_sql, &names, 1), 0,
					 "rules")
			.value,
		false, -1);
	identity_restore(former);
	rule_catalog_close();
	return rules;
}
