/*
 * explain.h
 *	  What a spatial join tells EXPLAIN, from all its processes.
 */
#ifndef DE9IM_EXPLAIN_H
#define DE9IM_EXPLAIN_H

#include "nodes/extensible.h"

typedef struct JoinCounts
{
	uint64 candidates; /* pairs whose boxes meet */
	uint64 matches;	   /* those that met all the join's conditions */
	int batches;	   /* the most in any scan */
	Size peak_memory;  /* the most in any process */
} JoinCounts;

/* The leading part of the join's executor state. */
typedef struct ReportingState
{
	CustomScanState scan;
	JoinCounts counts;
	struct SharedCounts *shared; /* the workers', while they run */
} ReportingState;

/* Members of CustomExecMethods. */
extern Size report_estimate(CustomScanState *node, ParallelContext *context);
extern void report_initialize(CustomScanState *node, ParallelContext *context,
							  void *shared);
extern void report_attach(CustomScanState *node, shm_toc *toc, void *shared);
extern void report_shutdown(CustomScanState *node);
extern void report_explain(CustomScanState *node, List *ancestors,
						   struct ExplainState *explain);

#endif /* DE9IM_EXPLAIN_H */
