/*
 * filter.c
 *	  Parses a filter as one expression, the way PL/pgSQL parses its own.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "optimizer/optimizer.h"
#include "parser/analyze.h"
#include "parser/parser.h"
#include "rewrite/rewriteManip.h"

#include "check/layer/filter.h"
#include "check/layer/literals.h"

/* Makes an error point into the filter, and not into the client's query. */
static void
point_into_filter(void *argument)
{
	const Filter *filter = argument;
	const int position = geterrposition();

	if (position > 0)
	{
		errposition(0);
		internalerrposition(position);
		internalerrquery(filter->text);
	}
	errcontext("argument \"%s\"", filter->argument);
}

static bool
is_bare_star(const Node *target)
{
	return IsA(target, ColumnRef) &&
		   IsA(linitial(((const ColumnRef *) target)->fields), A_Star);
}

/* This mode of the grammar also accepts the rest of a SELECT. */
static bool
is_one_expression(const SelectStmt *select)
{
	SelectStmt *bare = makeNode(SelectStmt);

	bare->targetList = select->targetList;
	bare->limitOption = select->limitOption;
	return equal(select, bare) && list_length(select->targetList) == 1 &&
		   linitial_node(ResTarget, select->targetList)->name == NULL &&
		   !is_bare_star(linitial_node(ResTarget, select->targetList)->val);
}

Filter *
filter_parse(const char *text, const char *argument)
{
	ErrorContextCallback context = {error_context_stack, point_into_filter};
	Filter *filter;
	const SelectStmt *select;

	if (text == NULL)
		return NULL;
	filter = palloc(sizeof(Filter));
	*filter = (Filter){argument, text};

	context.arg = filter;
	error_context_stack = &context;
	select = castNode(
		SelectStmt,
		linitial_node(RawStmt, raw_parser(text, RAW_PARSE_PLPGSQL_EXPR))
			->stmt);
	error_context_stack = context.previous;

	if (!is_one_expression(select))
		ereport(
			ERROR,
			(errcode(ERRCODE_SYNTAX_ERROR),
			 errmsg("%s must be one SQL condition", argument),
			 errhint(
				 "Write just what would follow WHERE, or pass NULL for no filter.")));
	filter->expression = linitial_node(ResTarget, select->targetList)->val;
	return filter;
}

static Query *
analyze_select(const Filter *filter, RawStmt *statement)
{
	ErrorContextCallback context = {error_context_stack, point_into_filter,
									unconstify(Filter *, filter)};
	ParseState *state = make_parsestate(NULL);
	Query *query;

	if (filter != NULL)
	{
		castNode(SelectStmt, statement->stmt)->whereClause =
			copyObject(filter->expression);
		state->p_sourcetext = filter->text;
		error_context_stack = &context;
	}
	query =
		filter != NULL && filter->is_saved
			? analyze_guarding_literals(state, statement, filter->may_run_code)
			: transformTopLevelStmt(state, statement);
	error_context_stack = context.previous;
	free_parsestate(state);
	return query;
}

static RawStmt *
parse_select(const char *select)
{
	return linitial_node(RawStmt, raw_parser(select, RAW_PARSE_DEFAULT));
}

Query *
filter_analyze(const Filter *filter, const char *select)
{
	return analyze_select(filter, parse_select(select));
}

Query *
filter_analyze_on(const Filter *filter, List *tables)
{
	RawStmt *statement = parse_select("SELECT");

	castNode(SelectStmt, statement->stmt)->fromClause = tables;
	return analyze_select(filter, statement);
}

Bitmapset *
filter_columns(const Query *query, int relation_index)
{
	Bitmapset *columns = NULL;
	ListCell *cell;

	/* Unlike pull_varattnos, this looks into subqueries. */
	foreach(cell, pull_vars_of_level(query->jointree->quals, 0))
	{
		const Var *column = lfirst_node(Var, cell);

		if (column->varno == relation_index)
			columns = bms_add_member(columns,
									 column->varattno -
										 FirstLowInvalidHeapAttributeNumber);
	}
	return columns;
}

const char *
filter_untrackable_reason(const Query *query, Reader reader)
{
	Node *condition = query->jointree->quals;
	Identity former;
	ListCell *cell;

	if (query->hasSubLinks)
		return "has a subquery";
	foreach(cell, pull_vars_of_level(condition, 0))
	{
		const AttrNumber column = lfirst_node(Var, cell)->varattno;

		if (column < 0 && column != TableOidAttributeNumber)
			return "reads a system column";
	}

	/* As for an index, planning first brings in the defaults of arguments. */
	former = reader_assume(reader);
	condition = (Node *) expression_planner((Expr *) copyObject(condition));
	reader_restore(reader, former);
	return contain_mutable_functions(condition) ? "is not immutable" : NULL;
}
