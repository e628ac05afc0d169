/*
 * progress.h
 *	  Tells the client now and then how far a long job has come.
 */
#ifndef DE9IM_PROGRESS_H
#define DE9IM_PROGRESS_H

#include "datatype/timestamp.h"

typedef struct Progress
{
	const char *job;
	const char *activity;
	const char *layer;
	size_t done;
	size_t total; /* 0 if unknown */

	unsigned polls;
	int interval; /* in milliseconds */
	TimestampTz due;
} Progress;

extern Progress *progress_start(const char *job);

/* The activity is a word such as "reading". */
extern void progress_stage(Progress *progress, const char *activity,
						   const char *layer, size_t total);

/* Sends a notice if one is due.  Cheap enough for an inner loop. */
extern void progress_poll(Progress *progress);

#endif /* DE9IM_PROGRESS_H */
