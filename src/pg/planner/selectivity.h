/*
 * selectivity.h
 *	  How often two shapes pass a box filter.
 */
#ifndef DE9IM_SELECTIVITY_H
#define DE9IM_SELECTIVITY_H

#include "nodes/pathnodes.h"

#include "pg/planner/condition_expr.h"

/*
 * ANALYZE keeps a sample of a column's boxes, as an array of FloatBox, in the
 * numbers of a slot of one of these kinds.  The codes are from the private
 * range.
 */
#define STATISTIC_KIND_BOX_SAMPLE 19009
#define STATISTIC_KIND_SPHERE_BOX_SAMPLE 19010

/* A test that needs no contact is estimated as if its boxes had to be near. */
extern Selectivity test_selectivity(PlannerInfo *root,
									const ConditionExpr *test, int relid);
extern Selectivity test_join_selectivity(PlannerInfo *root,
										 const ConditionExpr *test,
										 JoinType type, SpecialJoinInfo *join);

/* From the sizes of the layers alone, if they cover the same ground. */
extern Selectivity typical_meeting_selectivity(PlannerInfo *root,
											   Node *shape_a, Node *shape_b);

#endif /* DE9IM_SELECTIVITY_H */
