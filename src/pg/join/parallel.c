/*
 * parallel.c
 *	  What the processes of a parallel spatial join share.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/condition_variable.h"
#include "storage/spin.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "pg/join/parallel.h"

#define ROWS_FILE_NAME "build rows"
#define BITS_PER_MATCH_WORD 32

/* A worker may be slow to start, or may never run this part of the plan. */
#define MOST_WAIT_MS 50

/* What starts afresh with each scan. */
typedef struct SharedScan
{
	bool is_decided; /* by the first process to have built its table */
	bool uses_index;
	int arrived_workers;

	int members;		 /* processes in the pool */
	bool is_closed;		 /* one has left it, so no probe row is left to take */
	bool is_published;	 /* the file of build rows is complete */
	dsa_pointer matches; /* a bit for each row of that file */
} SharedScan;

typedef struct SharedJoin
{
	slock_t mutex; /* guards the scan and the counts */
	SharedScan scan;
	JoinCounts counts; /* of the workers that have finished */
	bool has_pool;
	int workers; /* those launched, or as many as planned until that is known
				  */
	ConditionVariable changed;
	dsm_handle segment;
	SharedFileSet files;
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
	join->shared->workers = context->nworkers;
	join->parallel = context;
	SpinLockInit(&join->shared->mutex);
	ConditionVariableInit(&join->shared->changed);

	/* Without a segment there are no workers. */
	join->shared->has_pool = join_may_pool(join) && context->seg != NULL;
	if (join->shared->has_pool)
	{
		join->shared->segment = dsm_segment_handle(context->seg);
		SharedFileSetInit(&join->shared->files, context->seg);
	}
}

void
parallel_reinitialize(CustomScanState *node, ParallelContext *context,
					  void *shared)
{
	SpatialJoin *join = (SpatialJoin *) node;

	join->shared = shared;
	row_file_close(&join->pool.rows);
	if (join->shared->has_pool)
		SharedFileSetDeleteAll(&join->shared->files);
	if (DsaPointerIsValid(join->shared->scan.matches))
		dsa_free(node->ss.ps.state->es_query_dsa, join->shared->scan.matches);
	join->shared->scan = (SharedScan){0};
}

void
parallel_attach(CustomScanState *node, shm_toc *toc, void *shared)
{
	SpatialJoin *join = (SpatialJoin *) node;

	/* A custom scan is not given the segment, which the worker has mapped. */
	join->shared = shared;
	if (join->shared->has_pool)
		SharedFileSetAttach(&join->shared->files,
							dsm_find_mapping(join->shared->segment));
}

bool
parallel_agree_on_index(SpatialJoin *join)
{
	SharedJoin *shared = join->shared;
	bool is_first;

	if (shared == NULL || !join->probe_is_partial)
		return true;
	SpinLockAcquire(&shared->mutex);
	is_first = !shared->scan.is_decided;
	if (is_first)
		shared->scan.uses_index = join->uses_index;
	shared->scan.is_decided = true;
	join->uses_index = shared->scan.uses_index;
	SpinLockRelease(&shared->mutex);
	return is_first || !join->uses_index;
}

static bool
workers_have_arrived(SharedJoin *shared)
{
	bool result;

	SpinLockAcquire(&shared->mutex);
	result = shared->scan.arrived_workers >= shared->workers;
	SpinLockRelease(&shared->mutex);
	return result;
}

void
parallel_await_workers(SpatialJoin *join)
{
	SharedJoin *shared = join->shared;
	TimestampTz deadline;

	if (shared == NULL)
		return;
	SpinLockAcquire(&shared->mutex);
	if (IsParallelWorker())
		shared->scan.arrived_workers++;
	else
		shared->workers = join->parallel->nworkers_launched;
	SpinLockRelease(&shared->mutex);
	ConditionVariableBroadcast(&shared->changed);

	deadline =
		TimestampTzPlusMilliseconds(GetCurrentTimestamp(), MOST_WAIT_MS);
	while (!workers_have_arrived(shared))
	{
		const long left =
			TimestampDifferenceMilliseconds(GetCurrentTimestamp(), deadline);

		if (left <= 0)
			break;
		ConditionVariableTimedSleep(&shared->changed, left, PG_WAIT_EXTENSION);
	}
	ConditionVariableCancelSleep();
}

