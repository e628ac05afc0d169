/*
 * scan.h
 *	  Reads a source's rows, with the caller's rights and the active snapshot.
 */
#ifndef DE9IM_SCAN_H
#define DE9IM_SCAN_H

#include "executor/spi.h"

#include "geometry/shape.h"
#include "check/layer/source.h"

/* Rows fetched at once. */
#define SCAN_BATCH 256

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
	Encoding encoding;
	KeyType key_type;
	Portal cursor;
	SPITupleTable *batch;
	uint64 next; /* in the batch */

	/* The current row, as it is stored. */
	NullableDatum key;
	NullableDatum geometry;
} SourceScan;

/* The caller is connected to SPI.  This is where rights are checked. */
extern SourceScan *source_scan_open(const Source *source);
extern bool source_scan_next(SourceScan *scan);
extern void source_scan_close(SourceScan *scan);

/*
 * The current row's shape, detoasted, and its view.  NULL if the row has none;
 * or if it is unreadable, and then *problem says why.
 */
extern struct varlena *source_scan_shape(const SourceScan *scan, Shape *shape,
										 const char **problem);

/* A key as the id of a fault; NULL for a null one. */
extern char *key_text(KeyType *type, NullableDatum key);

typedef struct VisitedRow
{
	const char *id;			 /* NULL for a null key */
	const Shape *shape;		 /* NULL if the geometry is null or unreadable */
	const bytea *unreadable; /* the geometry, if it is */
} VisitedRow;

typedef void (*RowVisitor)(const VisitedRow *row, void *context);

/* A whole scan.  What a visit allocates in the current context is freed. */
extern void source_scan(const Source *source, RowVisitor visit, void *context);

#endif /* DE9IM_SCAN_H */
