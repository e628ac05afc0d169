/*
 * selectivity.h
 *	  How often the boxes of two shapes meet.
 */
#ifndef DE9IM_SELECTIVITY_H
#define DE9IM_SELECTIVITY_H

#include "nodes/pathnodes.h"

/*
 * ANALYZE keeps a sample of a column's boxes, as an array of FloatBox, in the
 * numbers of a slot of this kind.  The code is from the private range.
 */
#define STATISTIC_KIND_BOX_SAMPLE 19009

/* Each takes a list of the two shapes. */
extern Selectivity meeting_selectivity(PlannerInfo *root, List *shapes,
									   int relid);
extern Selectivity meeting_join_selectivity(PlannerInfo *root, List *shapes,
											JoinType type,
											SpecialJoinInfo *join);

/* From the sizes of the layers alone, if they cover the same ground. */
extern Selectivity typical_meeting_selectivity(PlannerInfo *root,
											   Node *shape_a, Node *shape_b);

#endif /* DE9IM_SELECTIVITY_H */
