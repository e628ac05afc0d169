/*
 * search.c
 *	  Window and nearest-neighbour searches in a layer's R-tree.
 *
 * Under a pair filter the tree's items are ordered by the hash of its
 * equalities first, so a row's possible partners are one range of items.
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

/* The first item whose hash is at least this. */
static uint32
first_item_from(const Layer *layer, uint64 hash)
{
	uint32 low = 0;
	uint32 high = layer->sound.tree.count;

	while (low < high)
	{
		const uint32 middle = low + (high - low) / 2;

		if (layer->sound.hashes[middle] < hash)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void
start_search(Layer *layer, const RowQuery *query, RowSearch *search)
{
	search->layer = layer;
	search->dimensions = query->dimensions;
	search->partner_of = query->partner_of;
	search->start = 0;
	search->end = layer->sound.tree.count;
	if (layer->pair_filter != NULL && query->partner_of != NULL)
	{
		const PairValues *values = query->partner_of->pair_values;
		const PairRole role = !layer->partner_role;

		search->start = first_item_from(layer, values->hash[role]);
		search->end =
			values->never_passes[role]
				? search->start
				: first_item_from(layer, (uint64) values->hash[role] + 1);
	}
}

void
row_search(Layer *layer, RowQuery query, RowSearch *search)
{
	const PatternSet *relation = query.condition.relation;
	const Box window =
		relation != NULL && relation_admits_disjoint(relation)
			? WHOLE_PLANE
			: layer->metric->expand(query.box, query.condition.distance);

	start_search(layer, &query, search);
	layer_depend_on(layer, window);
	boxtree_search(&layer->sound.tree, window, &search->boxes);
}

static bool
out_of_range(const void *context, Box box, uint32 first, uint32 last)
{
	const RowSearch *search = context;

	return last < search->start || first >= search->end;
}

static inline bool
is_wanted(const RowSearch *search, const Row *row)
{
	return row_is_of(row, search->dimensions) &&
		   (search->partner_of == NULL ||
			rows_are_partners(search->layer, search->partner_of, row));
}

Row *
row_next(RowSearch *search)
{
	while (boxtree_next_pruned(&search->boxes, &search->item, out_of_range,
							   search))
	{
		Row *row = search->layer->sound.rows[search->item];

		if (is_wanted(search, row))
			return row;
	}
	return NULL;
}

typedef struct NearestRowSearch
{
	RowSearch rows;
	Box from;
} NearestRowSearch;

static inline double
distance_to_box(void *context, Box box, uint32 first, uint32 last)
{
	const NearestRowSearch *search = context;

	CHECK_FOR_INTERRUPTS();
	return out_of_range(&search->rows, box, first, last)
			   ? INFINITY
			   : search->rows.layer->metric->box_distance(search->from, box);
}

Row *
row_nearest(Layer *layer, RowQuery query, RowDistance distance_to,
			void *context, double *least)
{
	NearestRowSearch search = {.from = query.box};
	NearestBoxSearch boxes;
	Row *nearest = NULL;
	uint32 item;

	*least = INFINITY;
	start_search(layer, &query, &search.rows);
	boxtree_nearest_search(&layer->sound.tree, &boxes);
	while (
		boxtree_nearest_next(&boxes, *least, distance_to_box, &search, &item))
	{
		Row *row = layer->sound.rows[item];
		const double distance = is_wanted(&search.rows, row)
									? distance_to(row, context)
									: INFINITY;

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
		Row *row = layer->left_out.rows[item];

		if (first == NULL || row_precedes(layer, row, first))
			first = row;
	}
	return first;
}
