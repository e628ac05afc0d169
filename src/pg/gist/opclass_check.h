/*
 * opclass_check.h
 *	  Refuses de9im_gist_ops on a geometry or geography column.
 */
#ifndef DE9IM_OPCLASS_CHECK_H
#define DE9IM_OPCLASS_CHECK_H

#include "utils/relcache.h"

/* Raises an error if such an index is being built. */
extern void check_opclass_of_build(Relation index);

#endif /* DE9IM_OPCLASS_CHECK_H */
