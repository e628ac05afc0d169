/*
 * spatial_test.h
 *	  Recognizing a spatial condition in a query.
 */
#ifndef DE9IM_SPATIAL_TEST_H
#define DE9IM_SPATIAL_TEST_H

#include "nodes/pg_list.h"

#include "relate/box_filter.h"

/* A SpatialCondition as the planner sees it: its operands are expressions. */
typedef struct SpatialTest
{
	Node *shapes[2];
	Node *distance; /* of type float8; NULL if there is none */
	PatternSet relation;
	BoxFilter filter; /* an index or a join can serve if filter.meet */
	List *functions;  /* the OIDs of those called, for checking privileges */
} SpatialTest;

/*
 * Recognizes a call of a predicate, of &&#, of de9im_dwithin or of
 * de9im_relate with a constant relation; and an OR of such calls on the same
 * two shapes, in either order, and the same distance.  The clause is NULL just
 * if a shape or the distance is.  Is quick to pass over built-in functions.
 */
extern bool clause_get_spatial_test(Node *clause, SpatialTest *test);

/* The same for a function and its arguments. */
extern bool call_get_spatial_test(Oid function, List *arguments,
								  SpatialTest *test);

#endif /* DE9IM_SPATIAL_TEST_H */
