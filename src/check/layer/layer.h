/*
 * layer.h
 *	  A table's rows, read once and held under a tree of their boxes.
 */
#ifndef DE9IM_LAYER_H
#define DE9IM_LAYER_H

#include <float.h>

#include "lib/ilist.h"
#include "utils/sortsupport.h"

#include "check/layer/progress.h"
#include "check/layer/aspect.h"
#include "check/layer/scan.h"
#include "check/layer/store.h"

#define WHOLE_PLANE ((Box){-DBL_MAX, -DBL_MAX, DBL_MAX, DBL_MAX})

typedef enum RowState
{
	ROW_NULL,
	ROW_UNREADABLE, /* its ticket is for the reason */
	ROW_STORED,
	ROW_LEFT_OUT /* a bad row, once it has been dealt with */
} RowState;

typedef struct Row
{
	Box box; /* this and the dimension are set by inspect_row */
	Datum key;
	StoreLocator ticket;
	struct CachedShape *figure; /* while it is in the cache */
	int32 srid;					/* NO_SRID if it has no vertex */
	uint8 state;				/* a RowState */
	int8 dimension;
	bool key_is_null;
} Row;

#define NO_SRID PG_INT32_MIN

/* A row's shape, or the aspect of it that the layer shows, ready for use. */
typedef struct CachedShape
{
	Shape shape;
	Prepared *prepared; /* NULL if it cannot be related */

	/* The cache's own. */
	dlist_node recency;
	Row *row;
	void *block;	/* the shape's bytes, unless the store has them */
	Prepared *area; /* of a layered shape, once layer_area is asked for it */
	void *area_block;
	size_t weight;
} CachedShape;

/* Item i of the tree is rows[i]. */
typedef struct RowIndex
{
	Row **rows;
	BoxTree tree;
} RowIndex;

typedef struct Layer
{
	const char *name;
	ContextHost memory;
	Progress *progress;
	SourceScan *scan;
	SortSupportData key_order;

	ARRAY(Row) rows; /* as they were read */
	Store store;
	RowIndex sound;
	RowIndex left_out; /* those that have a box */

	/* The cache of figures, the latest first. */
	Aspect aspect;
	dlist_head figures;
	size_t figure_count;
	size_t weight;
	size_t budget;
	const Row *pinned;
} Layer;

typedef ARRAY(Row *) RowList;

/* In layer.c.  Opening reads only the first rows, and layer_read the rest. */
extern Layer *layer_open(const Source *source, Progress *progress);
extern void layer_read(Layer *layer);
extern void layer_close(Layer *layer);

/* That of most of the rows read so far, or NO_SRID. */
extern int32 layer_srid(Layer *layer);

/* Builds both indexes, after each row has been inspected. */
extern void layer_index(Layer *layer);

/* The order of keys.  Rows that share one stay as they were read. */
extern bool row_precedes(Layer *layer, const Row *a, const Row *b);
extern char *row_id(Layer *layer, const Row *row);

/* Such as "parcels 17". */
extern char *row_name(Layer *layer, const Row *row);

/* In cache.c.  A figure lasts until the next call, unless it is pinned. */
extern const CachedShape *layer_shape(Layer *layer, Row *row);
extern void layer_show(Layer *layer, Aspect aspect);

/* The figure's area, with no segment inside it.  It lasts as that does. */
extern Prepared *layer_area(Layer *layer, Row *row);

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

/* A search for the sound rows of some dimensions whose boxes meet a window. */
typedef struct RowSearch
{
	Row *const *rows;
	Dimensions dimensions;
	BoxSearch boxes;
	uint32 item; /* of the row last found */
} RowSearch;

static inline void
row_search(const Layer *layer, Dimensions dimensions, Box window,
		   RowSearch *search)
{
	search->rows = layer->sound.rows;
	search->dimensions = dimensions;
	boxtree_search(&layer->sound.tree, window, &search->boxes);
}

static inline Row *
row_next(RowSearch *search)
{
	while (boxtree_next(&search->boxes, &search->item))
	{
		if (row_is_of(search->rows[search->item], search->dimensions))
			return search->rows[search->item];
	}
	return NULL;
}

#endif /* DE9IM_LAYER_H */
