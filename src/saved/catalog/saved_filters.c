/*
 * saved_filters.c
 *	  A saved rule's filters, in a form that means the same in every session.
 *
 * A filter is stored as pg_dump would write it.  A parse tree could not be
 * dumped, nor outlive a reloaded table or a change to a type.  renames.c keeps
 * the text up to date, and bindings.c keeps its meaning.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/sysattr.h"
#include "catalog/namespace.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/ruleutils.h"

#include "check/layer/identity.h"
#include "saved/catalog/bindings.h"
#include "saved/catalog/reference.h"
#include "saved/catalog/saved_filters.h"

void
use_portable_settings(void)
{
	identity_set("TimeZone", "UTC");
	identity_set("DateStyle", "ISO");
	identity_set("IntervalStyle", "postgres");
	identity_set("lc_monetary", "C");
	identity_set("bytea_output", "hex");
	identity_set("xmlbinary", "base64");
	identity_set("xmloption", "content");
	identity_set("extra_float_digits", "1");
	identity_set("standard_conforming_strings", "on");
	identity_set("transform_null_equals", "off");
	identity_set("array_nulls", "on");
	identity_set("quote_all_identifiers", "off");

	/* With a limit, a filter that uses a GIN index would lose rows. */
	identity_set("gin_fuzzy_search_limit", "0");
}

/* What the text calls a column, or with InvalidAttrNumber, the table. */
static char *
name_in_text(const SavedFilters *filters, Oid table, AttrNumber column)
{
	ListCell *object;
	ListCell *name;

	forboth(object, filters->objects, name, filters->names)
	{
		const Reference *reference = lfirst(object);

		if (reference->oid == table && reference->column == column &&
			(column != InvalidAttrNumber ||
			 reference->kind == REFERENCE_TABLE))
			return lfirst(name);
	}
	return NULL;
}

static void
note_name(SavedFilters *filters, Reference *reference)
{
	if (name_in_text(filters, reference->oid, reference->column) != NULL)
		return;
	filters->objects = lappend(filters->objects, reference);
	filters->names =
		lappend(filters->names, pstrdup(reference_last_name(reference)));
}

/* Shows a table to the parser under the names that the text uses. */
static RangeVar *
table_in_text(const SavedFilters *filters, Oid oid, const char *row_name)
{
	Relation table = relation_open(oid, AccessShareLock);
	RangeVar *name =
		makeRangeVar(get_namespace_name(RelationGetNamespace(table)),
					 pstrdup(RelationGetRelationName(table)), -1);

	if (row_name == NULL)
		row_name = name_in_text(filters, oid, InvalidAttrNumber);
	if (row_name != NULL)
		name->alias = makeAlias(row_name, NIL);
	for (int i = 0; row_name != NULL && filters->objects != NIL &&
					i < RelationGetNumberOfAttributes(table);
		 i++)
	{
		char *column = name_in_text(filters, oid, i + 1);

		if (!TupleDescAttr(RelationGetDescr(table), i)->attisdropped)
			name->alias->colnames =
				lappend(name->alias->colnames,
						makeString(column != NULL ? column : ""));
	}
	relation_close(table, NoLock);
	return name;
}

/* The second table is given only for a pair filter, whose rows are a and b. */
static Query *
analyze(const SavedFilters *filters, const char *text, const char *argument,
		Oid first, Oid second)
{
	Filter *filter = filter_parse(text, argument);

	if (filter == NULL)
		return NULL;
	filter->is_saved = true;
	filter->may_run_code = !filters->must_run_no_code;
	if (filters->search_path != NULL)
		bindings_qualify_builtins(filter->expression);
	return filter_analyze_on(
		filter, OidIsValid(second)
					? list_make2(table_in_text(filters, first, "a"),
								 table_in_text(filters, second, "b"))
					: list_make1(table_in_text(filters, first, NULL)));
}

static FilterQueries
analyze_all(const SavedFilters *filters, Oid layer, Oid other)
{
	FilterQueries queries;

	queries.filter =
		analyze(filters, filters->filter, "filter", layer, InvalidOid);
	queries.other_filter = analyze(filters, filters->other_filter,
								   "other_filter", other, InvalidOid);
	queries.pair_filter = analyze(filters, filters->pair_filter, "pair_filter",
								  layer, OidIsValid(other) ? other : layer);
	return queries;
}

static void
note_columns(SavedFilters *filters, Oid table, const Bitmapset *columns)
{
	int bit = -1;

	note_name(filters, reference_to_table(table));
	while ((bit = bms_next_member(columns, bit)) >= 0)
	{
		const AttrNumber column = bit + FirstLowInvalidHeapAttributeNumber;

		if (column > 0)
			note_name(filters, reference_to_column(table, column));
	}
}

