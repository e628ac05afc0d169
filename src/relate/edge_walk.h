/*
 * edge_walk.h
 *	  Adds to the matrix what is seen where two shapes' segments intersect.
 */
#ifndef DE9IM_EDGE_WALK_H
#define DE9IM_EDGE_WALK_H

#include "relate/relate_state.h"

extern void relate_at_intersections(RelateState *state);

#endif /* DE9IM_EDGE_WALK_H */
