/*
 * edge_sum.h
 *	  Sums the directed edges of many areas, so that those they share cancel.
 */
#ifndef DE9IM_EDGE_SUM_H
#define DE9IM_EDGE_SUM_H

#include "prepared/prepared.h"

/* Start it as {host}.  The host must last until the sum is freed. */
typedef struct EdgeSum
{
	Host *host;
	bool keeps_overlaps; /* only equal edges are to cancel */

	/* A hash table with linear probing, whose size is a power of two. */
	struct SummedEdge *slots;
	size_t size;
	size_t count;

	uint32_t serial;  /* edges added so far */
	Vertex *vertices; /* of the finished paths */
	Prepared *paths;
} EdgeSum;

/* Memory stays small if neighbours are added one soon after the other. */
extern void edge_sum_add(EdgeSum *sum, const Prepared *shape);

/*
 * Returns paths that wind around each point as often as the areas cover it.
 * They belong to the sum, to which nothing more can be added.
 */
extern Prepared *edge_sum_finish(EdgeSum *sum);
extern void edge_sum_free(EdgeSum *sum);

#endif /* DE9IM_EDGE_SUM_H */
