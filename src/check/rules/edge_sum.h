/*
 * edge_sum.h
 *	  Sums the directed edges of many areas, so that those they share cancel.
 */
#ifndef DE9IM_EDGE_SUM_H
#define DE9IM_EDGE_SUM_H

#include "pg/type/datum.h"

typedef struct EdgeSum EdgeSum;

extern EdgeSum *edge_sum_start(MemoryContext context);

/* Memory stays small if neighbours are added one soon after the other. */
extern void edge_sum_add(EdgeSum *sum, const Prepared *shape);

/* Paths that wind around each point as often as the areas cover it. */
extern Prepared *edge_sum_finish(EdgeSum *sum);

#endif /* DE9IM_EDGE_SUM_H */
