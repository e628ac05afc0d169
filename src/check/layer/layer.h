/*
 * layer.h
 *	  A table's rows, read once and held under an R-tree of their boxes.
 */
#ifndef DE9IM_LAYER_H
#define DE9IM_LAYER_H

#include "utils/sortsupport.h"

#include "index/row_index.h"
#include "pg/cache/lru.h"
#include "check/layer/aspect.h"
#include "metric/metric.h"
#include "check/layer/pair_filter.h"
#include "check/layer/scan.h"
#include "check/layer/scratch.h"
#include "check/layer/store.h"

typedef enum RowState
{
	ROW_NULL,
	ROW_UNREADABLE, /* the store has the reason in place of a shape */
	ROW_STORED,
	ROW_LEFT_OUT /* a bad row, once it has been reported */
} RowState;

typedef struct Row
{
	Box box; /* this and the dimension are set by inspect_row */
	Datum key;
	StoreLocator locator;
	struct CachedShape *cached; /* while it is in the cache */
	PairValues *pair_values;	/* NULL without a pair filter */
	int32 srid;					/* tagged; NO_SRID if it has no vertex */
	uint8 state;				/* a RowState */
	int8 dimension;
	bool key_is_null;
	bool is_mended : 1;	  /* it is invalid, and is shown as made valid */
	bool exceeds_key : 1; /* see index_keys.h */
	bool is_reported : 1; /* as a bad row, which it is only once */
} Row;

#define NO_SRID PG_INT32_MIN

/* Something made from a row's shape when it is first asked for. */
typedef struct DerivedShape
{
	Prepared *prepared;
	void *block;
} DerivedShape;

/* A row's shape, or the aspect of it that the layer shows, ready for use. */
typedef struct CachedShape
{
	Shape shape;
	Prepared *prepared; /* NULL if it cannot be related */
	Row *row;

	/* The cache's own. */
	LruNode lru;
	void *block; /* the shape's bytes, unless the store has them */
	DerivedShape area;
	DerivedShape vertices;
} CachedShape;

/* How a layer is to be read. */
typedef struct LayerRequest
{
	const Source *source;
	Scratch *scratch;
	const BoxSet *region; /* NULL for all rows */

	/* In a rule within one layer, its rows play both roles. */
	PairFilter *pair_filter;
	bool plays[2];
} LayerRequest;

typedef struct Layer
{
	const char *name;
	ContextHost memory;
	Scratch *scratch;
	Progress *progress;
	SourceScan *scan;
	SortSupportData key_order;
	const Metric *metric; /* set before the rows are inspected */

	ARRAY(Row) rows; /* as they were read */
	size_t row_limit;
	Store store;
	RowIndex sound;	   /* under a pair filter, by its hash too */
	RowIndex left_out; /* those that have a box */
	Row **sound_rows;  /* the items of each */
	Row **left_out_rows;

	PairFilter *pair_filter; /* or NULL */
	bool plays[2];
	PairRole partner_role; /* that of the rows that a search here finds */
	bool shares_rows;	   /* with the other layer: equal keys are one row */

	/* Covers the windows searched since it was last emptied. */
	Box searched;

	/* Unless it is NULL, only the rows that meet the region were read. */
	const BoxSet *region;
	BoxList missed;		   /* the windows searched that it does not cover */
	double nearest_growth; /* see layer_depend_on_nearest */

	/* The cache of prepared shapes. */
	Aspect aspect;
	Lru cache;
	size_t cache_budget;
	CachedShape *pinned;
} Layer;

typedef ARRAY(Row *) RowList;

/* In layer.c.  Opening reads no row. */
extern Layer *layer_open(LayerRequest request);

/* Reads on until it has so many rows; returns whether there were no more. */
extern bool layer_read_up_to(Layer *layer, size_t count);
extern void layer_read(Layer *layer);
extern void layer_close(Layer *layer);

/* For a caller with a query of its own, whose first columns are a scan's. */
extern Row *layer_add_row(Layer *layer, const TupleTableSlot *slot);

/* That of most of the rows read so far, or NO_SRID. */
extern int32 layer_srid(Layer *layer);

/* Builds both indexes, after each row has been inspected. */
extern void layer_index(Layer *layer);

/* Notes that the fault being sought depends on the rows in the window. */
extern void layer_depend_on(Layer *layer, Box window);

/* The same for a nearest row, though an unread row may be nearer. */
extern void layer_depend_on_nearest(Layer *layer, Box from, double distance);

extern int row_compare_keys(Layer *layer, const Row *a, const Row *b);

/* The order of keys.  Rows that share one stay as they were read. */
extern bool row_precedes(Layer *layer, const Row *a, const Row *b);
extern char *row_id(Layer *layer, const Row *row);

/* Such as "parcels 17". */
extern char *row_name(Layer *layer, const Row *row);

/* In cache.c.  The result lasts until the next call. */
extern const CachedShape *layer_shape(Layer *layer, Row *row);

/* The same, but the row is shown as made valid from now on. */
extern const CachedShape *layer_mend(Layer *layer, Row *row);

/* As layer_shape, but it lasts until another row is pinned. */
extern const CachedShape *layer_pin(Layer *layer, Row *row);
extern void layer_show(Layer *layer, Aspect aspect);

/* The row's area, with no segment inside it.  It lasts as its shape does. */
extern Prepared *layer_area(Layer *layer, Row *row);

/* The same for the row's vertices, as derive_vertices gives them. */
extern Prepared *layer_vertices(Layer *layer, Row *row);

static inline NullableDatum
row_key(const Row *row)
{
	return row != NULL ? (NullableDatum){row->key, row->key_is_null}
					   : (NullableDatum){(Datum) 0, true};
}

static inline bool
row_is_of(const Row *row, Dimensions dimensions)
{
	return (DIMENSION_BIT(row->dimension) & dimensions) != 0;
}

#endif /* DE9IM_LAYER_H */
