/*
 * layer.c
 *	  Reads a table's rows once, and packs their boxes into a tree.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "index/hilbert.h"
#include "check/layer/layer.h"

/* A row on its way into a tree. */
typedef struct Placing
{
	uint32 key;
	Row *row;
} Placing;

/* More rows than this on one step of the curve get a curve of their own. */
#define CROWD 64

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
keep_key(Layer *layer, Row *row)
{
	const KeyType *type = &layer->scan->key_type;
	const NullableDatum key = layer->scan->key;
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
keep_shape(Layer *layer, Row *row)
{
	const char *problem;
	Shape shape;
	const struct varlena *value =
		source_scan_shape(layer->scan, &shape, &problem);

	if (problem != NULL)
	{
		row->state = ROW_UNREADABLE;
		row->ticket = store_put(&layer->store, problem, strlen(problem) + 1);
	}
	else if (value != NULL)
	{
		row->state = ROW_STORED;
		row->ticket = store_put(&layer->store, value, VARSIZE(value));
		if (has_vertex(&shape))
			row->srid = shape.srid;
	}
}

static void
read_rows(Layer *layer, size_t limit)
{
	MemoryContext caller = CurrentMemoryContext;

	progress_stage(layer->progress, "reading", layer->name, 0);
	layer->progress->done = layer->rows.count;
	while (layer->rows.count < limit && source_scan_next(layer->scan))
	{
		Row *row = ARRAY_PUSH(&layer->memory.host, layer->rows);

		progress_step(layer->progress);
		*row = (Row){.box = EMPTY_BOX, .srid = NO_SRID, .state = ROW_NULL};
		keep_key(layer, row);
		keep_shape(layer, row);
	}
	MemoryContextSwitchTo(caller);
}

Layer *
layer_open(const Source *source, Progress *progress)
{
	/* One half is for stored shapes, and the other for prepared ones. */
	const size_t budget = (size_t) maintenance_work_mem * 1024 / 2;
	Layer *layer = palloc0(sizeof(Layer));

	layer->name = source->name;
	layer->memory = context_host(AllocSetContextCreate(
		CurrentMemoryContext, "de9im layer", ALLOCSET_DEFAULT_SIZES));
	layer->progress = progress;
	layer->store = store_start(layer->memory.context, budget);
	layer->budget = budget;
	dlist_init(&layer->figures);

	layer->scan = source_scan_open(source);
	layer->key_order.ssup_cxt = layer->memory.context;
	layer->key_order.ssup_collation = layer->scan->key_type.collation;
	PrepareSortSupportFromOrderingOp(
		lookup_type_cache(layer->scan->key_type.type, TYPECACHE_LT_OPR)
			->lt_opr,
		&layer->key_order);

	read_rows(layer, SCAN_BATCH);
	return layer;
}

void
layer_read(Layer *layer)
{
	read_rows(layer, PG_UINT32_MAX);
	if (layer->rows.count == PG_UINT32_MAX)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("layer \"%s\" has more than %u rows",
							   layer->name, PG_UINT32_MAX - 1)));
	source_scan_close(layer->scan);
}

void
layer_close(Layer *layer)
{
	store_end(&layer->store);
}

static int
compare_srids(const void *a, const void *b, void *context)
{
	const int32 first = *(const int32 *) a;
	const int32 second = *(const int32 *) b;

	return (first > second) - (first < second);
}

/* A tie goes to the greater, so that a known SRID beats an unknown one. */
int32
layer_srid(Layer *layer)
{
	Host *host = &layer->memory.host;
	ARRAY(int32) srids = {0};
	int32 commonest = NO_SRID;
	size_t most = 0;

	for (size_t i = 0; i < layer->rows.count; i++)
	{
		if (layer->rows.items[i].srid != NO_SRID)
			*ARRAY_PUSH(host, srids) = layer->rows.items[i].srid;
	}
	ARRAY_SORT(host, srids, compare_srids, NULL);
	for (size_t i = 0, run = 0; i < srids.count; i++)
	{
		run = i > 0 && srids.items[i] == srids.items[i - 1] ? run + 1 : 1;
		if (run >= most)
		{
			most = run;
			commonest = srids.items[i];
		}
	}
	host_release(host, srids.items);
	return commonest;
}

bool
row_precedes(Layer *layer, const Row *a, const Row *b)
{
	const int order = ApplySortComparator(a->key, a->key_is_null, b->key,
										  b->key_is_null, &layer->key_order);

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

/* Keys settle ties, so that no result depends on the order of storage. */
static inline int
compare_placings(const Placing *a, const Placing *b, Layer *layer)
{
	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return a->row == b->row ? 0 : row_precedes(layer, a->row, b->row) ? -1 : 1;
}

#define ST_SORT sort_placings
#define ST_ELEMENT_TYPE Placing
#define ST_COMPARE(a, b, layer) compare_placings(a, b, layer)
#define ST_COMPARE_ARG_TYPE Layer
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static Box
centre_of(Box box)
{
	return box_of_vertex(
		(Vertex){box.xmin / 2 + box.xmax / 2, box.ymin / 2 + box.ymax / 2});
}

/* One stray row far away can put all the others on one step of the curve. */
static void
order_along_curve(Layer *layer, Placing *placings, size_t count)
{
	Box extent = EMPTY_BOX;

	check_stack_depth();
	for (size_t i = 0; i < count; i++)
		extent = box_union(extent, centre_of(placings[i].row->box));
	for (size_t i = 0; i < count; i++)
		placings[i].key = hilbert_key(extent, placings[i].row->box);
	sort_placings(placings, count, layer);

	for (size_t start = 0, end = 0; start < count; start = end)
	{
		while (end < count && placings[end].key == placings[start].key)
			end++;
		if (end - start > CROWD && end - start < count)
			order_along_curve(layer, placings + start, end - start);
	}
}

static RowIndex
index_rows(Layer *layer, RowState state)
{
	Host *host = &layer->memory.host;
	ARRAY(Placing) placings = {0};
	RowIndex index;

	for (size_t i = 0; i < layer->rows.count; i++)
	{
		Row *row = &layer->rows.items[i];

		if (row->state == state && !box_is_empty(row->box))
			*ARRAY_PUSH(host, placings) = (Placing){0, row};
	}
	order_along_curve(layer, placings.items, placings.count);

	index.rows = host_allocate(host, placings.count * sizeof(Row *));
	boxtree_start(&index.tree,
				  host_allocate(host, boxtree_size(placings.count)));
	for (size_t i = 0; i < placings.count; i++)
	{
		host_poll_at(host, i);
		index.rows[i] = placings.items[i].row;
		boxtree_add(&index.tree, index.rows[i]->box);
	}
	boxtree_finish(&index.tree);
	host_release(host, placings.items);
	return index;
}

void
layer_index(Layer *layer)
{
	layer->sound = index_rows(layer, ROW_STORED);
	layer->left_out = index_rows(layer, ROW_LEFT_OUT);
}
