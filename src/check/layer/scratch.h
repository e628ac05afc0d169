/*
 * scratch.h
 *	  Working memory for one row at a time, like the executor's per-tuple
 *	  context.
 */
#ifndef DE9IM_SCRATCH_H
#define DE9IM_SCRATCH_H

#include "utils/memutils.h"

#include "pg/type/datum.h"
#include "check/layer/progress.h"

typedef struct Scratch
{
	/* Its host reports progress as it polls, so a slow row is reported too. */
	ContextHost memory;
	Progress *progress;
} Scratch;

extern Scratch *scratch_create(Progress *progress);

/* Counts a row as progress, empties the memory, and makes it current. */
extern void scratch_next_row(Scratch *scratch);

static inline void
scratch_reset(Scratch *scratch)
{
	MemoryContextReset(scratch->memory.context);
}

static inline Host *
scratch_host(Scratch *scratch)
{
	return &scratch->memory.host;
}

#endif /* DE9IM_SCRATCH_H */