static bool
is_published(SharedJoin *shared)
{
	bool result;

	SpinLockAcquire(&shared->mutex);
	result = shared->scan.is_published;
	SpinLockRelease(&shared->mutex);
	return result;
}

static void
open_published_rows(SpatialJoin *join)
{
	row_file_close(&join->pool.rows);
	join->pool.rows = row_file_open_shared(&join->shared->files.fs,
										   ROWS_FILE_NAME, join->spill.memory);
}

static void
find_matches(SpatialJoin *join)
{
	join->pool.matches = dsa_get_address(join->scan.ss.ps.state->es_query_dsa,
										 join->shared->scan.matches);
}

/* The writer gives no row before it publishes, so nothing can block it. */
bool
parallel_enter_pool(SpatialJoin *join)
{
	SharedJoin *shared = join->shared;
	int members;

	Assert(join->pool.role == POOL_NONE);
	if (shared == NULL || !shared->has_pool)
		return true;
	SpinLockAcquire(&shared->mutex);
	members = shared->scan.is_closed ? 0 : ++shared->scan.members;
	SpinLockRelease(&shared->mutex);
	if (members == 0)
		return false;

	if (members == 1)
	{
		join->pool.role = POOL_WRITER;
		join->pool.rows = row_file_create_shared(
			&shared->files.fs, ROWS_FILE_NAME, join->spill.memory);
		return true;
	}
	while (!is_published(shared))
		ConditionVariableSleep(&shared->changed, PG_WAIT_EXTENSION);
	ConditionVariableCancelSleep();
	join->pool.role = POOL_READER;
	open_published_rows(join);
	find_matches(join);
	return true;
}

void
parallel_publish_rows(SpatialJoin *join, uint32 count)
{
	SharedJoin *shared = join->shared;
	const Size words = count / BITS_PER_MATCH_WORD + 1;

	Assert(join->pool.role == POOL_WRITER);
	row_file_close(&join->pool.rows);
	shared->scan.matches = dsa_allocate(join->scan.ss.ps.state->es_query_dsa,
										words * sizeof(pg_atomic_uint32));
	find_matches(join);
	for (Size i = 0; i < words; i++)
		pg_atomic_init_u32(&join->pool.matches[i], 0);

	SpinLockAcquire(&shared->mutex);
	shared->scan.is_published = true;
	SpinLockRelease(&shared->mutex);
	ConditionVariableBroadcast(&shared->changed);
}

bool
parallel_claim_match(SpatialJoin *join, uint32 number)
{
	const uint32 bit = 1U << number % BITS_PER_MATCH_WORD;

	return (pg_atomic_fetch_or_u32(
				&join->pool.matches[number / BITS_PER_MATCH_WORD], bit) &
			bit) == 0;
}

/* No process waits for another, which might be blocked on a full queue. */
bool
parallel_leave_pool(SpatialJoin *join)
{
	SharedJoin *shared = join->shared;
	bool is_last;

	SpinLockAcquire(&shared->mutex);
	Assert(shared->scan.is_published && shared->scan.members > 0);
	shared->scan.is_closed = true;
	is_last = --shared->scan.members == 0;
	SpinLockRelease(&shared->mutex);
	if (is_last)
		open_published_rows(join);
	return is_last;
}

TupleTableSlot *
parallel_next_unmatched(SpatialJoin *join)
{
	TupleTableSlot *row = join->inputs[BUILD_SIDE].slot;
	uint32 number;

	while (row_file_read(&join->pool.rows, row, &number))
	{
		CHECK_FOR_INTERRUPTS();
		if (parallel_claim_match(join, number))
			return row;
	}
	return NULL;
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
	row_file_close(&join->pool.rows);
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
