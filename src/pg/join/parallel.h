/*
 * parallel.h
 *	  What the processes of a parallel spatial join share.
 *
 * They share out the rows of one side, and each reads all of the other.  So
 * each has a table of its own, and only counts and one decision are shared.
 */
#ifndef DE9IM_PARALLEL_H
#define DE9IM_PARALLEL_H

#include "pg/join/state.h"

/* Members of CustomExecMethods. */
extern Size parallel_estimate(CustomScanState *node, ParallelContext *context);
extern void parallel_initialize(CustomScanState *node,
								ParallelContext *context, void *shared);
extern void parallel_reinitialize(CustomScanState *node,
								  ParallelContext *context, void *shared);
extern void parallel_attach(CustomScanState *node, shm_toc *toc, void *shared);
extern void parallel_shutdown(CustomScanState *node);

/*
 * Processes that share out the probe side must all scan it, or leave the whole
 * join to one that uses the index.  Settles join->uses_index, and returns
 * false if this process has nothing to do.
 */
extern bool parallel_agree_on_index(SpatialJoin *join);

#endif /* DE9IM_PARALLEL_H */
