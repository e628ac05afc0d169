/*
 * shared.h
 *	  The area, or the length of the lines, that two shapes in a plane share.
 */
#ifndef DE9IM_SHARED_H
#define DE9IM_SHARED_H

#include "measure/shared_edges.h"

/* Of the shapes as snapped.  Infinite if it is too large for a double. */
extern double shared_measure(Host *host, Prepared *a, Prepared *b,
							 SharedPart part, double snap);

#endif /* DE9IM_SHARED_H */
