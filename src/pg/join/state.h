/*
 * state.h
 *	  The executor state of a spatial join.
 */
#ifndef DE9IM_JOIN_STATE_H
#define DE9IM_JOIN_STATE_H

#include "relate/box_filter.h"
#include "pg/cache/joined_pair.h"
#include "pg/functions/served.h"
#include "pg/join/index_probe.h"
#include "pg/join/probe_buffer.h"
#include "pg/join/probe_queue.h"
#include "pg/join/spill.h"

typedef enum JoinPhase
{
	PHASE_START,
	PHASE_NEXT_PROBE, /* take a probe row */
	PHASE_PROBE,	  /* try its candidates */
	PHASE_UNMATCHED,  /* give the build rows that found no partner */
	PHASE_NEXT_BATCH,
	PHASE_POOLED_UNMATCHED, /* give those that found none in any process */
	PHASE_DONE
} JoinPhase;

/* The probe row that is being joined. */
typedef struct OuterRow
{
	TupleTableSlot *slot;
	JoinKey key;
	Box window;			/* that it searches with */
	Datum shape;		/* never an address; 0 until a pair has needed it */
	Prepared *prepared; /* likewise */
	Prepared point;		/* storage for that */
	bool matched;		/* now, or earlier in the queue or in another batch */
	bool needs_every_batch; /* to meet the rows of other SRIDs */

	/* Its candidates are those that the queue lists, and then the search's. */
	WaitingRow *queued; /* or NULL */
	int next_listed;
	bool is_searching;
	ItemSearch search;
} OuterRow;

typedef enum PoolRole
{
	POOL_NONE,
	POOL_WRITER, /* reads the build side's child, for all */
	POOL_READER
} PoolRole;

/* This process's part in pooling matches with the others. */
typedef struct MatchPool
{
	PoolRole role;
	RowFile rows; /* of the build side, each tagged with its number */
	pg_atomic_uint32 *matches; /* a bit for each number */
} MatchPool;

/* What EXPLAIN ANALYZE shows. */
typedef struct JoinCounts
{
	uint64 candidates;	 /* pairs whose boxes and hashes allow a match */
	uint64 matches;		 /* those that met all the join's conditions */
	uint64 index_probes; /* build rows that searched the probe side's index */
	uint64 sweeps;		 /* of the probe queue */
	int batches;		 /* the most in any scan */
	Size peak_memory;	 /* the most in any process */
} JoinCounts;

typedef struct SpatialJoin
{
	CustomScanState scan;

	/* From the plan. */
	JoinType type;
	bool build_is_left;
	bool probe_is_first;
	bool probe_is_partial;
	JoinInput inputs[2];   /* by JoinSide */
	int columns[2];		   /* of each side, in the scan tuple */
	int needed_columns[2]; /* the first of those, which hold all in use */
	ExprState *gate;	   /* these by JoinStage */
	ExprState *constant;
	ExprState *cheap; /* with the equalities, as hashes may collide */
	ExprState *spatial;
	ExprState *costly;
	ExprState *distance; /* if it is no column of either side */
	ServedTest served;
	bool has_relation; /* else the spatial clause compares only boxes */
	PatternSet relation;
	Verdict point_verdicts[3]; /* for a point and an area, by Region */
	BoxFilter filter;		   /* with the probe shape first */

	/* The build side. */
	bool is_built;
	BuildTable table;
	Spill spill;
	SridBounds srids;	  /* of all batches; none if only boxes are compared */
	Prepared build_point; /* storage for the candidate's */

	/* The scan. */
	JoinPhase phase;
	bool can_match;
	bool has_point_keys;	 /* a probe row's point is all of its key */
	IndexProbe *index_probe; /* NULL if the probe side has no index */
	bool uses_index;		 /* in place of the probe side's child */
	bool is_exhausted;		 /* this batch has no more probe rows to read */
	int64 share_left; /* of the probe rows; negative past it, or if alone */
	ProbeBuffer buffer;
	ProbeQueue queue;
	BuildRow *transient; /* loaded beyond the budget, until the next such */
	OuterRow outer;
	BuildRow *inner; /* the candidate */
	JoinedPair offer;
	ContextHost outer_memory;
	size_t matched_rows; /* of the table */
	size_t next_unmatched;

	JoinCounts counts;
	MatchPool pool;
	struct SharedJoin *shared; /* while workers run; see parallel.c */
	ParallelContext *parallel; /* likewise, in the leader */
} SpatialJoin;

/* Whether the side's rows that have no partner are in the result. */
static inline bool
join_keeps_unmatched(const SpatialJoin *join, JoinSide side)
{
	return (join->type == JOIN_LEFT || join->type == JOIN_ANTI) &&
		   join->build_is_left == (side == BUILD_SIDE);
}

/* Whether a process must know of the others' matches, if there are others. */
static inline bool
join_may_pool(const SpatialJoin *join)
{
	return join->probe_is_partial && join->build_is_left &&
		   join->type != JOIN_INNER;
}

/* Whether one partner is all that a row of the side needs. */
static inline bool
join_wants_one_partner(const SpatialJoin *join, JoinSide side)
{
	return (join->type == JOIN_SEMI || join->type == JOIN_ANTI) &&
		   join->build_is_left == (side == BUILD_SIDE);
}

/* Brings the counts up to date with what has spilled. */
static inline void
join_update_counts(SpatialJoin *join)
{
	JoinCounts *counts = &join->counts;

	spill_update_peak(&join->spill);
	counts->batches = Max(counts->batches, join->spill.batch_count);
	counts->peak_memory = Max(counts->peak_memory, join->spill.peak_memory);
}

#endif /* DE9IM_JOIN_STATE_H */
