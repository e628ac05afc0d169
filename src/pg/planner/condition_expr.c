/*
 * condition_expr.c
 *	  Recognizing a spatial condition in a query.
 */
#include "postgres.h"

#include "access/transam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "pg/functions/catalog.h"
#include "pg/functions/predicates.h"
#include "pg/planner/condition_expr.h"
#include "pg/planner/distance_bound.h"
#include "pg/planner/postgis.h"

/* Is quick to pass over most other functions. */
static bool
may_be_ours(Oid function)
{
	return function >= FirstNormalObjectId &&
		   OidIsValid(get_func_support(function));
}

/* Returns false if the distance is NULL, as it is if none could be made. */
static bool
describe_search(ConditionExpr *test, Oid function, List *arguments,
				Node *distance, ServedTest served)
{
	test->shapes[0] = linitial(arguments);
	test->shapes[1] = lsecond(arguments);
	test->distance = distance;
	test->relation = intersects_relation;
	test->filter = BOXES_MEET;
	test->functions = list_make1_oid(function);
	test->served = served;
	return distance != NULL;
}

/* Its function takes PostGIS's types, and is in the companion's schema. */
static bool
served_get_condition(Oid function, List *arguments, ConditionExpr *test)
{
	ServedTest served = function_get_served_test(function);
	Oid schema;
	Oid shape_type;
	bool is_geodetic;

	if (served == NOT_SERVED)
		return false;

	/* The join does not evaluate use_spheroid, which may be NULL. */
	if (list_length(arguments) == 4)
	{
		const Const *use_spheroid = lfourth(arguments);

		if (!IsA(use_spheroid, Const) || use_spheroid->constisnull)
			return false;
		if (DatumGetBool(use_spheroid->constvalue))
			served = SERVED_GEODESIC;
	}
	schema = get_func_namespace(get_func_support(function));
	shape_type = find_shape_type(schema);
	is_geodetic = postgis_type(getBaseType(exprType(linitial(arguments)))) ==
				  POSTGIS_GEOGRAPHY;
	return describe_search(
		test, function,
		list_make2(relabel_as(linitial(arguments), shape_type),
				   relabel_as(lsecond(arguments), shape_type)),
		make_search_distance(schema,
							 served_test_has_distance(served)
								 ? lthird(arguments)
								 : make_length(0),
							 is_geodetic ? LIMIT_GEOGRAPHY : LIMIT_GEOMETRY),
		served);
}

bool
call_get_condition_expr(Oid function, List *arguments, ConditionExpr *test)
{
	if (!may_be_ours(function))
		return false;
	if (!call_get_condition(function, arguments, &test->relation,
							&test->distance))
		return served_get_condition(function, arguments, test);
	test->shapes[0] = linitial(arguments);
	test->shapes[1] = lsecond(arguments);
	test->filter = relation_box_filter(&test->relation);
	test->functions = list_make1_oid(function);
	test->served = NOT_SERVED;
	return true;
}

/* de9im_distance is the least distance for which de9im_dwithin holds. */
static bool
bound_get_condition(const UpperBound *bound, ConditionExpr *test)
{
	const Oid function = bound->call->funcid;

	return may_be_ours(function) &&
		   function_has_code(function, de9im_distance) &&
		   describe_search(test, function, bound->call->args,
						   make_search_distance(
							   get_func_namespace(function), bound->limit,
							   bound->is_strict ? LIMIT_BELOW : LIMIT_AT_MOST),
						   NOT_SERVED);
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

	if (test->served != NOT_SERVED || other->served != NOT_SERVED ||
		!equal(test->shapes[0], other->shapes[first]) ||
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
	Assert(relation->count <= RELATION_MAX_PATTERNS);
	test->filter = relation_box_filter(relation);
	test->functions =
		list_concat_unique_oid(test->functions, other->functions);
	return true;
}

static bool
single_get_condition(Node *clause, ConditionExpr *test)
{
	UpperBound bound;

	if (clause_get_upper_bound(clause, &bound))
		return bound_get_condition(&bound, test);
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
