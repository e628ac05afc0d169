/*
 * condition.h
 *	  The spatial condition that calls, indexes, joins and checks all take.
 */
#ifndef DE9IM_CONDITION_H
#define DE9IM_CONDITION_H

#include "prepared/distance.h"
#include "relate/relate.h"

/*
 * The shapes have the relation when they are snapped by the distance.  They
 * then intersect just if they are within that distance, so de9im_dwithin is
 * such a condition too; it alone may have an infinite distance.
 */
typedef struct SpatialCondition
{
	const PatternSet *relation;
	double distance;
} SpatialCondition;

/* Decided exactly.  False if either shape is empty. */
extern bool shapes_within_distance(Host *host, Prepared *a, Prepared *b,
								   double distance);

extern Matrix snapped_matrix(Host *host, Prepared *a, Prepared *b,
							 BoundaryRule rule, double snap);

/* For a distance above zero. */
extern bool snapped_condition_holds(Host *host, SpatialCondition condition,
									Prepared *a, Prepared *b,
									BoundaryRule rule);

static inline bool
condition_holds(Host *host, SpatialCondition condition, Prepared *a,
				Prepared *b, BoundaryRule rule)
{
	return condition.distance == 0
			   ? relate_holds(host, a, b, rule, condition.relation)
			   : snapped_condition_holds(host, condition, a, b, rule);
}

#endif /* DE9IM_CONDITION_H */
