/*
 * segment_intersector.h
 *	  Finds the pairs of segments that meet.
 */
#ifndef DE9IM_SEGMENT_INTERSECTOR_H
#define DE9IM_SEGMENT_INTERSECTOR_H

#include "geometry/orientation.h"
#include "prepared/prepared.h"

typedef struct SegmentIntersector
{
	/* Returns false to end the walk. */
	bool (*visit)(void *context, Segment a, Segment b,
				  Intersection intersection);

	/* May be NULL.  Returns true to pass over a run of the walked shape. */
	bool (*skip)(void *context, const Run *run);
	void *context;
} SegmentIntersector;

/*
 * Walks a's runs that meet the window, in order, and visits each of their
 * segments with each of b's that it meets.  If b is NULL, visits each pair of
 * a's own segments once; a pair is sure to be found only if it meets inside
 * the window.  The searched shape may gain an index, from its own host.
 */
extern void find_intersections(Host *host, Prepared *a, Prepared *b,
							   Box window,
							   const SegmentIntersector *intersector);

/*
 * The same for one of a's runs.  If b is NULL, visits each of its segments
 * with each of a's own, but for itself and those next to it in its chain.
 */
extern void find_run_intersections(Host *host, Prepared *a, uint32_t run,
								   Prepared *b,
								   const SegmentIntersector *intersector);

#endif /* DE9IM_SEGMENT_INTERSECTOR_H */
