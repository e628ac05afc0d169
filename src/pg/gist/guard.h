/*
 * guard.h
 *	  Refuses de9im_gist_ops on a geometry or geography column.
 */
#ifndef DE9IM_GIST_GUARD_H
#define DE9IM_GIST_GUARD_H

#include "utils/relcache.h"

/* Raises an error if such an index is being built. */
extern void guard_index_build(Relation index);

#endif /* DE9IM_GIST_GUARD_H */
