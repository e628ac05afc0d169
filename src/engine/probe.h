/*
 * probe.h
 *	  Locates a point among a shape's segments.
 */
#ifndef DE9IM_PROBE_H
#define DE9IM_PROBE_H

#include "engine/prepared.h"
#include "engine/site.h"

typedef struct Probe
{
	/*
	 * How many polygons cover the plane just right of the point, and a far
	 * smaller step above it.  An invalid one may count as -1.
	 */
	int depth;
	bool on_segment;
} Probe;

extern Probe probe_site(const Prepared *shape, const Site *site);

/* The same answer, sooner for a shape that is probed often. */
extern Probe probe_vertex(Host *host, Prepared *shape, Vertex vertex);

/* Counts only the segments that begin at or left of x = limit. */
extern Probe probe_up_to(const Prepared *shape, Vertex vertex, double limit);

/*
 * Finds the depth throughout a box within the area's own.  Returns false if a
 * segment may reach the box.
 */
extern bool probe_box(Host *host, Prepared *shape, Box box, int *depth);

#endif /* DE9IM_PROBE_H */
