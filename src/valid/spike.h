/*
 * spike.h
 *	  Finds the vertices where a line or a ring turns back on itself.
 */
#ifndef DE9IM_SPIKE_H
#define DE9IM_SPIKE_H

#include "prepared/prepared.h"

#define SPIKE_DEGREES 5

typedef struct Spike
{
	Vertex tip;
	double length; /* of its shorter side */
} Spike;

typedef ARRAY(Spike) SpikeList;

/* Lengths and angles, where they are not those of the coordinates. */
typedef struct Ruler
{
	double (*distance)(Vertex a, Vertex b);

	/* That of the edge's line or circle, in east and north at some place. */
	Vertex (*direction)(Vertex from, Vertex to, Vertex place);
} Ruler;

/*
 * Lists the corners that are sharper than SPIKE_DEGREES, whichever way they
 * point.  Successive vertices within the snap count as one.  The ruler is NULL
 * in the plane.  The caller releases the items.
 */
extern SpikeList find_spikes(Host *host, const Prepared *shape,
							 const Ruler *ruler, double snap);

#endif /* DE9IM_SPIKE_H */
