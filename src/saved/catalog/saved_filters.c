/*
 * saved_filters.c
 *	  A saved rule's filters, in a form that means the same in every session.
 *
 * A filter is stored as pg_dump would write it.  A parse tree would follow
 * renames by itself, but could not be dumped or outlive a reloaded table.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/sysattr.h"
#include "catalog/namespace.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/parse_clause.h"
#include "parser/parse_collate.h"
#include "parser/parse_relation.h"
#include "parser/parser.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/ruleutils.h"

#include "saved/catalog/identity.h"
#include "saved/catalog/reference.h"
#include "saved/catalog/saved_filters.h"

void
use_portable_settings(void)
{
	identity_set("TimeZone", "UTC");
	identity_set("DateStyle", "ISO");
	identity_set("IntervalStyle", "postgres");
	identity_set("bytea_output", "hex");
	identity_set("extra_float_digits", "1");
	identity_set("standard_conforming_strings", "on");
	identity_set("transform_null_equals", "off");
	identity_set("array_nulls", "on");
	identity_set("quote_all_identifiers", "off");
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

/* Shows a table to the parser under the names that the former text used. */
static Alias *
former_alias(const SavedFilters *former, Relation table, const char *row_name)
{
	const Oid oid = RelationGetRelid(table);
	const char *name = row_name != NULL
						   ? row_name
						   : name_in_text(former, oid, InvalidAttrNumber);
	Alias *alias =
		makeAlias(name != NULL ? name : RelationGetRelationName(table), NIL);

	if (former->objects == NIL)
		return alias;
	for (int i = 0; i < RelationGetNumberOfAttributes(table); i++)
	{
		char *column = name_in_text(former, oid, i + 1);

		if (!TupleDescAttr(RelationGetDescr(table), i)->attisdropped)
			alias->colnames = lappend(
				alias->colnames, makeString(column != NULL ? column : ""));
	}
	return alias;
}

static void
note_columns(SavedFilters *filters, const ParseNamespaceItem *item)
{
#if PG_VERSION_NUM >= 160000
	const Bitmapset *columns = item->p_perminfo->selectedCols;
#else
	const Bitmapset *columns = item->p_rte->selectedCols;
#endif
	int bit = -1;

	note_name(filters, reference_to_table(item->p_rte->relid));
	while ((bit = bms_next_member(columns, bit)) >= 0)
	{
		const AttrNumber column = bit + FirstLowInvalidHeapAttributeNumber;

		if (column > 0)
			note_name(filters,
					  reference_to_column(item->p_rte->relid, column));
	}
}

static char *
deparse(Node *condition, List *tables, List *row_names)
{
	const Identity former = identity_assume(GetUserId());
	PlannedStmt *statement = makeNode(PlannedStmt);
	char *text;

	use_portable_settings();
	identity_set("search_path", SAFE_SEARCH_PATH);
	statement->rtable = tables;
	text = deparse_expression(
		condition, deparse_context_for_plan_tree(statement, row_names),
		list_length(tables) > 1, false);
	identity_restore(former);

	/* These always come in parentheses. */
	if (IsA(condition, OpExpr) || IsA(condition, BoolExpr) ||
		IsA(condition, NullTest) || IsA(condition, ScalarArrayOpExpr))
		return pnstrdup(text + 1, strlen(text) - 2);
	return text;
}

/* The second table is given only for a pair filter, whose rows are a and b. */
static const char *
rewrite(const char *text, Oid first, Oid second, const SavedFilters *former,
		SavedFilters *fresh)
{
	const bool is_pair = OidIsValid(second);
	ParseState *parser;
	const SelectStmt *select;
	Node *condition;
	List *row_names = NIL;
	ListCell *cell;

	if (text == NULL)
		return NULL;
	parser = make_parsestate(NULL);
	for (int i = 0; i <= is_pair; i++)
	{
		Relation table =
			relation_open(i == 0 ? first : second, AccessShareLock);
		const char *row_name = !is_pair ? NULL : i == 0 ? "a" : "b";

		addNSItemToQuery(parser,
						 addRangeTableEntryForRelation(
							 parser, table, AccessShareLock,
							 former_alias(former, table, row_name), true,
							 true),
						 false, true, true);
		row_names = lappend(
			row_names,
			pstrdup(is_pair ? row_name : RelationGetRelationName(table)));
		relation_close(table, NoLock);
	}

	select = castNode(
		SelectStmt,
		linitial_node(RawStmt, raw_parser(text, RAW_PARSE_PLPGSQL_EXPR))
			->stmt);
	if (list_length(select->targetList) != 1)
		ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
						errmsg("a filter must be one condition")));
	condition = transformWhereClause(
		parser, linitial_node(ResTarget, select->targetList)->val,
		EXPR_KIND_WHERE, "filter");
	assign_expr_collations(parser, condition);

	/* Without its alias, a table is deparsed with today's names. */
	foreach(cell, parser->p_namespace)
	{
		const ParseNamespaceItem *item = lfirst(cell);

		note_columns(fresh, item);
		item->p_rte->alias = NULL;
	}
	return deparse(condition, parser->p_rtable, row_names);
}

static SavedFilters
rewrite_all(const SavedFilters *former, Oid layer, Oid other)
{
	SavedFilters fresh = {.search_path = former->search_path};

	fresh.filter = rewrite(former->filter, layer, InvalidOid, former, &fresh);
	fresh.other_filter =
		rewrite(former->other_filter, other, InvalidOid, former, &fresh);
	fresh.pair_filter =
		rewrite(former->pair_filter, layer, OidIsValid(other) ? other : layer,
				former, &fresh);
	return fresh;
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

SavedFilters *
saved_filters_create(const CheckArguments *arguments)
{
	SavedFilters *filters = palloc(sizeof(SavedFilters));

	*filters = (SavedFilters){arguments->filter, arguments->other_filter,
							  arguments->pair_filter};
	*filters = rewrite_all(filters, arguments->layer.relation,
						   arguments->other.relation);
	if (filters->objects != NIL)
		filters->search_path = current_search_path();
	return filters;
}

void
saved_filters_follow_renames(SavedFilters *filters, Oid layer, Oid other)
{
	ListCell *object;
	ListCell *name;

	forboth(object, filters->objects, name, filters->names)
	{
		if (strcmp(reference_last_name(lfirst(object)), lfirst(name)) != 0)
		{
			*filters = rewrite_all(filters, layer, other);
			return;
		}
	}
}
