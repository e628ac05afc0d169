/*
 * define.c
 *	  The SQL functions that add, replace and drop saved rules.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/type/arguments.h"
#include "saved/catalog/run_record.h"
#include "saved/watch/watch.h"

#define MAX_NAME_BYTES 255

static char *
new_rule_name(FunctionCallInfo fcinfo)
{
	char *name = required_text(fcinfo, 0, "name");

	if (strlen(name) > MAX_NAME_BYTES)
		ereport(ERROR, (errcode(ERRCODE_NAME_TOO_LONG),
						errmsg("name \"%s\" exceeds the limit of %d bytes",
							   span_excerpt(span_of(name)), MAX_NAME_BYTES)));
	return name;
}

static SavedLayer
save_layer(const LayerArguments *given, const Source *source)
{
	const Oid table = source->relation;
	SavedLayer layer = {reference_to_table(table)};
	ListCell *cell;

	if (get_rel_persistence(table) == RELPERSISTENCE_TEMP)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("cannot save a rule on temporary relation \"%s\"",
						source->name),
				 errhint("Call de9im_check on it instead.")));

	if (given->geom_column != NULL)
		layer.geometry = reference_to_column(table, source->geometry_number);
	if (given->id_column != NULL)
	{
		foreach(cell, source->key_numbers)
			layer.key = lappend(layer.key,
								reference_to_column(table, lfirst_int(cell)));
	}
	return layer;
}

/* Refuses at once whatever de9im_check would refuse before it reads a row. */
static SavedRule
rule_from_call(FunctionCallInfo fcinfo)
{
	char *name = new_rule_name(fcinfo);
	const CheckArguments given = check_arguments_from_call(fcinfo, 1);
	SavedFilters *filters = palloc(sizeof(SavedFilters));
	const Check check = saved_filters_create(&given, filters);
	SavedRule rule = {.name = name,
					  .rule = check.family.name,
					  .layer = save_layer(&given.layer, &check.layer),
					  .tolerance = check.tolerance,
					  .owner = reference_to_role(GetUserId()),
					  .snap = check.snap,
					  .filters = filters,
					  .units = check.in_metres ? "metres" : NULL};

	if (check.has_other)
		rule.other = save_layer(&given.other, &check.other);
	require_readable_layers(&check);
	return rule;
}

PG_FUNCTION_INFO_V1(de9im_add_rule);
Datum
de9im_add_rule(PG_FUNCTION_ARGS)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	const SavedRule rule = rule_from_call(fcinfo);

	if (!saved_rule_write(&catalog, &rule, false))
		ereport(
			ERROR,
			(errcode(ERRCODE_DUPLICATE_OBJECT),
			 errmsg("saved rule \"%s\" already exists", rule.name),
			 errhint(
				 "To change it and keep its exceptions, use de9im_replace_rule.")));
	rule_catalog_close();
	PG_RETURN_VOID();
}

static bool
owns_layer(Oid role, const SavedLayer *layer)
{
	return layer->table == NULL ||
		   has_privs_of_role(
			   role, GetSysCacheOid1(RELOID, Anum_pg_class_relowner,
									 ObjectIdGetDatum(layer->table->oid)));
}

/*
 * Anyone may take a name first.  A superuser who saves a rule under it must
 * not hand that role the power to relax the rule, nor inherit its exceptions.
 */
static void
require_no_stranger(const SavedRule *rule)
{
	const Oid owner = rule->owner->oid;
	const char *name = reference_last_name(rule->owner);

	if (is_member_of_role_nosuper(GetUserId(), owner) ||
		(owns_layer(owner, &rule->layer) && owns_layer(owner, &rule->other)))
		return;
	ereport(
		ERROR,
		(errcode(ERRCODE_DUPLICATE_OBJECT),
		 errmsg("saved rule \"%s\" belongs to role \"%s\"", rule->name, name),
		 errdetail("That role would keep it, but does not own its layers."),
		 errhint("Replace it after SET ROLE %s, or drop it first.",
				 quote_identifier(name))));
}

PG_FUNCTION_INFO_V1(de9im_replace_rule);
Datum
de9im_replace_rule(PG_FUNCTION_ARGS)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	SavedRule rule = rule_from_call(fcinfo);
	const SavedRule *former;

	/* Between the two steps, someone else may add a rule of this name. */
	do
	{
		former = saved_rule_lock(&catalog, rule.name, true);
		if (former != NULL && OidIsValid(former->owner->oid))
		{
			rule.owner = former->owner;
			require_no_stranger(&rule);
		}
		rule.is_watched = former != NULL && former->is_watched;
		rule.is_enforced = former != NULL && former->is_enforced;
	} while (!saved_rule_write(&catalog, &rule, former != NULL));

	run_record_delete(&catalog, rule.name);
	if (rule.is_watched)
		watch_apply(&catalog, &rule);
	rule_catalog_close();
	PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(de9im_drop_rule);
Datum
de9im_drop_rule(PG_FUNCTION_ARGS)
{
	const RuleCatalog catalog = rule_catalog_open(fcinfo);
	const char *name = required_text(fcinfo, 0, "name");

	saved_rule_lock(&catalog, name, false);
	watch_end(&catalog, name);
	rule_catalog_execute(
		&catalog,
		"WITH rule AS (DELETE FROM @.de9im_rules WHERE name = $1) "
		"DELETE FROM @.de9im_exceptions WHERE rule_name = $1",
		ARGUMENTS(text_argument(name)));
	rule_catalog_close();
	PG_RETURN_VOID();
}
