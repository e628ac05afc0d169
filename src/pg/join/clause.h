/*
 * clause.h
 *	  Finding the condition that a spatial join can be driven by.
 */
#ifndef DE9IM_CLAUSE_H
#define DE9IM_CLAUSE_H

#include "nodes/pathnodes.h"

/* A join condition that is true only where the boxes of two shapes meet. */
typedef struct SpatialClause
{
	RestrictInfo *condition;
	Expr *outer_shape;
	Expr *inner_shape;
	bool outer_is_first; /* in the arguments of the call */
} SpatialClause;

extern bool find_spatial_clause(PlannerInfo *root, List *conditions,
								Relids outer, Relids inner,
								SpatialClause *found);

/* Whether the clause says only that the boxes of the same two shapes meet. */
extern bool spatial_clause_implies(const SpatialClause *spatial, Node *clause);

/* Whether the clause is a call of one of our functions, or PostGIS's &&. */
extern bool clause_is_spatial(Node *clause);

#endif /* DE9IM_CLAUSE_H */
