/*
 * progress.h
 *	  Tells the client now and then how far a long job has come.
 */
#ifndef DE9IM_PROGRESS_H
#define DE9IM_PROGRESS_H

#include "datatype/timestamp.h"
#include "utils/memutils.h"

#include "pg/type/datum.h"

typedef struct Progress
{
	/*
	 * Memory for one step.  Its host reports as it polls, so even a single
	 * long step is heard from.
	 */
	ContextHost scratch;
	void (*plain_poll)(Host *host);
	unsigned polls;

	const char *job;
	const char *activity;
	const char *layer;
	size_t done;
	size_t total; /* 0 if unknown */

	int interval; /* in milliseconds */
	TimestampTz due;
} Progress;

extern Progress *progress_start(const char *job);

/* The activity is a word such as "reading". */
extern void progress_stage(Progress *progress, const char *activity,
						   const char *layer, size_t total);

/* Begins the work on a row, with empty scratch memory as the current one. */
extern void progress_step(Progress *progress);

/* Empties the scratch memory in the middle of a step. */
static inline void
progress_reclaim(Progress *progress)
{
	MemoryContextReset(progress->scratch.context);
}

static inline Host *
progress_host(Progress *progress)
{
	return &progress->scratch.host;
}

#endif /* DE9IM_PROGRESS_H */
