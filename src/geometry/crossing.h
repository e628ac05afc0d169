/*
 * crossing.h
 *	  The pair of doubles that is nearest to where two segments cross.
 */
#ifndef DE9IM_CROSSING_H
#define DE9IM_CROSSING_H

#include "geometry/box.h"

/* The same as exact_point_of_crossing(a, b).rounded, and faster. */
extern Vertex rounded_crossing(const Vertex a[2], const Vertex b[2]);

#endif /* DE9IM_CROSSING_H */
