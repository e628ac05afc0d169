/*
 * saved_rule.c
 *	  Reads, locks and writes a row of de9im_rules.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "pg/type/arguments.h"
#include "saved/catalog/saved_rule.h"
#include "check/layer/scan.h"

#define REPAIR_HINT                                                           \
	"Mend the rule with de9im_replace_rule, or remove it with de9im_drop_rule."

static const char lock_sql[] =
	"SELECT * FROM @.de9im_rules WHERE name = $1 FOR UPDATE";

static Reference *
read_reference(NullableDatum value)
{
	return value.isnull
			   ? NULL
			   : reference_refresh((Reference *) DatumGetPointer(value.value));
}

static List *
read_references(NullableDatum array)
{
	List *references = array_to_list(array);
	ListCell *cell;

	foreach(cell, references)
		lfirst(cell) = reference_refresh(lfirst(cell));
	return references;
}

static SavedFilters
read_filters(const SPITupleTable *result, uint64 row)
{
	const SavedFilters filters = {
		result_text(result, row, "filter"),
		result_text(result, row, "other_filter"),
		result_text(result, row, "pair_filter"),
		result_text(result, row, "search_path"),
		read_references(result_value(result, row, "filter_objects")),
		array_to_list(result_value(result, row, "filter_names")),
		result_text(result, row, "filter_bindings")};
	ListCell *cell;

	foreach(cell, filters.names)
		lfirst(cell) = text_to_cstring(lfirst(cell));
	return filters;
}

SavedRule
saved_rule_from_row(const SPITupleTable *result, uint64 row)
{
#define COLUMN(name) result_value(result, row, name)
	SavedRule rule = {.name = result_text(result, row, "name"),
					  .rule = result_text(result, row, "rule"),
					  .layer = {read_reference(COLUMN("layer")),
								read_references(COLUMN("id_column")),
								read_reference(COLUMN("geom_column"))},
					  .other = {read_reference(COLUMN("other")),
								read_references(COLUMN("other_id_column")),
								read_reference(COLUMN("other_geom_column"))},
					  .tolerance = DatumGetFloat8(COLUMN("tolerance").value),
					  .owner = reference_refresh((Reference *) DatumGetPointer(
						  COLUMN("owner").value)),
					  .filters = palloc0(sizeof(SavedFilters))};

	rule.snap = DatumGetFloat8(COLUMN("snap").value);
	*rule.filters = read_filters(result, row);
	rule.units = result_text(result, row, "units");
	rule.is_watched = DatumGetBool(COLUMN("watched").value);
	rule.is_enforced = DatumGetBool(COLUMN("enforced").value);
	return rule;
#undef COLUMN
}

bool
saved_rule_is_callers(const SavedRule *rule)
{
	return has_privs_of_role(GetUserId(), rule->owner->oid);
}

static void
raise_no_such_rule(const RuleCatalog *catalog, const char *name)
{
	const SPITupleTable *rules = rule_catalog_read(
		catalog, "SELECT name FROM @.de9im_rules ORDER BY name", NO_ARGUMENTS);
	NearestName nearest = nearest_name_start(span_of(name));

	for (uint64 row = 0; row < rules->numvals; row++)
		nearest_name_offer(&nearest, result_text(rules, row, "name"));
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
					errmsg("saved rule \"%s\" does not exist",
						   span_excerpt(span_of(name))),
					nearest.name != NULL &&
							(size_t) nearest.distance <= strlen(name) / 2
						? errhint("Perhaps you meant \"%s\".", nearest.name)
						: errhint("The table de9im_rules lists them.")));
}

void
require_known_rules(const RuleCatalog *catalog, Argument names)
{
	const SPITupleTable *unknown = rule_catalog_read(
		catalog,
		"SELECT chosen FROM unnest($1) AS chosen "
		"WHERE NOT EXISTS (SELECT FROM @.de9im_rules WHERE name = chosen) LIMIT 1",
		&names, 1);
	const char *name;

	if (unknown->numvals == 0)
		return;
	name = result_text(unknown, 0, "chosen");
	if (name == NULL)
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("rules must not contain nulls")));
	raise_no_such_rule(catalog, name);
}

static SavedRule *
first_rule(const SPITupleTable *result)
{
	SavedRule *rule;

	if (result->numvals == 0)
		return NULL;
	rule = palloc(sizeof(SavedRule));
	*rule = saved_rule_from_row(result, 0);
	return rule;
}

SavedRule *
saved_rule_read(const RuleCatalog *catalog, const char *name)
{
	return first_rule(rule_catalog_execute(
		catalog, "SELECT * FROM @.de9im_rules WHERE name = $1",
		ARGUMENTS(text_argument(name))));
}

static SavedRule *
require_callers(SavedRule *rule)
{
	if (rule != NULL && !saved_rule_is_callers(rule))
		ereport(
			ERROR,
			(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			 errmsg("must be owner of saved rule \"%s\"", rule->name),
			 errdetail(OidIsValid(rule->owner->oid)
						   ? "It belongs to role \"%s\"."
						   : "It belongs to a role \"%s\" that was dropped.",
					   reference_last_name(rule->owner))));
	return rule;
}

SavedRule *
saved_rule_lock(const RuleCatalog *catalog, const char *name, bool missing_ok)
{
	/* Look first, so that nobody takes or awaits a lock without the right. */
	SavedRule *rule = require_callers(saved_rule_read(catalog, name));

	if (rule != NULL)
		rule = require_callers(saved_rule_lock_any(catalog, name));
	if (rule == NULL && !missing_ok)
		raise_no_such_rule(catalog, name);
	return rule;
}

