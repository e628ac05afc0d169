/*
 * index_probe.h
 *	  Fetches the probe side's rows through its index, when few are wanted.
 *
 * The planner often overestimates the build side, and cannot know how large
 * its boxes are.  So the join decides once it has the table.  If searching the
 * index for each build row will cost less than a scan, it runs as an index
 * nested loop, and the probe side's child is never read.
 *
 * That child must be a sequential scan, or an Append of such scans.  Their
 * filters and projections are applied to the rows that the indexes give.
 */
#ifndef DE9IM_INDEX_PROBE_H
#define DE9IM_INDEX_PROBE_H

#include "nodes/pathnodes.h"

#include "pg/join/table.h"

typedef struct IndexProbe IndexProbe;

/* Whether the path is a scan of one table, which has an index on the shape. */
extern bool index_probe_is_possible(PlannerInfo *root, const Path *probe_side,
									Expr *shape, Oid shape_type);

/*
 * At planning: describes an index on the shape for each table that the plan
 * scans.  NIL unless there is one for all.
 */
extern List *index_probe_plan(PlannerInfo *root, Plan *probe_side,
							  int shape_column, Oid shape_type);

/* NULL if there are no indexes, or this execution cannot use them. */
extern IndexProbe *index_probe_init(PlanState *probe_side,
									const List *indexes);

/*
 * Returns false if the scan will be cheaper, or is needed because a stored row
 * has another SRID than the table's.  If a build row wants only one
 * partner, its search ends as soon as it is marked as matched.
 */
extern bool index_probe_start(IndexProbe *probe, const BuildTable *table,
							  double distance, SridBounds srids,
							  bool wants_one_partner);

/* NULL after the last row.  Adds the searches that it starts to the count. */
extern TupleTableSlot *index_probe_next(IndexProbe *probe, uint64 *searches);

/* The number of the build row for which the last row was found. */
extern uint32 index_probe_build_row(const IndexProbe *probe);

extern void index_probe_end(IndexProbe *probe);

#endif /* DE9IM_INDEX_PROBE_H */
