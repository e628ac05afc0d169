/*
 * batches.h
 *	  Joining piece by piece, when the held side does not fit in memory.
 *
 * The held rows are sorted along a curve and cut into batches, so each is in
 * one batch only: no pair is found twice, and no held shape prepared twice.
 * A streamed row visits, in order, just the batches that its box meets.  It
 * waits for each in a file, and carries along whether it has a partner yet.
 */
#ifndef DE9IM_BATCHES_H
#define DE9IM_BATCHES_H

#include "pg/join/spill.h"
#include "pg/join/table.h"

typedef struct Batches Batches;

/* Takes over the rows of a table that has grown too heavy. */
extern Batches *batches_begin(HeldTable *table, Size memory_limit);
extern void batches_add(Batches *batches, TupleTableSlot *row,
						const RowSummary *summary);

/* Cuts the rows into batches, and returns how many. */
extern int batches_cut(Batches *batches);

/* Fills the table with the first or next batch; false if none is left. */
extern bool batches_load_next(Batches *batches);

/* Returns false, and keeps nothing, if no later batch meets the window. */
extern bool batches_postpone(Batches *batches, TupleTableSlot *streamed,
							 Box window, bool matched);

/* The streamed rows for this batch, to be closed before batches_end. */
extern Spill batches_take_waiting(Batches *batches);

extern void batches_end(Batches *batches);

#endif /* DE9IM_BATCHES_H */
