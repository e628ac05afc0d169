/*
 * near_miss.h
 *	  Finds how a dangle just misses another line: by running past it, or by
 *	  stopping short of it.
 */
#ifndef DE9IM_NEAR_MISS_H
#define DE9IM_NEAR_MISS_H

#include "prepared/radius.h"

/* Where the dangle should have ended. */
typedef struct MissedLine
{
	void *owner;   /* as given to near_miss_add; NULL if there is none */
	double length; /* of the overshoot or the undershoot */
	Vertex at;	   /* rounded */
	Segment segment;
} MissedLine;

typedef struct NearMiss
{
	Vertex end;
	Radius tolerance;
	Radius snap;
	const Chain *chain; /* the line that dangles */
	bool is_start;

	/* The first line that it meets, going back from its end. */
	MissedLine overshoot;
	uint32_t overshoot_segment; /* of its own, which meets that line */

	MissedLine undershoot; /* the nearest line */
} NearMiss;

/*
 * Starts with the other lines of the shape that has the end.  Of lines that
 * are missed by as much, the first that was added counts.
 */
extern NearMiss near_miss_start(Host *host, const Prepared *lines, void *owner,
								Vertex end, Radius tolerance, Radius snap);
extern void near_miss_add(Host *host, NearMiss *miss, const Prepared *lines,
						  void *owner);

/* The line's vertices, counted from the end that dangles. */
static inline Vertex
near_miss_vertex(const NearMiss *miss, uint32_t step)
{
	return miss->chain
		->vertices[miss->is_start ? step : miss->chain->segments - step];
}

/* The number in its chain of the segment that follows that vertex. */
static inline uint32_t
near_miss_segment(const NearMiss *miss, uint32_t step)
{
	return miss->is_start ? step : miss->chain->segments - 1 - step;
}

/* The point of a segment that is nearest to a vertex, rounded. */
extern Vertex nearest_on_segment(const Vertex ends[2], Vertex vertex,
								 bool in_metres);

#endif /* DE9IM_NEAR_MISS_H */
