/*
 * direct_scan.h
 *	  Reads a table, with its partitions and children, without the planner.
 *
 * Planning even the plainest SELECT runs code that is attached to the table:
 * the expressions of its indexes, statistics, constraints and partition key.
 * A saved rule could give that code neither its own rights nor, in an editor's
 * session, those of the table's owner.  This way it never runs.
 */
#ifndef DE9IM_DIRECT_SCAN_H
#define DE9IM_DIRECT_SCAN_H

#include "executor/tuptable.h"
#include "utils/relcache.h"

#include "check/layer/box_set.h"
#include "check/layer/source.h"

typedef struct DirectScan DirectScan;

/* Then only that extension's plans can find them. */
extern bool rows_are_kept_by_extension(Relation table);

/* Locks the relation's partitions and children too. */
extern bool can_scan_directly(Oid relation);

/*
 * The query selects columns of the source, with no condition.  With a region,
 * each table that has a spatial index is searched, and may give some more
 * rows.
 */
extern DirectScan *direct_scan_open(const Source *source, const Query *query,
									const BoxSet *region);

/* The slot is deformed.  NULL at the end. */
extern TupleTableSlot *direct_scan_next(DirectScan *scan);
extern void direct_scan_close(DirectScan *scan);

#endif /* DE9IM_DIRECT_SCAN_H */
