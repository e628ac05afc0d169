/*
 * spill.h
 *	  When the join spills to temporary files, and what.
 *
 * A build side that does not fit in one table is cut into batches.  A probe
 * row that may have a partner in a later batch is then deferred: written to a
 * file, and read again when that batch is in the table.
 */
#ifndef DE9IM_SPILL_H
#define DE9IM_SPILL_H

#include "pg/join/batches.h"

typedef struct Spill
{
	MemoryContext memory; /* has the table, the batches and the files */
	Size memory_limit;
	BuildTable *table;
	Batches *batches; /* NULL if the build side fits */
	RowFile current;  /* the probe rows of this batch, if is_reading */
	bool is_reading;  /* else they come from the child */
	int batch_count;
	Size peak_memory;
} Spill;

/* Also initializes the table, within the join's memory limit. */
extern void spill_init(Spill *spill, BuildTable *table, JoinInput *build);

/* Puts a row in the table or, once that is full, in the batches. */
extern void spill_add_build_row(Spill *spill, TupleTableSlot *row,
								uint32 number, const JoinKey *key);

/* Leaves the table ready for probing, with the first batch if any. */
extern void spill_finish_build(Spill *spill);

/* Readies the table and the deferred rows; false after the last batch. */
extern bool spill_next_batch(Spill *spill);

extern void spill_update_peak(Spill *spill);

/* Forget the deferred probe rows; and the table and its batches. */
extern void spill_reset_probe(Spill *spill);
extern void spill_reset_build(Spill *spill);

#endif /* DE9IM_SPILL_H */
