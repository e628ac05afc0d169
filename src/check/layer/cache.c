/*
 * cache.c
 *	  An LRU cache of a layer's prepared shapes.
 *
 * Rows are checked along the Hilbert curve, so a row's uses come close
 * together, and a small cache prepares each about once.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "graph/derive.h"
#include "valid/unmatched_vertex.h"
#include "check/layer/layer.h"

/* Whatever the budget, there is room for this many of the largest shape. */
#define MIN_ENTRIES 8

/* More would rarely be used again, and would outgrow the processor's cache. */
#define MAX_ENTRIES 4096

static void
free_derived(Host *host, DerivedShape derived)
{
	prepared_free(derived.prepared);
	host_release(host, derived.block);
}

static void
shrink_cache(Layer *layer, size_t size, size_t count)
{
	Host *host = &layer->memory.host;
	LruNode *node;

	while ((node = lru_evict(&layer->cache, size, count)) != NULL)
	{
		CachedShape *cached = lru_entry(CachedShape, lru, node);

		Assert(cached->row->cached == cached && cached != layer->pinned);
		cached->row->cached = NULL;
		free_derived(host, (DerivedShape){cached->prepared, cached->block});
		free_derived(host, cached->area);
		free_derived(host, cached->vertices);
		host_release(host, cached);
	}
}

static void
grow_entry(Layer *layer, CachedShape *cached, size_t more)
{
	lru_resize(&layer->cache, &cached->lru, cached->lru.size + more);
	layer->cache_budget =
		Max(layer->cache_budget, MIN_ENTRIES * cached->lru.size);
}

static void
prepare_entry(Host *host, CachedShape *cached, StoredShape stored)
{
	ShapeError fault;

	cached->shape = stored_shape_view(stored);
	cached->prepared = prepare_any_shape(host, &cached->shape, &fault);
}

static void
replace_entry(Host *host, CachedShape *cached, StoredShape stored)
{
	prepared_free(cached->prepared);
	host_release(host, cached->block);
	cached->block = stored.bytes;
	prepare_entry(host, cached, stored);
}

/*
 * The store takes no more shapes, so this is done each time that one is
 * loaded.
 */
static void
mend_entry(Layer *layer, CachedShape *cached)
{
	Host *host = &layer->memory.host;
	ContextHost work = context_host(AllocSetContextCreate(
		layer->memory.context, "de9im making valid", ALLOCSET_DEFAULT_SIZES));
	StoredShape valid = layer->metric->make_valid(&work.host, &cached->shape);

	Assert(valid.bytes != NULL);
	valid.bytes = host_copy(host, valid.bytes, valid.size);
	MemoryContextDelete(work.context);
	replace_entry(host, cached, valid);
}

static size_t
entry_size(const CachedShape *cached)
{
	return (cached->block ? cached->shape.end - (const uint8 *) cached->block
						  : 0) +
		   (cached->prepared ? cached->prepared->size : 0);
}

static CachedShape *
load_entry(Layer *layer, Row *row)
{
	Host *host = &layer->memory.host;
	CachedShape *cached = host_allocate(host, sizeof(CachedShape));
	const StoredShape stored = store_get(&layer->store, row->locator, host);

	*cached = (CachedShape){
		.row = row, .block = row->locator.in_memory ? NULL : stored.bytes};
	prepare_entry(host, cached, stored);
	if (row->is_mended)
		mend_entry(layer, cached);
	if (layer->aspect != ASPECT_WHOLE)
		replace_entry(host, cached,
					  layer->aspect == ASPECT_ENDS
						  ? derive_ends(host, cached->prepared)
						  : layer->metric->boundary(host, cached->prepared));
	lru_add(&layer->cache, &cached->lru, sizeof(CachedShape));
	grow_entry(layer, cached, entry_size(cached));
	return cached;
}

const CachedShape *
layer_shape(Layer *layer, Row *row)
{
	Assert(row >= layer->rows.items &&
		   row < layer->rows.items + layer->rows.count);
	Assert(row->state == ROW_STORED || row->state == ROW_LEFT_OUT);
	CHECK_FOR_INTERRUPTS();
	if (row->cached != NULL)
		lru_touch(&layer->cache, &row->cached->lru);
	else
	{
		shrink_cache(layer, layer->cache_budget, MAX_ENTRIES - 1);
		row->cached = load_entry(layer, row);
	}
	return row->cached;
}

const CachedShape *
layer_mend(Layer *layer, Row *row)
{
	Assert(layer->aspect == ASPECT_WHOLE && !row->is_mended);
	layer_shape(layer, row);
	row->is_mended = true;
	mend_entry(layer, row->cached);
	lru_resize(&layer->cache, &row->cached->lru, sizeof(CachedShape));
	grow_entry(layer, row->cached, entry_size(row->cached));
	return row->cached;
}

static void
unpin(Layer *layer)
{
	if (layer->pinned != NULL)
		lru_unpin(&layer->cache, &layer->pinned->lru);
	layer->pinned = NULL;
}

const CachedShape *
layer_pin(Layer *layer, Row *row)
{
	unpin(layer);
	layer_shape(layer, row);
	layer->pinned = row->cached;
	lru_pin(&layer->cache, &layer->pinned->lru);
	return layer->pinned;
}

static DerivedShape
keep_derived(Layer *layer, Row *row, StoredShape stored)
{
	Prepared *prepared = prepare_any_stored(&layer->memory.host, stored);

	grow_entry(layer, row->cached, stored.size + prepared->size);
	return (DerivedShape){prepared, stored.bytes};
}

Prepared *
layer_area(Layer *layer, Row *row)
{
	Prepared *whole = layer_shape(layer, row)->prepared;

	Assert(whole->dimension == 2);
	if (!whole->needs_union)
		return whole;
	if (row->cached->area.prepared == NULL)
		row->cached->area = keep_derived(
			layer, row, layer->metric->area(&layer->memory.host, whole));
	return row->cached->area.prepared;
}

Prepared *
layer_vertices(Layer *layer, Row *row)
{
	const Shape *shape = &layer_shape(layer, row)->shape;

	if (row->cached->vertices.prepared == NULL)
		row->cached->vertices = keep_derived(
			layer, row, derive_vertices(&layer->memory.host, shape));
	return row->cached->vertices.prepared;
}

void
layer_show(Layer *layer, Aspect aspect)
{
	unpin(layer);
	if (aspect != layer->aspect)
		shrink_cache(layer, 0, 0);
	layer->aspect = aspect;
}
