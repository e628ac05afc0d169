/*
 * operands.c
 *	  From the first two arguments of a call to prepared shapes.
 *
 * This is filter and refine: the boxes are compared first, and only shapes
 * that pass are fetched and prepared.  A large shape comes from the session's
 * cache.  A small one is kept only by its call site, until the next comes.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "index/float_box.h"
#include "metric/metric.h"
#include "pg/type/metres.h"
#include "pg/cache/joined_pair.h"
#include "pg/cache/operands.h"

/* One argument of one call. */
typedef struct Operand
{
	ArgumentMemo *memo;
	struct varlena *value;
	ShapeHeader header;
	bool not_finite;
	bool is_loose; /* the header's box may be too large */
} Operand;

/* A curve is never small: each of its arcs becomes hundreds of chords. */
static inline bool
is_small(const struct varlena *value)
{
	ShortBuffer buffer;
	Shape shape;

	if (!varlena_is_at_hand(value) || VARSIZE_ANY(value) >= SMALL_SHAPE)
		return false;
	value = varlena_align(value, &buffer);
	return shape_peek(value, VARSIZE(value), &shape) &&
		   shape.type <= SHAPE_COLLECTION;
}

static inline bool
is_remembered(const Operand *operand)
{
	const ArgumentMemo *memo = operand->memo;

	return memo->key != NULL &&
		   (memo->is_constant ||
			varlena_bytes_equal(memo->key, operand->value));
}

static inline bool
is_ordinary(const Operand *operand)
{
	const ShapeHeader header = operand->header;

	return !operand->not_finite && !box_is_empty(header.box) &&
		   box_is_bounded(header.box) &&
		   (!srid_is_geodetic(header.srid) ||
			header.srid == SRID_GEODETIC + SRID_WGS84);
}

/* Takes over the pin of an entry, which may be NULL. */
static Prepared *
remember_entry(ArgumentMemo *memo, CacheEntry *entry)
{
	if (entry == NULL)
		return NULL;
	if (memo->pinned != NULL)
		shape_cache_unpin(memo->pinned);
	memo->pinned = entry;
	memo->key = entry->key;
	memo->prepared = entry->prepared;
	return entry->prepared;
}

/* Even the header of a TOASTed value takes a fetch, so that is remembered. */
static pg_noinline void
fetch_header(const CallSite *site, Operand *operand)
{
	ArgumentMemo *memo = operand->memo;
	const struct varlena *value = operand->value;
	const bool is_pointer = VARATT_IS_EXTERNAL(value);

	if (is_pointer && memo->has_header &&
		memcmp(memo->pointer, value, TOAST_POINTER_SIZE) == 0)
	{
		operand->header = memo->header;
		return;
	}

	if (!is_small(value) &&
		remember_entry(memo, shape_cache_find(value, site->query)))
		operand->header = memo->pinned->header;
	else
	{
		operand->header =
			search_get_header(PointerGetDatum(value), &operand->not_finite);

		/* A geography's box takes a full read, so the result is cached. */
		if (srid_is_geodetic(operand->header.srid) && !is_small(value))
			remember_entry(memo, shape_cache_add(value, site->query));
	}

	if ((is_pointer || memo->is_constant) && !operand->not_finite)
	{
		memo->has_header = true;
		memo->header = operand->header;
		if (is_pointer)
			memcpy(memo->pointer, value, TOAST_POINTER_SIZE);
	}
}

/* The true box of an arc takes much longer than a call whose boxes miss. */
static pg_noinline bool
peek_loose_header(const struct varlena *value, ShapeHeader *header)
{
	ShortBuffer buffer;
	Shape shape;

	if (!varlena_is_at_hand(value))
		return false;
	value = varlena_align(value, &buffer);
	if (!shape_peek(value, VARSIZE(value), &shape) || shape.geodetic ||
		shape.type < SHAPE_COLLECTION)
		return false;
	header->srid = shape.srid;
	return shape_loose_box(&shape, &header->box);
}