SavedRule *
saved_rule_lock_any(const RuleCatalog *catalog, const char *name)
{
	return first_rule(rule_catalog_execute(catalog, lock_sql,
										   ARGUMENTS(text_argument(name))));
}

static Argument
reference_argument(Oid type, const Reference *reference)
{
	return (Argument){PointerGetDatum(reference), type, reference == NULL};
}

static Argument
names_argument(const List *names)
{
	List *texts = NIL;
	ListCell *cell;

	foreach(cell, names)
		texts = lappend(texts, cstring_to_text(lfirst(cell)));
	return list_argument(texts, TEXTOID);
}

#define COLUMNS                                                                \
	"rule, layer, other, tolerance, id_column, geom_column, other_id_column, " \
	"other_geom_column, owner, snap, filter, other_filter, pair_filter, "      \
	"watched, enforced, search_path, filter_objects, filter_names, units, "    \
	"filter_bindings"
#define VALUES                                                                 \
	"$2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, " \
	"$18, $19, $20, $21"

static const char insert_sql[] =
	"INSERT INTO @.de9im_rules (name, " COLUMNS ") VALUES ($1, " VALUES ") "
	"ON CONFLICT (name) DO NOTHING RETURNING name";
static const char update_sql[] =
	"UPDATE @.de9im_rules SET (" COLUMNS ") = (" VALUES ") "
	"WHERE name = $1 RETURNING name";

bool
saved_rule_write(const RuleCatalog *catalog, const SavedRule *rule,
				 bool overwrite)
{
	const Oid type = rule_catalog_type(catalog, "de9im_reference");
	const SavedFilters *filters = rule->filters;
	const Argument values[] = {text_argument(rule->name),
							   text_argument(rule->rule),
							   reference_argument(type, rule->layer.table),
							   reference_argument(type, rule->other.table),
							   {Float8GetDatum(rule->tolerance), FLOAT8OID},
							   list_argument(rule->layer.key, type),
							   reference_argument(type, rule->layer.geometry),
							   list_argument(rule->other.key, type),
							   reference_argument(type, rule->other.geometry),
							   reference_argument(type, rule->owner),
							   {Float8GetDatum(rule->snap), FLOAT8OID},
							   text_argument(filters->filter),
							   text_argument(filters->other_filter),
							   text_argument(filters->pair_filter),
							   {BoolGetDatum(rule->is_watched), BOOLOID},
							   {BoolGetDatum(rule->is_enforced), BOOLOID},
							   text_argument(filters->search_path),
							   list_argument(filters->objects, type),
							   names_argument(filters->names),
							   text_argument(rule->units),
							   text_argument(filters->bindings)};

	return rule_catalog_execute(catalog, overwrite ? update_sql : insert_sql,
								values, lengthof(values))
			   ->numvals > 0;
}

