/*
 * gist.c
 *	  An R-tree: GiST support for de9im_gist_ops and de9im_geometry_ops.
 *
 * A key is a core box, so core's functions unite, weigh and split the keys.
 * They raise an error when an area overflows or underflows, which the area of
 * a box rounded to floats cannot.
 */
#include "postgres.h"

#include "access/gist.h"
#include "access/stratnum.h"
#include "utils/geo_decls.h"
#include "utils/sortsupport.h"

#include "pg/type/search.h"
#include "index/hilbert.h"
#include "metric/metric.h"
#include "pg/gist/boxes.h"
#include "pg/gist/opclass_check.h"

/* The key of an empty shape, which a point at the origin shares. */
#define ORIGIN ((Box){0, 0, 0, 0})

/* The header of the last query, and the leading bytes that settle it. */
typedef struct QueryCache
{
	ShapeHeader header;
	Size size;
	char bytes[FLEXIBLE_ARRAY_MEMBER];
} QueryCache;

static Box
key_get_box(Datum key)
{
	const BOX *box = DatumGetBoxP(key);

	return (Box){box->low.x, box->low.y, box->high.x, box->high.y};
}

static Size
cache_key_size(const struct varlena *value)
{
	const Size size = VARSIZE_ANY(value);
	ShapeHeader header;

	if (size > SHAPE_PREFIX_SIZE && search_peek_header(value, &header))
		return SHAPE_PREFIX_SIZE;
	return size;
}

/* A scan presents the same query with every key on every page. */
static ShapeHeader
query_get_header(FmgrInfo *function, Datum query)
{
	const struct varlena *value = (struct varlena *) DatumGetPointer(query);
	const Size size = cache_key_size(value);
	QueryCache *cache = function->fn_extra;
	ShapeHeader header;

	if (cache != NULL && cache->size == size &&
		memcmp(cache->bytes, value, size) == 0)
		return cache->header;

	header = datum_get_header(query);

	/* An indirect value's bytes are an address, which may be reused. */
	if (VARATT_IS_EXTERNAL_INDIRECT(value))
		return header;

	function->fn_extra = NULL;
	if (cache != NULL)
		pfree(cache);
	cache = MemoryContextAlloc(function->fn_mcxt,
							   offsetof(QueryCache, bytes) + size);
	cache->header = header;
	cache->size = size;
	memcpy(cache->bytes, value, size);
	function->fn_extra = cache;
	return header;
}

/* Compares two bounded boxes that meet. */
static bool
leaf_is_consistent(StrategyNumber strategy, Box key, Box query)
{
	Assert(box_is_bounded(key) && box_is_bounded(query) &&
		   box_intersects(key, query));
	switch (strategy)
	{
		case RTOverlapStrategyNumber:
		case InteriorsMeetStrategyNumber:
			return true;
		case RTSameStrategyNumber:
			return box_covers(key, query) && box_covers(query, key);
		case RTContainsStrategyNumber:
			return box_covers(key, query);
		case RTContainedByStrategyNumber:
		case BoxWithinStrategyNumber:
			return box_covers(query, key);
		default:
			elog(ERROR, "unrecognized strategy number: %d", strategy);
	}
}

static bool
may_lead_to_empty(const GISTENTRY *entry, Box key)
{
	return GIST_LEAF(entry) ? box_covers(ORIGIN, key)
							: box_covers(key, ORIGIN);
}

PG_FUNCTION_INFO_V1(de9im_gist_consistent);

