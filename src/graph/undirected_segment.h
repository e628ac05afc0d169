/*
 * undirected_segment.h
 *	  A straight piece of line that has no direction.
 */
#ifndef DE9IM_UNDIRECTED_SEGMENT_H
#define DE9IM_UNDIRECTED_SEGMENT_H

#include "geometry/orientation.h"

/* Its ends differ, and are in vertex_compare order. */
typedef struct UndirectedSegment
{
	Vertex ends[2];
} UndirectedSegment;

/* Orders the straight lines that stretches lie on: by slope, then by place. */
static inline int
stretch_compare_carriers(const UndirectedSegment *a,
						 const UndirectedSegment *b)
{
	const int turn =
		cross_sign(a->ends[0], a->ends[1], b->ends[0], b->ends[1]);

	return turn != 0 ? turn : orient(a->ends[0], a->ends[1], b->ends[0]);
}

/* The same, and then along the line. */
static inline int
stretch_compare(const UndirectedSegment *a, const UndirectedSegment *b)
{
	const int order = stretch_compare_carriers(a, b);

	return order != 0 ? order : vertex_compare(a->ends[0], b->ends[0]);
}

#endif /* DE9IM_UNDIRECTED_SEGMENT_H */
