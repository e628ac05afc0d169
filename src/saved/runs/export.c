/*
 * export.c
 *	  The SQL function that gives saved rules as JSON.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "saved/catalog/attempt.h"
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

typedef struct FilterTest
{
	const RuleCatalog *catalog;
	const SavedRule *rule;
	bool reads_only_rows;
} FilterTest;

static void
test_filters(void *argument)
{
	FilterTest *test = argument;
	const Identity caller = saved_rule_assume_owner_for_editor(test->rule);
	const Check check = saved_rule_resolve(test->catalog, test->rule);

	identity_restore(caller);
	test->reads_only_rows = check.layer.filter_untrackable == NULL &&
							check.other.filter_untrackable == NULL &&
							check.pair_untrackable == NULL;
}

/* A file names no owner, so its filters get the importer's rights. */
static bool
could_gain_rights(const RuleCatalog *catalog, const SavedRule *rule)
{
	FilterTest test = {catalog, rule};

	if (!saved_filters_exist(rule->filters) ||
		(OidIsValid(rule->owner->oid) &&
		 has_privs_of_role(rule->owner->oid, GetUserId())))
		return false;
	attempt(test_filters, &test);
	return !test.reads_only_rows;
}

static Argument
all_safe_names(const RuleCatalog *catalog)
{
	const SPITupleTable *rules = rule_catalog_read(
		catalog, "SELECT * FROM @.de9im_rules ORDER BY name", NO_ARGUMENTS);
	ArrayBuildState *names = array_start(TEXTOID);

	for (uint64 row = 0; row < rules->numvals; row++)
	{
		const SavedRule rule = saved_rule_from_row(rules, row);

		if (!could_gain_rights(catalog, &rule))
			array_add(names, CStringGetTextDatum(rule.name));
		else
			ereport(
				WARNING,
				(errmsg(
					 "skipping saved rule \"%s\", which belongs to role \"%s\"",
					 rule.name, reference_last_name(rule.owner)),
				 errdetail(
					 "Its filter could do more than read a row, with the rights of whoever imports it."),
				 errhint(
					 "If you trust the filter, export the rule by its name.")));
	}
	return array_argument(names);
}

PG_FUNCTION_INFO_V1(de9im_export_rules);
Datum
de9im_export_rules(PG_FUNCTION_ARGS)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	const Argument names = PG_ARGISNULL(0)
							   ? all_safe_names(&catalog)
							   : (Argument){PG_GETARG_DATUM(0), TEXTARRAYOID};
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
