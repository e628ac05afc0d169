/*
 * layer.c
 *	  Reads a table's rows once, and builds a packed Hilbert R-tree over them.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "check/layer/layer.h"

#include "geometry/order.h"

static bool
has_vertex(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	while (shape_next(&cursor, &element))
	{
		if (element.vertex_count > 0)
			return true;
	}
	return false;
}

static void
keep_key(Layer *layer, Row *row, NullableDatum key)
{
	const KeyType *type = &layer->scan->key_type;
	MemoryContext caller;

	row->key_is_null = key.isnull;
	if (key.isnull)
		return;
	caller = MemoryContextSwitchTo(layer->store.context);
	row->key = type->length == -1
				   ? PointerGetDatum(PG_DETOAST_DATUM_COPY(key.value))
				   : datumCopy(key.value, type->by_value, type->length);
	MemoryContextSwitchTo(caller);
}

static void
keep_shape(Layer *layer, Row *row, NullableDatum geometry)
{
	const DecodedShape decoded =
		decode_shape(layer->scan->source->encoding, geometry);

	if (decoded.problem != NULL)
	{
		row->state = ROW_UNREADABLE;
		row->locator = store_put(&layer->store, decoded.problem,
								 strlen(decoded.problem) + 1);
	}
	else if (decoded.value != NULL)
	{
		row->state = ROW_STORED;
		row->locator =
			store_put(&layer->store, decoded.value, VARSIZE(decoded.value));
		if (has_vertex(&decoded.shape))
			row->srid = shape_tagged_srid(&decoded.shape);
	}
}

static void
keep_pair_values(Layer *layer, Row *row, const TupleTableSlot *slot)
{
	MemoryContext caller = MemoryContextSwitchTo(layer->store.context);
	int column = SCAN_FIRST_EXTRA;

	row->pair_values = pair_values_create(layer->pair_filter);
	for (PairRole role = PAIR_A; role <= PAIR_B; role++)
	{
		if (layer->plays[role])
			column = pair_values_fill(layer->pair_filter, row->pair_values,
									  role, slot, column);
	}
	MemoryContextSwitchTo(caller);
}

Row *
layer_add_row(Layer *layer, const TupleTableSlot *slot)
{
	Row *row = ARRAY_PUSH(&layer->memory.host, layer->rows);

	scratch_next_row(layer->scratch);
	*row = (Row){.box = EMPTY_BOX, .srid = NO_SRID, .state = ROW_NULL};
	keep_key(layer, row, slot_column(slot, SCAN_KEY));
	keep_shape(layer, row, slot_column(slot, SCAN_GEOMETRY));
	if (layer->pair_filter != NULL)
		keep_pair_values(layer, row, slot);
	return row;
}

static bool
keep_row(TupleTableSlot *slot, void *context)
{
	Layer *layer = context;

	layer_add_row(layer, slot);
	return layer->rows.count < layer->row_limit;
}

static List *
pair_columns(const LayerRequest *request)
{
	List *columns = NIL;

	for (PairRole role = PAIR_A; role <= PAIR_B; role++)
	{
		if (request->pair_filter != NULL && request->plays[role])
			columns = list_concat(
				columns, pair_filter_columns(request->pair_filter, role));
	}
	return columns;
}

Layer *
layer_open(LayerRequest request)
{
	/* One half is for stored shapes, and the other for prepared ones. */
	const size_t budget = (size_t) maintenance_work_mem * 1024 / 2;
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "de9im layer", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Layer *layer = palloc(sizeof(Layer));

	*layer =
		(Layer){.name = request.source->name,
				.memory = context_host(context),
				.scratch = request.scratch,
				.progress = request.scratch->progress,
				.scan = source_scan_open(
					request.source, pair_columns(&request), request.region),
				.store = store_start(context, budget),
				.pair_filter = request.pair_filter,
				.plays = {request.plays[PAIR_A], request.plays[PAIR_B]},
				.partner_role = request.plays[PAIR_B] ? PAIR_B : PAIR_A,
				.searched = EMPTY_BOX,
				.region = request.region,
				.cache_budget = budget};

	layer->key_order.ssup_cxt = context;
	layer->key_order.ssup_collation = layer->scan->key_type.collation;
	PrepareSortSupportFromOrderingOp(
		lookup_type_cache(layer->scan->key_type.type, TYPECACHE_LT_OPR)
			->lt_opr,
		&layer->key_order);
	MemoryContextSwitchTo(caller);
	return layer;
}

bool
layer_read_up_to(Layer *layer, size_t count)
{
	progress_stage(layer->progress, "reading", layer->name, 0);
	layer->progress->done = layer->rows.count;
	layer->row_limit = count;
	return source_scan_run(layer->scan, keep_row, layer);
}

