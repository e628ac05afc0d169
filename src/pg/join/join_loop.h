/*
 * join_loop.h
 *	  The spatial join's algorithm.
 */
#ifndef DE9IM_JOIN_LOOP_H
#define DE9IM_JOIN_LOOP_H

#include "pg/join/state.h"

/* The next row of the join, or NULL: ExecCustomScan. */
extern TupleTableSlot *join_next_row(CustomScanState *node);

/* Forgets the probe rows, so that the next row starts a scan. */
extern void join_reset_scan(SpatialJoin *join);

#endif /* DE9IM_JOIN_LOOP_H */
