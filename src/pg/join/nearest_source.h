/*
 * nearest_source.h
 *	  The sources of the nearest scan's candidates; see nearest.h.
 *
 * Each has a function to start a search, and one for the next candidate.  That
 * returns false if all rows that it has not given are beyond the limit, which
 * may then be raised.
 */
#ifndef DE9IM_NEAREST_SOURCE_H
#define DE9IM_NEAREST_SOURCE_H

#include "access/genam.h"
#include "nodes/execnodes.h"
#include "storage/buffile.h"

#include "index/float_box.h"
#include "index/nearest_first.h"
#include "metric/metric.h"
#include "pg/gist/search_box.h"

/* The bound of a row that is NULL or empty, and so has no distance. */
#define NO_DISTANCE INFINITY

/* That of a row for which the distance may raise an error. */
#define SUSPECT_DISTANCE (-1.0)

typedef struct BoundedRow
{
	double bound;
	ItemPointerData tid;
} BoundedRow;

/* What distances are measured from. */
typedef struct NearestTarget
{
	Datum value;
	ShapeHeader header;
	const Metric *metric; /* NULL if boxes tell nothing of the distances */
} NearestTarget;

static inline double
target_box_distance(const NearestTarget *target, Box box)
{
	return box_is_empty(box)
			   ? NO_DISTANCE
			   : target->metric->box_distance(target->header.box, box);
}

/* A row of the ordinary scan, or of the table. */
typedef struct KeyedRow
{
	ShapeHeader key; /* its box is empty if it is NULL */
	ItemPointerData tid;
} KeyedRow;

extern KeyedRow keyed_row(Datum key, bool is_null, ItemPointerData tid);

/* Returns false after the last row. */
extern bool read_ordinary_row(PlanState *ordinary, KeyedRow *row);

/* nearest_index.c */

typedef struct IndexSource
{
	Relation index; /* NULL if there is none */
	KeyKind keys;
	ScanKeyData order; /* it has a strategy only for PostGIS's classes */
	IndexScanDesc scan;
	bool has_next; /* the scan is at an entry that has not been given */
	bool is_done;
} IndexSource;

extern void index_source_open(IndexSource *source, ScanState *state, Oid index,
							  KeyKind keys, StrategyNumber strategy);
extern void index_source_close(IndexSource *source);

/*
 * Returns false if the index cannot be searched for this target.  The memory
 * must last for the search.
 */
extern bool index_source_start(IndexSource *source,
							   const NearestTarget *target,
							   MemoryContext memory);

/* The candidate is given as the table's row, in the slot. */
extern bool index_source_next(IndexSource *source, double limit,
							  TupleTableSlot *row);

/* nearest_pass.c */

typedef struct PassSource
{
	Host *host;
	PlanState *ordinary;
	const NearestTarget *target;
	const ItemPointerData *skipped; /* in order */
	size_t skipped_count;

	ARRAY(BoundedRow) rows; /* of this pass, in order */
	size_t next;
	bool is_last;	 /* no further pass is needed */
	int64 rows_read; /* in this search */
} PassSource;

/* It sorts the TIDs, and gives no row that has one of them. */
extern void pass_source_start(PassSource *source, const NearestTarget *target,
							  ItemPointerData *skipped, size_t skipped_count);
extern bool pass_source_next(PassSource *source, double limit,
							 BoundedRow *row);

/* nearest_table.c */

typedef struct TableEntry
{
	FloatBox box;
	ItemPointerData tid;
} TableEntry;

typedef struct TableSource
{
	ContextHost memory;
	int32 srid; /* of all its shapes, unless they are mixed */
	bool has_srid;
	bool has_mixed_srids;

	/* If there is a file, its blocks have the entries, and are the items. */
	ARRAY(TableEntry) entries;
	BufFile *file;
	off_t file_size;
	int spills; /* memoryfuls in it */
	ARRAY(struct EntryBlock) blocks;
	BoxTree tree;

	const NearestTarget *target;
	NearestQueue queue;
	size_t next_empty; /* of the entries or blocks that are not in the tree */
	uint32 unread;	   /* entries of the block that has been read */
} TableSource;

extern void table_source_create(TableSource *source, MemoryContext parent);
extern void table_source_destroy(TableSource *source);

/* Returns false if there are so many rows that the index is the faster. */
extern bool table_source_add(TableSource *source, KeyedRow row,
							 bool has_index);
extern void table_source_finish(TableSource *source);

/* Returns false if some shape has another SRID than the target. */
extern bool table_source_start(TableSource *source,
							   const NearestTarget *target);

/*
 * If there is a file, candidates come in no order, and may be past the limit.
 */
extern bool table_source_next(TableSource *source, double limit,
							  BoundedRow *row);

#endif /* DE9IM_NEAREST_SOURCE_H */