static inline void
read_header(const CallSite *site, Operand *operand)
{
	const ArgumentMemo *memo = operand->memo;

	operand->not_finite = operand->is_loose = false;
	if (memo->is_constant && memo->has_header)
		operand->header = memo->header;
	else if (!search_peek_header(operand->value, &operand->header))
	{
		operand->is_loose =
			!memo->is_constant &&
			peek_loose_header(operand->value, &operand->header);
		if (!operand->is_loose)
			fetch_header(site, operand);
	}
}

/*
 * Returns false if loose boxes have shown that the shapes are over the
 * distance apart.  Otherwise both headers are true ones.
 */
static inline bool
read_headers(const CallSite *site, Operand pair[2], double distance)
{
	read_header(site, &pair[0]);
	read_header(site, &pair[1]);
	if (likely(!pair[0].is_loose && !pair[1].is_loose))
		return true;

	if (pair[0].header.srid == pair[1].header.srid && is_ordinary(&pair[0]) &&
		is_ordinary(&pair[1]) &&
		!box_filter_passes(BOXES_MEET, pair[0].header.box, pair[1].header.box,
						   distance))
		return false;
	for (int i = 0; i < 2; i++)
	{
		if (pair[i].is_loose)
			fetch_header(site, &pair[i]);
	}
	return true;
}

/*
 * For shapes whose SRIDs differ, or of which one is not finite.  Only a search
 * passes over such a pair, and never because of the shape that it was given.
 */
static pg_noinline bool
search_passes_over(FmgrInfo *function, const Operand pair[2], BoxFilter filter,
				   double distance)
{
	CallSite *site = function->fn_extra;

	if (site->kind != CALL_SEARCH ||
		(pair[0].not_finite && get_fn_expr_arg_stable(function, 0)) ||
		(pair[1].not_finite && get_fn_expr_arg_stable(function, 1)))
		return false;

	search_reject_pair(filter, PointerGetDatum(pair[0].value),
					   PointerGetDatum(pair[1].value), distance);
	if (!site->has_warned && (pair[0].not_finite || pair[1].not_finite))
	{
		site->has_warned = true;
		search_warn_not_finite(
			PointerGetDatum(pair[pair[0].not_finite ? 0 : 1].value));
	}
	return true;
}

static inline bool
boxes_rule_out(FmgrInfo *function, Operand pair[2], BoxFilter filter,
			   double distance)
{
	if (!read_headers(function->fn_extra, pair, distance))
		return true;
	if (unlikely(pair[0].header.srid != pair[1].header.srid ||
				 pair[0].not_finite || pair[1].not_finite))
		return search_passes_over(function, pair, filter, distance);

	/* To build a window would double the cost of a call whose boxes miss. */
	if (likely(metric_of(pair[0].header.srid)->has_straight_edges))
		return !box_filter_passes(filter, pair[0].header.box,
								  pair[1].header.box, distance);
	require_measurable_for(pair[0].header.srid, distance);
	return !search_window_admits(
		search_window(filter, pair[1].header, distance), pair[0].header.box);
}

static Prepared *
prepare_small(const CallSite *site, const Operand *operand)
{
	ArgumentMemo *memo = operand->memo;
	ContextHost *memory = &memo->small_memory;
	MemoryContext caller;
	const struct varlena *key;
	ShapeError fault;
	Shape shape;

	memo->key = NULL;
	if (memory->context == NULL)
		*memory = context_host(AllocSetContextCreate(
			site->context, "de9im small shape", ALLOCSET_DEFAULT_SIZES));
	MemoryContextReset(memory->context);

	caller = MemoryContextSwitchTo(memory->context);
	key = varlena_copy(operand->value);
	shape = datum_get_shape(PointerGetDatum(key));
	MemoryContextSwitchTo(caller);

	memo->prepared = prepare_any_shape(&memory->host, &shape, &fault);
	if (memo->prepared != NULL)
		memo->key = key;
	return memo->prepared;
}

