/*
 * saved_rule.c
 *	  Reads, locks and writes a row of de9im_rules.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "pg/type/arguments.h"
#include "check/saved/saved_rule.h"
#include "check/layer/scan.h"

#define REPAIR_HINT                                                           \
	"Mend the rule with de9im_replace_rule, or remove it with de9im_drop_rule."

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
	List *references = NIL;
	ArrayIterator elements;
	NullableDatum element;

	if (array.isnull)
		return NIL;
	elements = array_create_iterator(DatumGetArrayTypeP(array.value), 0, NULL);
	while (array_iterate(elements, &element.value, &element.isnull))
	{
		if (!element.isnull)
			references = lappend(references, read_reference(element));
	}
	return references;
}

SavedRule
saved_rule_from_row(const SPITupleTable *result, uint64 row)
{
#define COLUMN(name) result_value(result, row, name)
	return (SavedRule){
		.name = result_text(result, row, "name"),
		.rule = result_text(result, row, "rule"),
		.layer = {read_reference(COLUMN("layer")),
				  read_references(COLUMN("id_column")),
				  read_reference(COLUMN("geom_column"))},
		.other = {read_reference(COLUMN("other")),
				  read_references(COLUMN("other_id_column")),
				  read_reference(COLUMN("other_geom_column"))},
		.tolerance = DatumGetFloat8(COLUMN("tolerance").value),
		.owner = reference_refresh(
			(Reference *) DatumGetPointer(COLUMN("owner").value))};
#undef COLUMN
}

bool
saved_rule_is_callers(const SavedRule *rule)
{
	return has_privs_of_role(GetUserId(), rule->owner->oid);
}

static void
raise_no_such_rule(const RuleCatalog *ledger, const char *name)
{
	const SPITupleTable *rules = rule_catalog_read(
		ledger, "SELECT name FROM @.de9im_rules ORDER BY name", NO_ARGUMENTS);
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

static SavedRule *
fetch_callers_rule(const RuleCatalog *ledger, const char *sql,
				   const char *name)
{
	const SPITupleTable *result =
		rule_catalog_write(ledger, sql, ARGUMENTS(text_argument(name)));
	SavedRule *rule;

	if (result->numvals == 0)
		return NULL;
	rule = palloc(sizeof(SavedRule));
	*rule = saved_rule_from_row(result, 0);
	if (!saved_rule_is_callers(rule))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("must be owner of saved rule \"%s\"", name),
						errdetail("It belongs to role \"%s\".",
								  reference_last_name(rule->owner))));
	return rule;
}

SavedRule *
saved_rule_lock(const RuleCatalog *ledger, const char *name, bool missing_ok)
{
	/* Look first, so that nobody takes or awaits a lock without the right. */
	SavedRule *rule = fetch_callers_rule(
		ledger, "SELECT * FROM @.de9im_rules WHERE name = $1", name);

	if (rule != NULL)
		rule = fetch_callers_rule(
			ledger, "SELECT * FROM @.de9im_rules WHERE name = $1 FOR UPDATE",
			name);
	if (rule == NULL && !missing_ok)
		raise_no_such_rule(ledger, name);
	return rule;
}

static Argument
reference_argument(Oid type, const Reference *reference)
{
	return (Argument){PointerGetDatum(reference), type, reference == NULL};
}

static Argument
references_argument(Oid type, const List *references)
{
	ArrayBuildState *array =
		initArrayResult(type, CurrentMemoryContext, false);
	ListCell *cell;

	foreach(cell, references)
		accumArrayResult(array, PointerGetDatum(lfirst(cell)), false, type,
						 CurrentMemoryContext);
	return (Argument){makeArrayResult(array, CurrentMemoryContext),
					  get_array_type(type), references == NIL};
}

bool
saved_rule_write(const RuleCatalog *ledger, const SavedRule *rule,
				 bool overwrite)
{
	const Oid type = rule_catalog_type(ledger, "de9im_reference");
	const char *sql = psprintf(
		"INSERT INTO @.de9im_rules "
		"VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) "
		"ON CONFLICT (name) DO %s RETURNING name",
		overwrite ? "UPDATE SET (rule, layer, other, tolerance, id_column, "
					"geom_column, other_id_column, other_geom_column, owner) "
					"= ($2, $3, $4, $5, $6, $7, $8, $9, $10)"
				  : "NOTHING");
	const Argument values[] = {text_argument(rule->name),
							   text_argument(rule->rule),
							   reference_argument(type, rule->layer.table),
							   reference_argument(type, rule->other.table),
							   {Float8GetDatum(rule->tolerance), FLOAT8OID},
							   references_argument(type, rule->layer.key),
							   reference_argument(type, rule->layer.geometry),
							   references_argument(type, rule->other.key),
							   reference_argument(type, rule->other.geometry),
							   reference_argument(type, rule->owner)};

	return rule_catalog_write(ledger, sql, values, lengthof(values))->numvals >
		   0;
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
			 errhint(REPAIR_HINT)));
	former = identity_assume(rule->owner->oid);

	/* Ids are keys as text, which must not depend on who runs the rule. */
	identity_set("TimeZone", "UTC");
	identity_set("DateStyle", "ISO");
	identity_set("IntervalStyle", "postgres");
	identity_set("bytea_output", "hex");
	identity_set("extra_float_digits", "1");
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
	source_scan_close(source_scan_open(&check->layer));
	if (check->has_other)
		source_scan_close(source_scan_open(&check->other));
}

Check
saved_rule_prepare(const RuleCatalog *ledger, const SavedRule *rule)
{
	const CheckArguments arguments = {
		.schema = ledger->schema,
		.rule = rule->rule,
		.layer = layer_arguments(rule, &rule->layer),
		.other = layer_arguments(rule, &rule->other),
		.tolerance = rule->tolerance};
	const Check check = check_prepare(&arguments);

	/* This also locks the partitions, and the tables under a view. */
	require_readable_layers(&check);
	return check;
}