Datum
de9im_gist_consistent(PG_FUNCTION_ARGS)
{
	const GISTENTRY *entry = (GISTENTRY *) PG_GETARG_POINTER(0);
	const StrategyNumber strategy = PG_GETARG_UINT16(2);
	bool *recheck = (bool *) PG_GETARG_POINTER(4);
	const Box key = key_get_box(entry->key);
	Box query = query_get_header(fcinfo->flinfo, PG_GETARG_DATUM(1)).box;

	/* To PostGIS, one empty geometry is the same as another. */
	if (strategy == RTSameStrategyNumber && box_is_empty(query))
		query = ORIGIN;

	/* In some releases of PostGIS, ~ and @ hold if either shape is empty. */
	*recheck = true;
	if ((strategy == RTContainsStrategyNumber ||
		 strategy == RTContainedByStrategyNumber) &&
		(box_is_empty(query) || may_lead_to_empty(entry, key)))
		PG_RETURN_BOOL(true);

	if (!box_intersects(key, query))
		PG_RETURN_BOOL(false);
	if (!GIST_LEAF(entry) || !box_is_bounded(key) || !box_is_bounded(query))
		PG_RETURN_BOOL(true);

	*recheck = strategy == InteriorsMeetStrategyNumber ||
			   may_lead_to_empty(entry, key);
	PG_RETURN_BOOL(leaf_is_consistent(strategy, key, query));
}

PG_FUNCTION_INFO_V1(de9im_gist_distance);

/* A lower bound.  No operator orders by it; only the nearest scan does. */
Datum
de9im_gist_distance(PG_FUNCTION_ARGS)
{
	const GISTENTRY *entry = (GISTENTRY *) PG_GETARG_POINTER(0);
	const ShapeHeader query =
		query_get_header(fcinfo->flinfo, PG_GETARG_DATUM(1));

	*(bool *) PG_GETARG_POINTER(4) = true;
	PG_RETURN_FLOAT8(metric_of(query.srid)
						 ->box_distance(query.box, key_get_box(entry->key)));
}

PG_FUNCTION_INFO_V1(de9im_gist_compress);

Datum
de9im_gist_compress(PG_FUNCTION_ARGS)
{
	GISTENTRY *entry = (GISTENTRY *) PG_GETARG_POINTER(0);
	GISTENTRY *compressed;
	BOX *key;
	Box box;

	if (!entry->leafkey)
		PG_RETURN_POINTER(entry);

	/* fn_extra only marks that this is not the first key. */
	if (fcinfo->flinfo->fn_extra == NULL)
		check_opclass_of_build(entry->rel);
	fcinfo->flinfo->fn_extra = fcinfo->flinfo;

	box = datum_get_header(entry->key).box;
	if (box_is_empty(box))
		box = ORIGIN;

	Assert(box_covers(EVERYWHERE, box));
	key = palloc(sizeof(BOX));
	*key = (BOX){.low = {box.xmin, box.ymin}, .high = {box.xmax, box.ymax}};
	compressed = palloc(sizeof(GISTENTRY));
	gistentryinit(*compressed, BoxPGetDatum(key), entry->rel, entry->page,
				  entry->offset, false);
	PG_RETURN_POINTER(compressed);
}

static int
compare_keys(Datum a, Datum b, SortSupport support)
{
	const uint64 key_a = hilbert_key_global(key_get_box(a));
	const uint64 key_b = hilbert_key_global(key_get_box(b));

	return (key_a > key_b) - (key_a < key_b);
}

/* A 32-bit Datum keeps the high bits of the Hilbert key. */
static Datum
abbreviate_key(Datum key, SortSupport support)
{
	return (Datum) (hilbert_key_global(key_get_box(key)) >>
					(64 - sizeof(Datum) * BITS_PER_BYTE));
}

static bool
abbreviation_is_futile(int tuple_count, SortSupport support)
{
	return false;
}

PG_FUNCTION_INFO_V1(de9im_gist_sortsupport);

Datum
de9im_gist_sortsupport(PG_FUNCTION_ARGS)
{
	SortSupport support = (SortSupport) PG_GETARG_POINTER(0);

	support->comparator = compare_keys;
	if (support->abbreviate)
	{
		support->comparator = ssup_datum_unsigned_cmp;
		support->abbrev_converter = abbreviate_key;
		support->abbrev_abort = abbreviation_is_futile;
		support->abbrev_full_comparator = compare_keys;
	}
	PG_RETURN_VOID();
}
