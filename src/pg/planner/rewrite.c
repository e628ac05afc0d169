/*
 * rewrite.c
 *	  Plans a compound spatial condition as one call.
 *
 * An OR of predicates on the same two shapes becomes a call of de9im_relate,
 * which takes one index scan and one pass over the edges.  An upper bound on
 * de9im_distance becomes a call of de9im_dwithin.
 *
 * A support function is never shown what is around its call, and planner_hook
 * is called before a session's first query has loaded the library.
 * get_relation_info_hook is called after that, and before the conditions are
 * given to scans and joins.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "optimizer/planmain.h"
#include "utils/lsyscache.h"

#include "pg/functions/catalog.h"
#include "pg/planner/condition_expr.h"
#include "pg/planner/distance_bound.h"
#include "pg/planner/rewrite.h"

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

/*
 * Calls one of our functions on the test's shapes and further arguments.
 * Returns NULL if the user may not call it, or those that it stands for.
 */
static Node *
call_in_place_of(PlannerInfo *root, const ConditionExpr *test,
				 const char *name, List *further)
{
	List *arguments =
		list_concat(list_make2(test->shapes[0], test->shapes[1]), further);
	Oid types[4];
	ListCell *cell;
	Oid function;

	/* The executor will not check the rights to the calls that are gone. */
	root->glob->dependsOnRole = true;
	foreach(cell, test->functions)
	{
		if (!function_is_permitted(lfirst_oid(cell)))
			return NULL;
		record_plan_function_dependency(root, lfirst_oid(cell));
	}

	Assert(list_length(arguments) <= (int) lengthof(types));
	foreach(cell, arguments)
		types[foreach_current_index(cell)] =
			getBaseType(exprType(lfirst(cell)));
	function = find_function(type_schema(types[0]), name, types,
							 list_length(arguments));
	if (!OidIsValid(function))
		return NULL;
	return (Node *) makeFuncExpr(function, BOOLOID, arguments, InvalidOid,
								 InvalidOid, COERCE_EXPLICIT_CALL);
}

static Node *
merge_alternatives(PlannerInfo *root, const ConditionExpr *test)
{
	const char *text = relation_text(&test->relation);

	if (text == NULL)
		return NULL;
	return call_in_place_of(root, test, "de9im_relate",
							test->distance == NULL
								? list_make1(make_text(text))
								: list_make2(make_text(text), test->distance));
}

/* Whether an index on an expression, or a partial one, might match it. */
static bool
may_match_index(PlannerInfo *root, Node *clause, const RelOptInfo *rel)
{
	ListCell *cell;

	if (!bms_equal(pull_varnos(root, clause), rel->relids))
		return false;
	foreach(cell, rel->indexlist)
	{
		const IndexOptInfo *index = lfirst(cell);

		if (index->indexprs != NIL || index->indpred != NIL)
			return true;
	}
	return root->simple_rte_array[rel->relid]->inh;
}

/*
 * A bound on one table's rows waits until that table's indexes are known, and
 * stays beside its call if one of them might match it.
 */
static List *
rewrite_conditions(PlannerInfo *root, List *conditions, const RelOptInfo *rel)
{
	List *additions = NIL;
	ListCell *cell;

	foreach(cell, conditions)
	{
		Node *clause = lfirst(cell);
		Node *call = NULL;
		ConditionExpr test;
		UpperBound bound;
		int table;

		if (!(is_orclause(clause) || clause_get_upper_bound(clause, &bound)) ||
			!clause_get_condition_expr(clause, &test))
			continue;

		if (is_orclause(clause))
			call = merge_alternatives(root, &test);
		else if (!bms_get_singleton_member(pull_varnos(root, clause),
										   &table) ||
				 table == (int) rel->relid)
			call = call_in_place_of(root, &test, "de9im_dwithin",
									list_make1(test.distance));

		if (call == NULL)
			continue;
		if (is_orclause(clause) || !may_match_index(root, clause, rel))
			lfirst(cell) = call;
		else if (!contain_volatile_functions(clause) &&
				 !contain_subplans(clause))
			additions = lappend(additions, copyObjectImpl(call));
	}
	return list_concat(conditions, additions);
}

/* By now each node's conditions are a list, which is an implicit AND. */
static void
rewrite_join_tree(PlannerInfo *root, Node *node, const RelOptInfo *rel)
{
	Node **conditions = NULL;
	ListCell *cell;

	if (IsA(node, FromExpr))
	{
		conditions = &((FromExpr *) node)->quals;
		foreach(cell, ((FromExpr *) node)->fromlist)
			rewrite_join_tree(root, lfirst(cell), rel);
	}
	else if (IsA(node, JoinExpr))
	{
		conditions = &((JoinExpr *) node)->quals;
		rewrite_join_tree(root, ((JoinExpr *) node)->larg, rel);
		rewrite_join_tree(root, ((JoinExpr *) node)->rarg, rel);
	}

	if (conditions != NULL && *conditions != NULL && IsA(*conditions, List))
		*conditions =
			(Node *) rewrite_conditions(root, (List *) *conditions, rel);
}

static void
on_relation_info(PlannerInfo *root, Oid table, bool is_parent, RelOptInfo *rel)
{
	if (next_hook != NULL)
		next_hook(root, table, is_parent, rel);

	/* Some callers plan a scan of their own, with no query. */
	if (rel->reloptkind == RELOPT_BASEREL && root->parse->jointree != NULL)
		rewrite_join_tree(root, (Node *) root->parse->jointree, rel);
}

void
rewrite_register(void)
{
	next_hook = get_relation_info_hook;
	get_relation_info_hook = on_relation_info;
}
