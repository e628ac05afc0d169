/*
 * sweep.h
 *	  Visits, from left to right, every vertex and crossing of many paths.
 */
#ifndef DE9IM_SWEEP_H
#define DE9IM_SWEEP_H

#include <stdint.h>

#include "geometry/host.h"
#include "geometry/exact_point.h"

/* A point, or part of a path whose vertices rise in vertex_compare order. */
typedef struct MonotoneChain
{
	const Vertex *low; /* the lesser end of its current segment */
	const Vertex *last;
	int step;	 /* from low to the other end: 1, -1, or 0 for a point */
	int winding; /* what it adds to the depth above it */
	uint32_t owner;

	/* At an event that it leaves: it runs along the chain before it. */
	bool overlaps_previous;
	size_t label; /* for the caller's use */
} MonotoneChain;

typedef ARRAY(MonotoneChain *) MonotoneChainList;

typedef struct SweepEvent
{
	ExactPoint at;

	/* From the bottom up.  A chain that goes on is in both. */
	MonotoneChainList arriving;
	MonotoneChainList leaving;
	size_t passing; /* how many segments have the point between their ends */

	const MonotoneChain *below; /* the nearest that misses it, or NULL */
	MonotoneChainList points;	/* the points that were added here */
} SweepEvent;

/* Start it as {host}. */
typedef struct Sweep
{
	Host *host;
	SweepEvent event;
	size_t event_count;

	ARRAY(MonotoneChain) chains; /* in the order of their starts, once begun */
	size_t started;

	/* The chains that the sweep line crosses, by height and by next event. */
	struct SweepSlot *root;
	ARRAY(struct QueuedSlot) queue;
	uint32_t seed;
} Sweep;

/*
 * Adds a path with no segment of zero length, or with no segments, a point.
 * The winding is as in a Chain.  The vertices must outlive the sweep.
 */
extern void sweep_add(Sweep *sweep, const Vertex *vertices, size_t segments,
					  int winding, uint32_t owner);

/*
 * The next event in exact_point_compare order, or NULL after the last.  No
 * path may be added after the first call.
 */
extern const SweepEvent *sweep_next(Sweep *sweep);
extern void sweep_free(Sweep *sweep);

/* The greater end of the chain's current segment. */
static inline const Vertex *
monotone_chain_high(const MonotoneChain *chain)
{
	return chain->low + chain->step;
}

/* The ends of the current segment, in the direction of its path. */
static inline const Vertex *
monotone_chain_segment(const MonotoneChain *chain)
{
	return chain->step > 0 ? chain->low : chain->low - 1;
}

#endif /* DE9IM_SWEEP_H */