/* Returns NULL if the shape cannot be related. */
static inline Prepared *
prepare_operand(const CallSite *site, const Operand *operand, Prepared *point)
{
	const struct varlena *value = operand->value;
	Prepared *joined = joined_pair_find(PointerGetDatum(value));
	CacheEntry *entry;

	if (joined != NULL)
		return joined;
	if (is_remembered(operand))
		return operand->memo->prepared;
	if (datum_prepare_point(PointerGetDatum(value), point))
		return point;
	if (is_small(value))
		return prepare_small(site, operand);

	entry = shape_cache_find(value, site->query);
	if (entry == NULL)
		entry = shape_cache_add(value, site->query);
	return remember_entry(operand->memo, entry);
}

/*
 * The error shows the shapes unless the query does, or one may be from a row
 * that the user cannot see, as when a constraint is checked.
 */
static pg_noinline void
raise_unrelatable(const CallSite *site, const Operand pair[2], Host *host)
{
	const Datum a = PointerGetDatum(pair[0].value);
	const Datum b = PointerGetDatum(pair[1].value);
	Shape shapes[2];

	if (site->kind == CALL_PAIR || site->kind == CALL_SEARCH)
		search_reject_pair((BoxFilter){.meet = false}, a, b, 0);

	shapes[0] = datum_get_shape(a);
	shapes[1] = datum_get_shape(b);
	prepare_or_raise(host, &shapes[0]);
	prepare_or_raise(host, &shapes[1]);
	check_same_srid(shape_tagged_srid(&shapes[0]),
					shape_tagged_srid(&shapes[1]));
}

static inline void
read_arguments(FunctionCallInfo fcinfo, CallSite *site, Operand pair[2])
{
	for (int i = 0; i < 2; i++)
	{
		struct varlena *value = PG_GETARG_RAW_VARLENA_P(i);

		/* The cache cannot know a shape by an address in memory. */
		if (unlikely(VARATT_IS_EXTERNAL(value) &&
					 !VARATT_IS_EXTERNAL_ONDISK(value)))
			value = detoast_external_attr(value);
		pair[i].memo = &site->arguments[i];
		pair[i].value = value;
	}
}

static inline void
prepare_operands(const CallSite *site, const Operand pair[2],
				 Operands *operands)
{
	operands->memory = context_host(CurrentMemoryContext);
	for (int i = 0; i < 2; i++)
		operands->shapes[i] =
			prepare_operand(site, &pair[i], &operands->points[i]);
}

bool
operands_fetch(FunctionCallInfo fcinfo, const SpatialCondition *condition,
			   Operands *operands)
{
	CallSite *site = call_site(fcinfo);
	Prepared **shapes = operands->shapes;
	Operand pair[2];

	read_arguments(fcinfo, site, pair);
	if (condition != NULL && site->kind != CALL_CONSTANTS)
	{
		const BoxFilter filter = relation_box_filter(condition->relation);

		if (filter.meet &&
			boxes_rule_out(fcinfo->flinfo, pair, filter, condition->distance))
			return false;
	}

	prepare_operands(site, pair, operands);
	if (unlikely(shapes[0] == NULL || shapes[1] == NULL ||
				 shapes[0]->srid != shapes[1]->srid))
		raise_unrelatable(site, pair, &operands->memory.host);
	Assert(shapes[0] != NULL && shapes[1] != NULL &&
		   shapes[0]->srid == shapes[1]->srid);
	if (condition != NULL)
		require_measurable_for(shapes[0]->srid, condition->distance);
	return true;
}

bool
operands_fetch_ordinary(FunctionCallInfo fcinfo, double distance,
						Operands *operands)
{
	CallSite *site = call_site(fcinfo);
	Operand pair[2];

	read_arguments(fcinfo, site, pair);
	if (!read_headers(site, pair, distance))
		return false;
	if (!is_ordinary(&pair[0]) || !is_ordinary(&pair[1]) ||
		pair[0].header.srid != pair[1].header.srid)
	{
		operands->shapes[0] = operands->shapes[1] = NULL;
		return true;
	}
	if (!search_window_admits(
			search_window(BOXES_MEET, pair[1].header, distance),
			pair[0].header.box))
		return false;
	prepare_operands(site, pair, operands);
	return true;
}
