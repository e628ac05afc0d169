/*
 * predicates.h
 *	  What the planner may know of the boolean functions on two shapes.
 */
#ifndef DE9IM_PREDICATES_H
#define DE9IM_PREDICATES_H

#include "nodes/pg_list.h"

#include "matrix/relation.h"

/*
 * Finds the relation that a call tests between its first two arguments: that
 * of a predicate, of the operator &&#, or of de9im_relate with a constant
 * relation.  Returns false for any other call, and for a relation that is
 * NULL or malformed.
 */
extern bool call_get_relation(Oid function, const List *arguments,
							  PatternSet *relation);

#endif /* DE9IM_PREDICATES_H */