Identity
saved_rule_assume_owner(const SavedRule *rule)
{
	Identity former;

	if (!OidIsValid(rule->owner->oid))
		ereport(
			ERROR,
			(errcode(ERRCODE_UNDEFINED_OBJECT),
			 errmsg(
				 "role \"%s\", the owner of saved rule \"%s\", does not exist",
				 reference_last_name(rule->owner), rule->name),
			 OidIsValid(get_role_oid(reference_last_name(rule->owner), true))
				 ? errdetail("The role that now has its name is another one.")
				 : 0,
			 errhint(REPAIR_HINT)));
	former = identity_assume(rule->owner->oid);

	/* Ids are keys as text, which must not depend on who runs the rule. */
	use_portable_settings();
	if (rule->filters->search_path != NULL)
		identity_set("search_path", rule->filters->search_path);
	return former;
}

Identity
saved_rule_assume_owner_for_editor(const SavedRule *rule)
{
	const Identity former = saved_rule_assume_owner(rule);

	if (rule->filters->search_path == NULL)
		identity_set("search_path", SAFE_SEARCH_PATH);
	identity_read_as_foreign_key();
	return former;
}

static const char *
column_name(const SavedRule *rule, const Reference *column)
{
	if (column->column == InvalidAttrNumber)
		ereport(
			ERROR,
			(errcode(ERRCODE_UNDEFINED_COLUMN),
			 errmsg("column %s, which saved rule \"%s\" names, does not exist",
					reference_text(column), rule->name),
			 errhint(REPAIR_HINT)));
	return reference_last_name(column);
}

static LayerArguments
layer_arguments(const SavedRule *rule, const SavedLayer *layer)
{
	LayerArguments arguments = {InvalidOid};
	ListCell *cell;

	if (layer->table == NULL)
		return arguments;
	if (!OidIsValid(layer->table->oid))
		ereport(
			ERROR,
			(errcode(ERRCODE_UNDEFINED_TABLE),
			 errmsg(
				 "relation %s, a layer of saved rule \"%s\", does not exist",
				 reference_text(layer->table), rule->name),
			 errhint(REPAIR_HINT)));

	arguments.relation = layer->table->oid;
	if (layer->geometry != NULL)
		arguments.geom_column = column_name(rule, layer->geometry);
	foreach(cell, layer->key)
	{
		const char *name = column_name(rule, lfirst(cell));

		if (list_length(layer->key) > 1)
			name = quote_identifier(name);
		arguments.id_column =
			arguments.id_column == NULL
				? name
				: psprintf("%s, %s", arguments.id_column, name);
	}
	return arguments;
}

void
require_readable_layers(const Check *check)
{
	source_require_readable(&check->layer);
	if (check->has_other)
		source_require_readable(&check->other);
}

Check
saved_rule_resolve(const RuleCatalog *catalog, const SavedRule *rule)
{
	const CheckArguments arguments = {
		.schema = catalog->schema,
		.rule = rule->rule,
		.layer = layer_arguments(rule, &rule->layer),
		.other = layer_arguments(rule, &rule->other),
		.tolerance = rule->tolerance,
		.snap = rule->snap,
		.filter = rule->filters->filter,
		.other_filter = rule->filters->other_filter,
		.pair_filter = rule->filters->pair_filter,
		.units = rule->units};
	Check check = check_find_layers(&arguments);
	const FilterQueries queries = saved_filters_analyze(
		rule->filters, arguments.layer.relation, arguments.other.relation);

	Assert(GetUserId() == rule->owner->oid);
	check_set_saved_filters(&check, &queries);
	return check;
}

Check
saved_rule_prepare(const RuleCatalog *catalog, const SavedRule *rule)
{
	const Check check = saved_rule_resolve(catalog, rule);

	/* This also locks the partitions, and the tables under a view. */
	require_readable_layers(&check);
	return check;
}

void
saved_rule_error_context(void *name)
{
	errcontext("saved rule \"%s\"", (const char *) name);
}
