/*
 * parallel.h
 *	  What the processes of a parallel spatial join share.
 *
 * They share out the rows of one side, and each has a table of its own.  Where
 * they share out the probe side but the join asks which build rows have a
 * partner, they pool their matches; see the README.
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

/*
 * Waits briefly for the workers to start, before a scan that only stores its
 * rows.  The leader would take them all, and with them the work.
 */
extern void parallel_await_workers(SpatialJoin *join);

/*
 * Settles join->pool.role.  A reader waits here until the writer has finished.
 * Returns false if the others have already taken all the probe rows.
 */
extern bool parallel_enter_pool(SpatialJoin *join);

/* The writer has written so many build rows, and no more will come. */
extern void parallel_publish_rows(SpatialJoin *join, uint32 count);

/* Returns false if another process has found the row a partner before. */
extern bool parallel_claim_match(SpatialJoin *join, uint32 number);

/* After the last batch.  The last to leave gets true, and the rows to read. */
extern bool parallel_leave_pool(SpatialJoin *join);

/* For that process: the next row with no match; NULL after the last. */
extern TupleTableSlot *parallel_next_unmatched(SpatialJoin *join);

#endif /* DE9IM_PARALLEL_H */
