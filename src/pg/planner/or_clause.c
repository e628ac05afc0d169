/*
 * or_clause.c
 *	  Plans an OR of predicates on the same two shapes as one relation.
 *
 * One call of de9im_relate takes one index scan and one pass over the edges.
 * A support function is never shown the OR, and planner_hook is called before
 * a session's first query has loaded the library.  get_relation_info_hook is
 * called after that, and before the conditions are given to scans and joins.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/plancat.h"
#include "optimizer/planmain.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "pg/functions/catalog.h"
#include "pg/planner/or_clause.h"
#include "pg/planner/condition_expr.h"

static get_relation_info_hook_type next_hook;

static bool
has_clause(const PatternSet *relation, Clause clause)
{
	for (int i = 0; i < relation->count; i++)
	{
		const Clause own = relation->clauses[i];

		if (own.pattern.needed == clause.pattern.needed &&
			own.pattern.banned == clause.pattern.banned)
			clause.pairs &= ~own.pairs;
	}
	return clause.pairs == 0;
}

/* The first named relation that has the clause, and is part of the whole. */
static const Definition *
find_definition(const PatternSet *whole, Clause clause, PatternSet *named)
{
	for (const Definition *entry = definitions; entry->name; entry++)
	{
		bool fits;

		relation_from_definition(entry, named);
		fits = has_clause(named, clause);
		for (int i = 0; fits && i < named->count; i++)
			fits = has_clause(whole, named->clauses[i]);
		if (fits)
			return entry;
	}
	return NULL;
}

static char *
pattern_text(Pattern pattern)
{
	char *text = palloc(MATRIX_CELLS + 1);

	matrix_write(pattern.needed, text);
	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
	{
		if (text[cell] != '2' && (pattern.banned & MATRIX_OF(cell, 2)) == 0)
			text[cell] = text[cell] == 'F' ? '*' : 'T';
	}
	return text;
}

/* Such as "touches+overlaps"; NULL if names and patterns cannot spell it. */
static const char *
relation_text(const PatternSet *relation)
{
	List *terms = NIL;
	StringInfoData text;
	ListCell *cell;

	for (int i = 0; i < relation->count; i++)
	{
		const Clause clause = relation->clauses[i];
		PatternSet named;
		const Definition *definition =
			find_definition(relation, clause, &named);

		if (definition == NULL && clause.pairs != ALL_PAIRS)
			return NULL;
		terms = list_append_unique(
			terms, makeString(definition ? pstrdup(definition->name)
										 : pattern_text(clause.pattern)));
	}

	initStringInfo(&text);
	foreach(cell, terms)
		appendStringInfo(&text, "%s%s", text.len > 0 ? "+" : "",
						 strVal(lfirst(cell)));
	return text.data;
}

/* Returns the clause itself if it cannot be merged. */
static Node *
merge_alternatives(PlannerInfo *root, Node *clause)
{
	Oid types[] = {InvalidOid, InvalidOid, TEXTOID, FLOAT8OID};
	ConditionExpr test;
	const char *text;
	List *arguments;
	ListCell *cell;
	Oid relate;

	if (!clause_get_condition_expr(clause, &test) ||
		(text = relation_text(&test.relation)) == NULL)
		return clause;

	/* The executor will not check the rights to the calls that are gone. */
	root->glob->dependsOnRole = true;
	foreach(cell, test.functions)
	{
		if (!function_is_permitted(lfirst_oid(cell)))
			return clause;
		record_plan_function_dependency(root, lfirst_oid(cell));
	}

	arguments = list_make3(test.shapes[0], test.shapes[1],
						   makeConst(TEXTOID, -1, InvalidOid, -1,
									 CStringGetTextDatum(text), false, false));
	if (test.distance != NULL)
		arguments = lappend(arguments, test.distance);
	types[0] = types[1] = exprType(test.shapes[0]);
	relate = find_function(get_func_namespace(linitial_oid(test.functions)),
						   "de9im_relate", types, list_length(arguments));
	if (!OidIsValid(relate))
		return clause;
	return (Node *) makeFuncExpr(relate, BOOLOID, arguments, InvalidOid,
								 InvalidOid, COERCE_EXPLICIT_CALL);
}

/* By now each node's conditions are a list, which is an implicit AND. */
static void
merge_in_join_tree(PlannerInfo *root, Node *node)
{
	Node *conditions = NULL;
	ListCell *cell;

	if (IsA(node, FromExpr))
	{
		conditions = ((FromExpr *) node)->quals;
		foreach(cell, ((FromExpr *) node)->fromlist)
			merge_in_join_tree(root, lfirst(cell));
	}
	else if (IsA(node, JoinExpr))
	{
		conditions = ((JoinExpr *) node)->quals;
		merge_in_join_tree(root, ((JoinExpr *) node)->larg);
		merge_in_join_tree(root, ((JoinExpr *) node)->rarg);
	}

	if (conditions == NULL || !IsA(conditions, List))
		return;
	foreach(cell, (List *) conditions)
	{
		if (is_orclause(lfirst(cell)))
			lfirst(cell) = merge_alternatives(root, lfirst(cell));
	}
}

static void
on_relation_info(PlannerInfo *root, Oid table, bool is_parent, RelOptInfo *rel)
{
	if (next_hook != NULL)
		next_hook(root, table, is_parent, rel);

	/* Some callers plan a scan of their own, with no query. */
	if (rel->reloptkind == RELOPT_BASEREL && root->parse->jointree != NULL)
		merge_in_join_tree(root, (Node *) root->parse->jointree);
}

void
or_clause_register(void)
{
	next_hook = get_relation_info_hook;
	get_relation_info_hook = on_relation_info;
}
