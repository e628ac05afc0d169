/*
 * spill.h
 *	  Rows that wait in a temporary file, each with a flag.
 */
#ifndef DE9IM_SPILL_H
#define DE9IM_SPILL_H

#include "executor/tuptable.h"
#include "storage/buffile.h"

/* Starts as all zeros.  It is written to its end, and then read once. */
typedef struct Spill
{
	BufFile *file; /* NULL if there are no rows */
	bool is_being_read;
} Spill;

/* The context is for the file's buffer. */
extern void spill_write(Spill *spill, MemoryContext context,
						TupleTableSlot *row, bool flag);

/* Returns false after the last row.  The flag may be NULL. */
extern bool spill_read(Spill *spill, TupleTableSlot *row, bool *flag);

extern void spill_close(Spill *spill);

/* Hands the rows over to a new owner. */
static inline Spill
spill_take(Spill *spill)
{
	const Spill taken = *spill;

	*spill = (Spill){0};
	return taken;
}

#endif /* DE9IM_SPILL_H */
