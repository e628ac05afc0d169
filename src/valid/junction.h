/*
 * junction.h
 *	  Counts the lines that meet at a point: the degree of a network's node.
 */
#ifndef DE9IM_JUNCTION_H
#define DE9IM_JUNCTION_H

#include "prepared/radius.h"

typedef struct LineEnd
{
	void *owner;   /* as given to junction_add */
	uint32_t line; /* its number in the shape */
	Vertex at;
} LineEnd;

/* Start it as {at, snap, limit}.  A line is there if it is within the snap. */
typedef struct Junction
{
	Vertex at;
	Radius snap;
	int limit; /* counting may stop at two lines and so great a degree */

	/* A line counts again each time that it goes away and comes back. */
	int lines;

	/*
	 * A line that ends there adds 1, and one that passes adds 2.  One that
	 * lies wholly there adds nothing.
	 */
	int degree;

	/* The first of those that added 1. */
	int end_count;
	LineEnd ends[2];
} Junction;

extern void junction_add(Host *host, Junction *junction, const Prepared *lines,
						 void *owner);

static inline bool
junction_is_full(const Junction *junction)
{
	return junction->lines > 1 && junction->degree >= junction->limit;
}

#endif /* DE9IM_JUNCTION_H */
