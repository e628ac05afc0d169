/*
 * spill.h
 *	  When the join spills to temporary files, and what.
 *
 * Memory can run out in two ways.  If the build rows do not fit, they are cut
 * into batches (batches.h).  If the shapes that a batch prepares do not fit,
 * it takes several passes (table.h).  Either way, a probe row that may have a
 * partner later on is deferred: written to a file, and read again then.
 */
#ifndef DE9IM_SPILL_H
#define DE9IM_SPILL_H

#include "pg/join/batches.h"

typedef struct Spill
{
	MemoryContext memory; /* has the table, the batches and the files */
	Size memory_limit;
	BuildTable *table;
	Batches *batches;  /* NULL if the build side fits */
	RowFile next_pass; /* probe rows that wait for it */
	RowFile current;   /* the probe rows of this pass, if is_reading */
	bool is_reading;   /* else they come from the child */
	int batch_count;   /* in this scan; each further pass counts as one */
	Size peak_memory;
} Spill;

/* Also initializes the table, within the join's memory limit. */
extern void spill_init(Spill *spill, BuildTable *table, JoinInput *build);

/* Puts a row in the table or, once that is full, in the batches. */
extern void spill_add_build_row(Spill *spill, TupleTableSlot *row,
								const JoinKey *key);

/* Leaves the table ready for probing, with the first batch if any. */
extern void spill_finish_build(Spill *spill);

/*
 * Keeps a probe row for the next pass if it needs that, or else for a later
 * batch.  Returns false if it has met every build row that it can.
 */
static inline bool
spill_defer_probe_row(Spill *spill, TupleTableSlot *row, Box window,
					  uint32 hash, bool matched, bool needs_next_pass)
{
	if (needs_next_pass)
	{
		row_file_write(&spill->next_pass, spill->memory, row, matched);
		return true;
	}
	return spill->batches != NULL &&
		   batches_defer(spill->batches, row, window, hash, matched);
}

/* Each readies the table and the deferred rows; false if there is no more. */
extern bool spill_next_pass(Spill *spill);
extern bool spill_next_batch(Spill *spill);

extern void spill_update_peak(Spill *spill);

/* Forget the deferred probe rows; and the table and its batches. */
extern void spill_reset_probe(Spill *spill);
extern void spill_reset_build(Spill *spill);

#endif /* DE9IM_SPILL_H */
