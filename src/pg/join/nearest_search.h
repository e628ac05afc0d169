/*
 * nearest_search.h
 *	  The state of the nearest scan, and its search; see nearest.h.
 */
#ifndef DE9IM_NEAREST_SEARCH_H
#define DE9IM_NEAREST_SEARCH_H

#include "lib/pairingheap.h"

#include "pg/cache/shape_cache.h"
#include "pg/join/nearest_source.h"

typedef enum CandidateSource
{
	NO_SEARCH,
	FROM_INDEX,
	FROM_PASSES,
	FROM_TABLE,
	FROM_ANYWHERE /* no row has a distance, so any order will do */
} CandidateSource;

typedef enum TablePhase
{
	TABLE_WAITING,
	TABLE_LOADED,
	TABLE_ABANDONED
} TablePhase;

/* Our distance may exceed the one that is sorted by, by at most this. */
typedef struct Excess
{
	double ratio;
	double length;
} Excess;

typedef struct NearestScan
{
	CustomScanState node;

	/* From the plan.  The expressions read the row, and not the scan tuple. */
	PlanState *ordinary;
	TupleTableSlot *row;
	ProjectionInfo *columns;
	int column_count;
	ExprState *key;
	ExprState *target_value;
	ExprState *distance;
	ExprState *fixed_conditions;
	ExprState *other_conditions; /* NULL if there are none */
	ExprState *volatile_conditions;
	bool is_served;
	bool is_recheck; /* of a row that has changed, by EvalPlanQual */
	QueryNumber query;

	ContextHost plan_memory;
	IndexSource index;
	PassSource passes;
	TableSource table;
	TablePhase table_phase;
	int64 table_work;	 /* that searches must yet do before it is loaded */
	int64 ordinary_work; /* that the ordinary scan is expected to take */

	/* The current search. */
	CandidateSource source;
	ContextHost search_memory;
	ContextHost row_memory;
	NearestTarget target;
	Prepared *prepared_target;
	Prepared target_point;
	Excess excess;
	pairingheap queue;
	int64 wasted_work;
	ARRAY(ItemPointerData) seen; /* rows that passed the other conditions */

	/* For EXPLAIN ANALYZE. */
	int64 searches[FROM_ANYWHERE + 1];
	int64 measured;
} NearestScan;

/*
 * Makes the next row the one that expressions read, and gives its distance.
 * Returns false after the last.  It starts a search if there is none.
 */
extern bool nearest_next_row(NearestScan *scan, NullableDatum *distance);

#endif /* DE9IM_NEAREST_SEARCH_H */
