/*
 * search.h
 *	  Finds a layer's sound rows by their boxes.
 *
 * Every search notes its window in the layer, which is how a re-check knows
 * what a fault depends on.  So rules must reach other rows in no other way.
 */
#ifndef DE9IM_ROW_SEARCH_H
#define DE9IM_ROW_SEARCH_H

#include "snap/condition.h"
#include "check/layer/layer.h"

typedef struct RowQuery
{
	Dimensions dimensions;

	/*
	 * Rows that may meet the condition with a shape in the box.  With no
	 * relation, those whose boxes are within the distance of it.
	 */
	SpatialCondition condition;
	Box box;

	/* If not NULL, only this row's partners.  It is not its own. */
	const Row *partner_of;
} RowQuery;

typedef struct RowSearch
{
	Layer *layer;
	Dimensions dimensions;
	const Row *partner_of;
	ItemSearch boxes;
	uint32 item; /* of the row last found */

	/* May be set once the search has started, to skip items in bulk. */
	BoxPruner skips;
	const void *skip_context;
} RowSearch;

extern void row_search(Layer *layer, RowQuery query, RowSearch *search);

/* NULL after the last. */
extern Row *row_next(RowSearch *search);

/*
 * The distance to a row, never less than to its box; infinity skips the row.
 */
typedef double (*RowDistance)(Row *row, void *context);

/*
 * The row at the least distance, and of those the first by key; or NULL.  The
 * query's condition plays no part.
 */
extern Row *row_nearest(Layer *layer, RowQuery query, RowDistance distance_to,
						void *context, double *least);

/* Whether the pair filter lets a row have this one of the layer as partner. */
extern bool rows_are_partners(Layer *layer, const Row *row,
							  const Row *partner);

/* The first by key of the bad rows whose boxes meet the window, or NULL. */
extern Row *left_out_row_in(Layer *layer, Box window);

/* Whether shapes that share no point, and are not empty, can have it. */
extern bool relation_admits_disjoint(const PatternSet *relation);

#endif /* DE9IM_ROW_SEARCH_H */
