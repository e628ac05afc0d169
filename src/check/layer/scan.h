/*
 * scan.h
 *	  Reads the rows of a source that pass its filter, with the current user's
 *	  rights and the active snapshot.
 */
#ifndef DE9IM_SCAN_H
#define DE9IM_SCAN_H

#include "fmgr.h"

#include "check/layer/decode.h"
#include "check/layer/query.h"
#include "check/layer/box_set.h"
#include "check/layer/source.h"

/* The columns of the slots that a scan gives, from 0. */
enum
{
	SCAN_KEY,
	SCAN_GEOMETRY,
	SCAN_FIRST_EXTRA
};

typedef struct KeyType
{
	Oid type;
	Oid collation;
	int16 length;
	bool by_value;
	FmgrInfo output;
} KeyType;

typedef struct SourceScan
{
	const Source *source;
	KeyType key_type;
	MemoryContext row_memory;

	/* One of these gives the rows, until the end. */
	struct DirectScan *direct;
	QueryDesc *query;
	Reader reader; /* of the query */

	/* The source's filter, unless it is part of the query. */
	struct PairFilter *filter;
	int filter_column; /* the first of those that it reads */

	const BoxSet *region;
	bool by_index;

	TupleVisitor visit;
	void *visit_context;
} SourceScan;

/*
 * The extra columns are given by number.  With a region, the scan gives the
 * rows whose boxes meet it, and perhaps some more.
 */
extern SourceScan *source_scan_open(const Source *source, const List *extras,
									const BoxSet *region);

/* Returns false if the visitor stopped it; it can then be resumed. */
extern bool source_scan_run(SourceScan *scan, TupleVisitor visit,
							void *context);
extern void source_scan_close(SourceScan *scan);

static inline NullableDatum
slot_column(const TupleTableSlot *slot, int column)
{
	return (NullableDatum){slot->tts_values[column], slot->tts_isnull[column]};
}

/* A key as the id of a fault; NULL for a null one. */
extern char *key_text(KeyType *type, NullableDatum key);

typedef struct VisitedRow
{
	const char *id;			 /* NULL for a null key */
	const Shape *shape;		 /* NULL if the geometry is null or unreadable */
	const bytea *unreadable; /* the geometry, if it is */
} VisitedRow;

typedef void (*RowVisitor)(const VisitedRow *row, void *context);

/*
 * A whole scan, of all rows if the region is NULL.  What a visit allocates in
 * the current context is freed.
 */
extern void source_scan_region(const Source *source, const BoxSet *region,
							   RowVisitor visit, void *context);

/* Locks all that a scan would read, or raises an error if it may not. */
extern void source_require_readable(const Source *source);

#endif /* DE9IM_SCAN_H */
