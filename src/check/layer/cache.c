/*
 * cache.c
 *	  Keeps the shapes that a layer has prepared lately.
 *
 * Rows are checked along a space-filling curve, so a row's uses come close
 * together, and a small cache prepares each about once.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "overlay/derive.h"
#include "check/layer/layer.h"

/* Whatever the budget, there is room for this many of the largest figure. */
#define LEAST_FIGURES 8

/* More would rarely be used again, and would outgrow the processor's cache. */
#define MOST_FIGURES 4096

static void
evict(Layer *layer, CachedShape *figure)
{
	Host *host = &layer->memory.host;

	dlist_delete(&figure->recency);
	layer->figure_count--;
	layer->weight -= figure->weight;
	figure->row->figure = NULL;
	if (figure->prepared != NULL)
		prepared_free(figure->prepared);
	if (figure->area != NULL)
		prepared_free(figure->area);
	host_release(host, figure->block);
	host_release(host, figure->area_block);
	host_release(host, figure);
}

static void
make_room(Layer *layer)
{
	while (layer->weight > layer->budget ||
		   layer->figure_count >= MOST_FIGURES)
	{
		CachedShape *oldest =
			dlist_tail_element(CachedShape, recency, &layer->figures);

		if (oldest->row == layer->pinned)
			dlist_move_head(&layer->figures, &oldest->recency);
		else
			evict(layer, oldest);
	}
}

static void
prepare_figure(Host *host, CachedShape *figure, StoredShape stored)
{
	ShapeFault obstacle;

	figure->shape = stored_shape_view(stored);
	figure->prepared = prepare_shape(host, &figure->shape, &obstacle);
	figure->weight = sizeof(CachedShape) + (figure->block ? stored.size : 0) +
					 (figure->prepared ? figure->prepared->size : 0);
}

static CachedShape *
load_figure(Layer *layer, Row *row)
{
	Host *host = &layer->memory.host;
	CachedShape *figure = host_allocate(host, sizeof(CachedShape));
	StoredShape stored = store_get(&layer->store, row->ticket, host);

	figure->row = row;
	figure->area = NULL;
	figure->area_block = NULL;
	figure->block = row->ticket.in_memory ? NULL : stored.bytes;
	prepare_figure(host, figure, stored);

	if (layer->aspect != ASPECT_WHOLE)
	{
		stored = layer->aspect == ASPECT_ENDS
					 ? derive_ends(host, figure->prepared)
					 : derive_boundary(host, figure->prepared);
		prepared_free(figure->prepared);
		host_release(host, figure->block);
		figure->block = stored.bytes;
		prepare_figure(host, figure, stored);
	}
	return figure;
}

static void
add_weight(Layer *layer, const CachedShape *figure, size_t weight)
{
	layer->weight += weight;
	layer->budget = Max(layer->budget, LEAST_FIGURES * figure->weight);
}

const CachedShape *
layer_shape(Layer *layer, Row *row)
{
	CHECK_FOR_INTERRUPTS();
	if (row->figure != NULL)
	{
		dlist_move_head(&layer->figures, &row->figure->recency);
		return row->figure;
	}

	make_room(layer);
	row->figure = load_figure(layer, row);
	dlist_push_head(&layer->figures, &row->figure->recency);
	layer->figure_count++;
	add_weight(layer, row->figure, row->figure->weight);
	return row->figure;
}

Prepared *
layer_area(Layer *layer, Row *row)
{
	Host *host = &layer->memory.host;
	Prepared *whole = layer_shape(layer, row)->prepared;
	CachedShape *figure = row->figure;

	if (!whole->needs_union)
		return whole;
	if (figure->area == NULL)
	{
		const StoredShape stored = derive_area(host, whole);

		figure->area_block = stored.bytes;
		figure->area = prepare_stored(host, stored);
		figure->weight += stored.size + figure->area->size;
		add_weight(layer, figure, stored.size + figure->area->size);
	}
	return figure->area;
}

void
layer_show(Layer *layer, Aspect aspect)
{
	while (aspect != layer->aspect && !dlist_is_empty(&layer->figures))
		evict(layer,
			  dlist_head_element(CachedShape, recency, &layer->figures));
	layer->aspect = aspect;
}
