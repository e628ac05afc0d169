/*
 * join_loop.h
 *	  The spatial join's algorithm.
 */
#ifndef DE9IM_JOIN_LOOP_H
#define DE9IM_JOIN_LOOP_H

#include "nodes/execnodes.h"

/* The next row of the join, or NULL: ExecCustomScan. */
extern TupleTableSlot *join_next_row(CustomScanState *node);

#endif /* DE9IM_JOIN_LOOP_H */
