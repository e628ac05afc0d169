/*
 * parallel.c
 *	  What the processes of a parallel spatial join share.
 */
#include "postgres.h"

#include "storage/spin.h"

#include "pg/join/parallel.h"

typedef struct SharedJoin
{
	slock_t mutex;
	bool is_decided; /* by the first process to have built its table */
	bool uses_index;
	JoinCounts counts; /* of the workers that have finished */
} SharedJoin;

Size
parallel_estimate(CustomScanState *node, ParallelContext *context)
{
	return sizeof(SharedJoin);
}

void
parallel_initialize(CustomScanState *node, ParallelContext *context,
					void *shared)
{
	SpatialJoin *join = (SpatialJoin *) node;

	join->shared = memset(shared, 0, sizeof(SharedJoin));
	SpinLockInit(&join->shared->mutex);
}

void
parallel_reinitialize(CustomScanState *node, ParallelContext *context,
					  void *shared)
{
	((SharedJoin *) shared)->is_decided = false;
	((SpatialJoin *) node)->shared = shared;
}

void
parallel_attach(CustomScanState *node, shm_toc *toc, void *shared)
{
	((SpatialJoin *) node)->shared = shared;
}

bool
parallel_agree_on_index(SpatialJoin *join)
{
	SharedJoin *shared = join->shared;
	bool is_first;

	if (shared == NULL || !join->probe_is_partial)
		return true;
	SpinLockAcquire(&shared->mutex);
	is_first = !shared->is_decided;
	if (is_first)
		shared->uses_index = join->uses_index;
	shared->is_decided = true;
	join->uses_index = shared->uses_index;
	SpinLockRelease(&shared->mutex);
	return is_first || !join->uses_index;
}

static void
add_counts(JoinCounts *total, const JoinCounts *part)
{
	total->candidates += part->candidates;
	total->matches += part->matches;
	total->index_probes += part->index_probes;
	total->sweeps += part->sweeps;
	total->batches = Max(total->batches, part->batches);
	total->peak_memory = Max(total->peak_memory, part->peak_memory);
}

/* A worker that a LIMIT cuts short may hand in its counts too late. */
void
parallel_shutdown(CustomScanState *node)
{
	SpatialJoin *join = (SpatialJoin *) node;
	SharedJoin *shared = join->shared;

	joined_pair_withdraw();
	join_update_counts(join);
	if (shared == NULL)
		return;
	SpinLockAcquire(&shared->mutex);
	if (IsParallelWorker())
		add_counts(&shared->counts, &join->counts);
	else
	{
		add_counts(&join->counts, &shared->counts);
		shared->counts = (JoinCounts){0};
	}
	SpinLockRelease(&shared->mutex);
	join->shared = NULL;
}
