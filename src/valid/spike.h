/*
 * spike.h
 *	  Finds the vertices where a line or a ring turns back on itself.
 */
#ifndef DE9IM_SPIKE_H
#define DE9IM_SPIKE_H

#include "relate/radius.h"

#define SPIKE_DEGREES 5

typedef struct Spike
{
	Vertex tip;
	double length; /* of its shorter side */
} Spike;

typedef ARRAY(Spike) SpikeList;

/*
 * Lists the corners that are sharper than SPIKE_DEGREES, whichever way they
 * point.  Successive vertices within the snap count as one.  Angles and
 * lengths are in the snap's unit.  The caller releases the items.
 */
extern SpikeList find_spikes(Host *host, const Prepared *shape, Radius snap);

#endif /* DE9IM_SPIKE_H */
