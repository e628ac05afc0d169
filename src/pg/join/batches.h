/*
 * batches.h
 *	  Cuts a build side that does not fit in memory into batches.
 *
 * The build rows are sorted by hash and along the Hilbert curve, and cut into
 * batches, so each is in one batch only: no pair is found twice, and no build
 * shape prepared twice.  A probe row visits, in order, just the batches that
 * its window meets.  It waits for each in a file, and carries along whether it
 * has a partner yet.
 */
#ifndef DE9IM_BATCHES_H
#define DE9IM_BATCHES_H

#include "pg/join/row_file.h"
#include "pg/join/table.h"

/* The memory that they take beside the table. */
#define BATCHES_SHARE(memory_limit) ((memory_limit) / 8)

typedef struct Batches Batches;

/* Takes over the rows of a table that has grown too large. */
extern Batches *batches_begin(BuildTable *table, Size memory_limit);
extern void batches_add(Batches *batches, TupleTableSlot *row, uint32 number,
						const JoinKey *key, Footprint footprint);

/* Cuts the rows into batches, and returns how many. */
extern int batches_cut(Batches *batches);

/* Fills the table with the first or next batch; false if none is left. */
extern bool batches_load_next(Batches *batches);

/* Returns false, and keeps nothing, if the window meets no later batch. */
extern bool batches_defer(Batches *batches, JoinInput *input,
						  TupleTableSlot *probe_row, const JoinKey *key,
						  Box window, bool matched);

/* The probe rows for this batch, to be closed before batches_end. */
extern RowFile batches_take_deferred(Batches *batches);

extern void batches_end(Batches *batches);

#endif /* DE9IM_BATCHES_H */
