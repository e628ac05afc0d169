/*
 * touches.h
 *	  Gives the parts of a geodetic shape a shared vertex wherever they touch.
 */
#ifndef DE9IM_TOUCHES_H
#define DE9IM_TOUCHES_H

#include "sphere/spherical.h"

/*
 * Puts each vertex in the cap into the shape's edges that are within the least
 * snap of it.  Returns a new shape, or NULL if there are none.
 */
extern Prepared *node_touches(Host *host, const Prepared *shape, Cap cap);

#endif /* DE9IM_TOUCHES_H */
