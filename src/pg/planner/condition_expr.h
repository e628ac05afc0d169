/*
 * condition_expr.h
 *	  Recognizing a spatial condition in a query.
 */
#ifndef DE9IM_CONDITION_EXPR_H
#define DE9IM_CONDITION_EXPR_H

#include "nodes/pg_list.h"

#include "relate/box_filter.h"

/* A SpatialCondition as the planner sees it: its operands are expressions. */
typedef struct ConditionExpr
{
	Node *shapes[2];
	Node *distance; /* of type float8; NULL if there is none */
	PatternSet relation;
	BoxFilter filter; /* an index or a join can serve if filter.meet */
	List *functions;  /* the OIDs of those called, for checking privileges */
} ConditionExpr;

/*
 * Recognizes a call of a predicate, of &&#, of de9im_dwithin or of
 * de9im_relate with a constant relation; and an OR of such calls on the same
 * two shapes, in either order, and the same distance.  The clause is NULL just
 * if a shape or the distance is.  Is quick to pass over built-in functions.
 */
extern bool clause_get_condition_expr(Node *clause, ConditionExpr *test);

/* The same for a function and its arguments. */
extern bool call_get_condition_expr(Oid function, List *arguments,
									ConditionExpr *test);

#endif /* DE9IM_CONDITION_EXPR_H */
