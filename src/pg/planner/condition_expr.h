/*
 * condition_expr.h
 *	  Recognizing a spatial condition in a query.
 */
#ifndef DE9IM_CONDITION_EXPR_H
#define DE9IM_CONDITION_EXPR_H

#include "nodes/pg_list.h"

#include "relate/box_filter.h"
#include "pg/functions/served.h"

/* A SpatialCondition as the planner sees it: its operands are expressions. */
typedef struct ConditionExpr
{
	Node *shapes[2];
	Node *distance; /* of type float8; NULL if there is none */
	PatternSet relation;
	BoxFilter filter; /* an index or a join can serve if filter.meet */
	List *functions;  /* the OIDs of those called, for checking privileges */

	/* If set, the rest only finds the candidates for served_verdict. */
	ServedTest served;
} ConditionExpr;

/*
 * Recognizes a call of a predicate, of &&#, of de9im_dwithin, of de9im_relate
 * with a constant relation, or of a served test; an upper bound on
 * de9im_distance; and an OR of ours on the same two shapes, in either order,
 * and the same distance.  The clause is not true if a shape or the distance is
 * NULL.  Is quick to pass over built-in functions.
 */
extern bool clause_get_condition_expr(Node *clause, ConditionExpr *test);

/* The same for a function and its arguments. */
extern bool call_get_condition_expr(Oid function, List *arguments,
									ConditionExpr *test);

#endif /* DE9IM_CONDITION_EXPR_H */