void
layer_read(Layer *layer)
{
	if (!layer_read_up_to(layer, PG_UINT32_MAX))
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("layer \"%s\" has more than %u rows",
							   layer->name, PG_UINT32_MAX - 1)));
}

void
layer_close(Layer *layer)
{
	source_scan_close(layer->scan);
	store_end(&layer->store);
	MemoryContextDelete(layer->memory.context);
}

static void
note_if_missed(Layer *layer, Box window)
{
	if (!box_is_empty(window) && !box_set_covers(layer->region, window))
		*ARRAY_PUSH(&layer->memory.host, layer->missed) = window;
}

void
layer_depend_on(Layer *layer, Box window)
{
	layer->searched = box_union(layer->searched, window);
	if (layer->region != NULL)
		note_if_missed(layer, window);
}

/*
 * In a re-check, the nearest row may be one that has not been read.  To read
 * the whole distance could be far too much, so this asks for a multiple of the
 * box's size, which grows with each round.  For a point, the size is a
 * millionth of its coordinates.
 */
void
layer_depend_on_nearest(Layer *layer, Box from, double distance)
{
	const Box window =
		isinf(distance) ? WHOLE_PLANE : layer->metric->expand(from, distance);
	double step;

	layer->searched = box_union(layer->searched, window);
	if (layer->region == NULL || box_set_covers(layer->region, window))
		return;
	step = greater(box_longer_side(from),
				   1e-6 * (1 + fabs(from.xmin) + fabs(from.ymin)));
	*ARRAY_PUSH(&layer->memory.host, layer->missed) = box_intersection(
		window,
		window_around(from, lesser(step * layer->nearest_growth, DBL_MAX)));
}

typedef struct SridCount
{
	int32 srid;
	size_t count;
} SridCount;

/* A tie goes to the greater, so that a known SRID beats an unknown one. */
int32
layer_srid(Layer *layer)
{
	Host *host = &layer->memory.host;
	ARRAY(SridCount) runs = {0};
	SridCount commonest = {NO_SRID, 0};

	for (size_t i = 0; i < layer->rows.count; i++)
	{
		const int32 srid = layer->rows.items[i].srid;

		host_poll_at(host, i);
		if (srid == NO_SRID)
			continue;
		if (runs.count == 0 || runs.items[runs.count - 1].srid != srid)
			*ARRAY_PUSH(host, runs) = (SridCount){srid, 0};
		runs.items[runs.count - 1].count++;
	}
	ARRAY_SORT_BY(host, runs, srid);
	for (size_t i = 0; i < runs.count; i++)
	{
		if (i > 0 && runs.items[i].srid == runs.items[i - 1].srid)
			runs.items[i].count += runs.items[i - 1].count;
		if (runs.items[i].count >= commonest.count)
			commonest = runs.items[i];
	}
	host_release(host, runs.items);
	return commonest.srid;
}

int
row_compare_keys(Layer *layer, const Row *a, const Row *b)
{
	return ApplySortComparator(a->key, a->key_is_null, b->key, b->key_is_null,
							   &layer->key_order);
}

bool
row_precedes(Layer *layer, const Row *a, const Row *b)
{
	const int order = row_compare_keys(layer, a, b);

	return order != 0 ? order < 0 : a < b;
}

char *
row_id(Layer *layer, const Row *row)
{
	char *id = key_text(&layer->scan->key_type, row_key(row));

	return id != NULL ? id : pstrdup("NULL");
}

char *
row_name(Layer *layer, const Row *row)
{
	return psprintf("%s %s", layer->name, row_id(layer, row));
}

static Box
box_of_row(const void *row)
{
	return (*(Row *const *) row)->box;
}

static uint32
hash_as_a(const void *row)
{
	return (*(Row *const *) row)->pair_values->hash[PAIR_A];
}

static uint32
hash_as_b(const void *row)
{
	return (*(Row *const *) row)->pair_values->hash[PAIR_B];
}

static RowIndex
index_rows(Layer *layer, RowState state, HashOfItem hash_of, Row ***items)
{
	Host *host = &layer->memory.host;
	RowList rows = {0};

	for (size_t i = 0; i < layer->rows.count; i++)
	{
		Row *row = &layer->rows.items[i];

		host_poll_at(host, i);
		if (row->state == state && !box_is_empty(row->box))
			*ARRAY_PUSH(host, rows) = row;
	}
	*items = rows.items;
	return row_index_build(host, rows.items, rows.count, sizeof(Row *),
						   box_of_row, hash_of);
}

void
layer_index(Layer *layer)
{
	const HashOfItem hash_of =
		layer->partner_role == PAIR_A ? hash_as_a : hash_as_b;

	layer->sound = index_rows(layer, ROW_STORED,
							  layer->pair_filter != NULL ? hash_of : NULL,
							  &layer->sound_rows);
	layer->left_out =
		index_rows(layer, ROW_LEFT_OUT, NULL, &layer->left_out_rows);
}
