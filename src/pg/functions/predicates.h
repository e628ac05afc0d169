/*
 * predicates.h
 *	  What the planner may know of the boolean functions on two shapes.
 */
#ifndef DE9IM_PREDICATES_H
#define DE9IM_PREDICATES_H

#include "fmgr.h"
#include "nodes/pg_list.h"

#include "matrix/relation.h"

/*
 * Finds the condition that a call tests between its first two arguments: that
 * of a predicate, of the operator &&#, of de9im_dwithin, or of de9im_relate
 * with a constant relation.  The distance is an expression, or NULL for none.
 * Returns false for any other call, and for a relation that is NULL or
 * malformed.
 */
extern bool call_get_condition(Oid function, const List *arguments,
							   PatternSet *relation, Node **distance);

extern PGDLLEXPORT Datum de9im_distance(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum de9im_interiors_meet(PG_FUNCTION_ARGS);

#endif /* DE9IM_PREDICATES_H */
