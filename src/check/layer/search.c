/*
 * search.c
 *	  Window and nearest-neighbour searches in a layer's R-tree.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "index/nearest_first.h"
#include "check/layer/search.h"

bool
relation_admits_disjoint(const PatternSet *relation)
{
	/* No row is empty, so each interior lies in the other's exterior. */
	const Matrix always = MATRIX_OF(CELL_IE, 0) | MATRIX_OF(CELL_EI, 0);

	for (int i = 0; i < relation->count; i++)
	{
		const Pattern pattern = relation->clauses[i].pattern;

		if (!(pattern.needed & MATRIX_CONTACT) && !(pattern.banned & always))
			return true;
	}
	return false;
}

bool
rows_are_partners(Layer *layer, const Row *row, const Row *partner)
{
	if (row == partner ||
		(layer->shares_rows && row_compare_keys(layer, row, partner) == 0))
		return false;
	if (layer->pair_filter == NULL)
		return true;
	CHECK_FOR_INTERRUPTS();
	return layer->partner_role == PAIR_B
			   ? pair_filter_passes(layer->pair_filter, row->pair_values,
									partner->pair_values)
			   : pair_filter_passes(layer->pair_filter, partner->pair_values,
									row->pair_values);
}

/* Returns the items that the pair filter's equalities leave. */
static RowRange
start_search(Layer *layer, const RowQuery *query, RowSearch *search)
{
	const PairRole role = !layer->partner_role;
	const PairValues *values;

	search->layer = layer;
	search->skips = NULL;
	search->dimensions = query->dimensions;
	search->partner_of = query->partner_of;
	if (layer->pair_filter == NULL || query->partner_of == NULL)
		return row_index_all(&layer->sound);
	values = query->partner_of->pair_values;
	return values->never_passes[role]
			   ? (RowRange){0, 0}
			   : row_index_range(&layer->sound, values->hash[role]);
}

void
row_search(Layer *layer, RowQuery query, RowSearch *search)
{
	const PatternSet *relation = query.condition.relation;
	const Box window =
		relation != NULL && relation_admits_disjoint(relation)
			? WHOLE_PLANE
			: layer->metric->expand(query.box, query.condition.distance);

	layer_depend_on(layer, window);
	row_index_search(&layer->sound, window,
					 start_search(layer, &query, search), &search->boxes);
}

static inline bool
is_wanted(const RowSearch *search, const Row *row)
{
	Assert(row->state == ROW_STORED);
	return row_is_of(row, search->dimensions) &&
		   (search->partner_of == NULL ||
			rows_are_partners(search->layer, search->partner_of, row));
}

static bool
is_skipped(const void *context, Box box, uint32 first, uint32 last)
{
	const RowSearch *search = context;

	return row_range_excludes(&search->boxes.range, box, first, last) ||
		   search->skips(search->skip_context, box, first, last);
}

static inline bool
next_item(RowSearch *search)
{
	ItemSearch *boxes = &search->boxes;

	if (search->skips != NULL && (boxes->method == SEARCH_BY_TREE ||
								  boxes->method == SEARCH_BY_PART_OF_TREE))
		return boxtree_next_pruned(&boxes->in_tree, &search->item, is_skipped,
								   search);
	return row_index_next(boxes, &search->item);
}

Row *
row_next(RowSearch *search)
{
	while (next_item(search))
	{
		Row *row = search->layer->sound_rows[search->item];

		if (is_wanted(search, row))
			return row;
	}
	return NULL;
}

typedef struct NearestRowSearch
{
	RowSearch rows;
	RowRange range;
	Box from;
	bool by_squares; /* in the coordinates' own unit, which spares a root */
} NearestRowSearch;

static inline double
distance_to_box(void *context, Box box, uint32 first, uint32 last)
{
	const NearestRowSearch *search = context;
	const Vertex gap = boxes_gap(search->from, box);

	if (row_range_excludes(&search->range, box, first, last))
		return INFINITY;
	return search->by_squares
			   ? lesser(gap.x * gap.x + gap.y * gap.y, DBL_MAX)
			   : search->rows.layer->metric->box_distance(search->from, box);
}

Row *
row_nearest(Layer *layer, RowQuery query, RowDistance distance_to,
			void *context, double *least)
{
	NearestRowSearch search = {.from = query.box,
							   .by_squares = !layer->metric->in_metres};
	NearestBoxSearch boxes;
	Row *nearest = NULL;
	uint32 item;

	*least = INFINITY;
	search.range = start_search(layer, &query, &search.rows);
	boxtree_nearest_search(&layer->sound.tree, &boxes);
	while (boxtree_nearest_next(
		&boxes, search.by_squares ? squared_limit(*least) : *least,
		distance_to_box, &search, &item))
	{
		Row *row = layer->sound_rows[item];
		const double distance = is_wanted(&search.rows, row)
									? distance_to(row, context)
									: INFINITY;

		CHECK_FOR_INTERRUPTS();

		/* Otherwise the search could have pruned the nearest row. */
		Assert(distance >= layer->metric->box_distance(query.box, row->box));
		if (distance < *least || (distance == *least && nearest != NULL &&
								  row_precedes(layer, row, nearest)))
		{
			nearest = row;
			*least = distance;
		}
	}
	layer_depend_on_nearest(layer, query.box, *least * (1 + 1e-12));
	return nearest;
}

Row *
left_out_row_in(Layer *layer, Box window)
{
	Row *first = NULL;
	BoxSearch search;
	uint32 item;

	layer_depend_on(layer, window);
	boxtree_search(&layer->left_out.tree, window, &search);
	while (boxtree_next(&search, &item))
	{
		Row *row = layer->left_out_rows[item];

		if (first == NULL || row_precedes(layer, row, first))
			first = row;
	}
	return first;
}