/* Also notes the tables and columns that the text names. */
static char *
deparse(const Query *query, SavedFilters *filters)
{
	PlannedStmt *statement = makeNode(PlannedStmt);
	List *row_names = NIL;
	Node *condition;
	char *text;
	ListCell *cell;

	if (query == NULL)
		return NULL;
	condition = query->jointree->quals;
	statement->rtable = copyObject(query->rtable);
	foreach(cell, statement->rtable)
	{
		RangeTblEntry *table = lfirst(cell);

		note_columns(filters, table->relid,
					 filter_columns(query, foreach_current_index(cell) + 1));
		row_names = lappend(row_names, list_length(query->rtable) > 1
										   ? table->alias->aliasname
										   : get_rel_name(table->relid));

		/* Without its alias, a table is deparsed with today's names. */
		table->alias = NULL;
	}
	text = deparse_expression(
		condition, deparse_context_for_plan_tree(statement, row_names),
		list_length(row_names) > 1, false);

	/* These always come in parentheses. */
	if (IsA(condition, OpExpr) || IsA(condition, BoolExpr) ||
		IsA(condition, NullTest) || IsA(condition, ScalarArrayOpExpr))
		return pnstrdup(text + 1, strlen(text) - 2);
	return text;
}

SavedFilters
saved_filters_deparse(const FilterQueries *queries, const char *search_path)
{
	const Identity former = identity_assume(GetUserId());
	SavedFilters filters = {.search_path = search_path};
	ListCell *cell;

	use_portable_settings();
	identity_set("search_path", SAFE_SEARCH_PATH);
	filters.filter = deparse(queries->filter, &filters);
	filters.other_filter = deparse(queries->other_filter, &filters);
	filters.pair_filter = deparse(queries->pair_filter, &filters);
	filters.bindings = bindings_of(queries);
	foreach(cell, bindings_owners(queries))
		note_name(&filters, reference_to_role(lfirst_oid(cell)));
	identity_restore(former);
	return filters;
}

/* With "$user" resolved, and with temporary objects last. */
static char *
current_search_path(void)
{
	StringInfoData path;
	ListCell *cell;

	initStringInfo(&path);
	foreach(cell, fetch_search_path(false))
	{
		const char *name = get_namespace_name(lfirst_oid(cell));

		if (name != NULL && !isAnyTempNamespace(lfirst_oid(cell)))
			appendStringInfo(&path, "%s, ", quote_identifier(name));
	}
	appendStringInfoString(&path, "pg_temp");
	return path.data;
}

Check
saved_filters_create(const CheckArguments *arguments, SavedFilters *filters)
{
	const Oid layer = arguments->layer.relation;
	const Oid other = arguments->other.relation;
	Check check = check_find_layers(arguments);
	FilterQueries queries;

	*filters = (SavedFilters){arguments->filter, arguments->other_filter,
							  arguments->pair_filter};
	queries = analyze_all(filters, layer, other);
	if (saved_filters_exist(filters))
	{
		*filters = saved_filters_deparse(&queries, current_search_path());

		/* Refuse now whatever could not be read back. */
		queries = saved_filters_analyze(filters, layer, other);
	}
	check_set_saved_filters(&check, &queries);
	return check;
}

/* Under 1.1, or while event triggers were off, the text kept its old names. */
static bool
has_old_names(const SavedFilters *filters)
{
	ListCell *object;
	ListCell *name;

	Assert(list_length(filters->objects) == list_length(filters->names));
	forboth(object, filters->objects, name, filters->names)
	{
		if (strcmp(reference_last_name(lfirst(object)), lfirst(name)) != 0)
			return true;
	}
	return false;
}

static bool
has_owner(const SavedFilters *filters, Oid role)
{
	ListCell *cell;

	foreach(cell, filters->objects)
	{
		const Reference *reference = lfirst(cell);

		if (reference->kind == REFERENCE_ROLE && reference->oid == role)
			return true;
	}
	return false;
}

/* What a filter uses is handed the rows, whoever it runs as. */
static void
refuse_new_owners(const SavedFilters *filters, const FilterQueries *queries)
{
	ListCell *cell;

	foreach(cell, bindings_owners(queries))
	{
		const Oid owner = lfirst_oid(cell);

		if (!has_owner(filters, owner) && !role_can_become(owner, GetUserId()))
			ereport(
				ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg(
					 "a filter would use an object of role \"%s\", which it was not saved with",
					 GetUserNameFromId(owner, false)),
				 errhint(
					 "If you trust that role, save the rule again with de9im_replace_rule.")));
	}
}

FilterQueries
saved_filters_analyze(SavedFilters *filters, Oid layer, Oid other)
{
	FilterQueries queries = {NULL};
	Identity former;

	if (!saved_filters_exist(filters))
		return queries;
	former = identity_assume(GetUserId());
	use_portable_settings();
	identity_set("search_path", bindings_search_path(filters->bindings,
													 filters->search_path));

	/* Version 1.1 wrote money as the session would. */
	if (filters->bindings == NULL)
		identity_set("lc_monetary", GetConfigOptionResetString("lc_monetary"));
	queries = analyze_all(filters, layer, other);
	if (filters->bindings != NULL)
	{
		bindings_require_same(filters->bindings, bindings_of(&queries));
		refuse_new_owners(filters, &queries);
	}
	else
		bindings_require_unambiguous(&queries);
	identity_restore(former);

	if (filters->bindings == NULL || has_old_names(filters))
		*filters = saved_filters_deparse(&queries, filters->search_path);
	return queries;
}

static bool
texts_equal(const char *a, const char *b)
{
	return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

bool
saved_filters_equal(const SavedFilters *a, const SavedFilters *b)
{
	return texts_equal(a->filter, b->filter) &&
		   texts_equal(a->other_filter, b->other_filter) &&
		   texts_equal(a->pair_filter, b->pair_filter) &&
		   texts_equal(a->search_path, b->search_path) &&
		   texts_equal(a->bindings, b->bindings);
}
