/*
 * simplicity.h
 *	  Finds out that a shape is one line or ring that does not meet itself.
 */
#ifndef DE9IM_SIMPLICITY_H
#define DE9IM_SIMPLICITY_H

#include "prepared/prepared.h"

/* The part of the next function that is not inlined. */
extern void simplicity_find(Host *host, Prepared *shape);

/*
 * For a caller that must otherwise search the shape for one of its own runs.
 * The answer may be false until such searches have cost as much as the test.
 */
static inline bool
shape_is_known_simple(Host *host, Prepared *shape)
{
	if (shape->simplicity == SIMPLICITY_UNKNOWN)
		simplicity_find(host, shape);
	return shape->simplicity == IS_SIMPLE;
}

#endif /* DE9IM_SIMPLICITY_H */
