/*
 * progress.c
 *	  Tells the client now and then how far a long job has come.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "check/layer/progress.h"

/* Milliseconds between reports, which double from the first to the last. */
#define FIRST_INTERVAL 2000
#define LAST_INTERVAL 16000

#define POLLS_PER_CLOCK 64

static void
report_if_due(Progress *progress)
{
	const TimestampTz now = GetCurrentTimestamp();

	if (now < progress->due)
		return;
	progress->interval = Min(2 * progress->interval, LAST_INTERVAL);
	progress->due = TimestampTzPlusMilliseconds(now, progress->interval);

	ereport(
		NOTICE,
		(errmsg(
			 "%s: %s %s%s%s", progress->job, progress->activity,
			 progress->layer,
			 progress->done > 0 ? psprintf(", row %zu", progress->done) : "",
			 progress->total > 0 ? psprintf(" of %zu", progress->total) : ""),
		 errhidestmt(true), errhidecontext(true)));
}

void
progress_poll(Progress *progress)
{
	if (++progress->polls % POLLS_PER_CLOCK == 0)
		report_if_due(progress);
}

Progress *
progress_start(const char *job)
{
	Progress *progress = palloc0(sizeof(Progress));

	progress->job = job;
	progress->interval = FIRST_INTERVAL;
	progress->due =
		TimestampTzPlusMilliseconds(GetCurrentTimestamp(), FIRST_INTERVAL);
	return progress;
}

void
progress_stage(Progress *progress, const char *activity, const char *layer,
			   size_t total)
{
	progress->activity = activity;
	progress->layer = layer;
	progress->done = 0;
	progress->total = total;
}
