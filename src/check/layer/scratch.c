/*
 * scratch.c
 *	  Working memory for one row at a time.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "check/layer/scratch.h"

static void
poll_and_report(Host *host)
{
	CHECK_FOR_INTERRUPTS();
	progress_poll(((Scratch *) host)->progress);
}

Scratch *
scratch_create(Progress *progress)
{
	Scratch *scratch = palloc(sizeof(Scratch));

	*scratch = (Scratch){
		context_host(AllocSetContextCreate(CurrentMemoryContext, "de9im row",
										   ALLOCSET_DEFAULT_SIZES)),
		progress};
	scratch->memory.host.poll = poll_and_report;
	return scratch;
}

void
scratch_next_row(Scratch *scratch)
{
	scratch_reset(scratch);
	MemoryContextSwitchTo(scratch->memory.context);
	scratch->progress->done++;
	poll_and_report(scratch_host(scratch));
}
