/*
 * condition_expr.c
 *	  Recognizing a spatial condition in a query.
 */
#include "postgres.h"

#include "access/transam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "pg/functions/predicates.h"
#include "pg/planner/condition_expr.h"

bool
call_get_condition_expr(Oid function, List *arguments, ConditionExpr *test)
{
	if (function < FirstNormalObjectId ||
		!OidIsValid(get_func_support(function)) ||
		!call_get_condition(function, arguments, &test->relation,
							&test->distance))
		return false;
	test->shapes[0] = linitial(arguments);
	test->shapes[1] = lsecond(arguments);
	test->filter = relation_box_filter(&test->relation);
	test->functions = list_make1_oid(function);
	return true;
}

/* The clause that holds of the shapes in the other order. */
static Clause
clause_transpose(Clause clause)
{
	Clause converse = {{matrix_transpose(clause.pattern.needed),
						matrix_transpose(clause.pattern.banned)}};

	for (int a = -1; a <= 2; a++)
	{
		for (int b = -1; b <= 2; b++)
		{
			if (clause.pairs & DIMENSION_PAIR(a, b))
				converse.pairs |= DIMENSION_PAIR(b, a);
		}
	}
	return converse;
}

/* Makes the test also hold where the other does, if their operands agree. */
static bool
add_alternative(ConditionExpr *test, const ConditionExpr *other)
{
	PatternSet *relation = &test->relation;
	const int first = equal(test->shapes[0], other->shapes[0]) ? 0 : 1;

	if (!equal(test->shapes[0], other->shapes[first]) ||
		!equal(test->shapes[1], other->shapes[1 - first]) ||
		!equal(test->distance, other->distance) ||
		relation->count + other->relation.count > RELATION_MAX_PATTERNS)
		return false;

	for (int i = 0; i < other->relation.count; i++)
	{
		const Clause clause = other->relation.clauses[i];

		relation->clauses[relation->count++] =
			first == 0 ? clause : clause_transpose(clause);
	}
	test->filter = relation_box_filter(relation);
	test->functions =
		list_concat_unique_oid(test->functions, other->functions);
	return true;
}

static bool
single_get_condition(Node *clause, ConditionExpr *test)
{
	if (is_funcclause(clause))
		return call_get_condition_expr(((FuncExpr *) clause)->funcid,
									   ((FuncExpr *) clause)->args, test);
	if (!is_opclause(clause))
		return false;
	set_opfuncid((OpExpr *) clause);
	return call_get_condition_expr(((OpExpr *) clause)->opfuncid,
								   ((OpExpr *) clause)->args, test);
}

bool
clause_get_condition_expr(Node *clause, ConditionExpr *test)
{
	List *alternatives;
	ListCell *cell;

	if (!is_orclause(clause))
		return single_get_condition(clause, test);

	alternatives = ((BoolExpr *) clause)->args;
	if (!single_get_condition(linitial(alternatives), test))
		return false;
	for_each_from(cell, alternatives, 1)
	{
		ConditionExpr other;

		if (!single_get_condition(lfirst(cell), &other) ||
			!add_alternative(test, &other))
			return false;
	}
	return !contain_volatile_functions(clause);
}
