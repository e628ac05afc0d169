/*
 * cache.c
 *	  Keeps prepared shapes from one call to the next, within a query.
 *
 * All call sites that share a memory context, as those of one query do, share
 * a cache, which ends with that context.  A shape's key is its datum just as
 * it arrives: a TOAST pointer, compressed bytes or plain ones.  So a hit needs
 * no fetch and no decompression.
 *
 * Each call site pins the shapes of its last call.  The others are idle, and
 * the least recently used go when they exceed de9im.cache_size.  A small shape
 * is kept only by its call site, and only until the next one comes.
 */
#include "postgres.h"

#include <limits.h>

#include "access/detoast.h"
#include "common/hashfn.h"
#include "lib/ilist.h"
#include "nodes/primnodes.h"
#include "utils/guc.h"
#include "utils/memutils.h"

#include "pg/cache/cache.h"

/* A shape of fewer bytes is prepared about as fast as it is looked up. */
#define SMALL_SHAPE 1024

/* The header and the box come first, and tell most shapes apart. */
#define HASHED_BYTES 64

typedef struct Entry
{
	const struct varlena *key;
	Prepared *prepared;
	ContextHost memory; /* holds the entry and all that it points to */
	int pins;
	size_t size; /* while idle */
	dlist_node idle_link;
} Entry;

typedef struct Bucket
{
	const struct varlena *key;
	Entry *entry;
	uint32 hash;
	char status;
} Bucket;

static inline bool
keys_equal(const struct varlena *a, const struct varlena *b)
{
	const size_t size = VARSIZE_ANY(a);

	return size == VARSIZE_ANY(b) && memcmp(a, b, size) == 0;
}

static inline uint32
key_hash(const struct varlena *key)
{
	const int size = (int) VARSIZE_ANY(key);
	const int part = Min(size, HASHED_BYTES);
	const unsigned char *bytes = (const unsigned char *) key;

	return hash_combine(hash_bytes(bytes, part),
						hash_bytes(bytes + (size - part) / 2, part));
}

#define SH_PREFIX buckets
#define SH_ELEMENT_TYPE Bucket
#define SH_KEY_TYPE const struct varlena *
#define SH_KEY key
#define SH_HASH_KEY(table, key) key_hash(key)
#define SH_EQUAL(table, a, b) keys_equal(a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(table, bucket) ((bucket)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* What a call site remembers of one argument. */
typedef struct Slot
{
	const Entry *last; /* one of the next two, or NULL */
	Entry *pinned;
	Entry small;
	bool is_constant;
} Slot;

typedef struct CallSite
{
	struct Cache *cache;
	Slot slots[2];
	RelationMemo *memo;
} CallSite;

typedef struct Cache
{
	MemoryContext context;
	buckets_hash *buckets; /* NULL until there is an entry */
	dlist_head idle;	   /* the most recently used first */
	size_t idle_size;

	/* An exclusion constraint's every call has a new FmgrInfo; they share. */
	CallSite direct_calls;

	dlist_node link;
	MemoryContextCallback at_end;
} Cache;

static int cache_size_kb = 65536;
static dlist_head caches = DLIST_STATIC_INIT(caches);

void
cache_init(void)
{
	DefineCustomIntVariable(
		"de9im.cache_size",
		"Sets the memory in which a query keeps prepared shapes for reuse.",
		NULL, &cache_size_kb, cache_size_kb, 0, MAX_KILOBYTES, PGC_USERSET,
		GUC_UNIT_KB, NULL, NULL, NULL);
}

static void
forget_cache(void *cache)
{
	dlist_delete(&((Cache *) cache)->link);
}

static Cache *
cache_of_context(MemoryContext context)
{
	dlist_iter iterator;
	Cache *cache;

	dlist_foreach(iterator, &caches)
	{
		cache = dlist_container(Cache, link, iterator.cur);
		if (cache->context == context)
			return cache;
	}

	cache = MemoryContextAllocZero(context, sizeof(Cache));
	cache->context = context;
	cache->direct_calls.cache = cache;
	dlist_init(&cache->idle);
	cache->at_end.func = forget_cache;
	cache->at_end.arg = cache;
	MemoryContextRegisterResetCallback(context, &cache->at_end);
	dlist_push_head(&caches, &cache->link);
	return cache;
}

static CallSite *
create_call_site(const FmgrInfo *function)
{
	Cache *cache = cache_of_context(function->fn_mcxt);
	const Node *call = function->fn_expr;
	CallSite *site;

	if (call == NULL)
		return &cache->direct_calls;

	site = MemoryContextAllocZero(cache->context, sizeof(CallSite));
	site->cache = cache;
	if (IsA(call, FuncExpr) || IsA(call, OpExpr))
	{
		const List *arguments = IsA(call, FuncExpr)
									? ((const FuncExpr *) call)->args
									: ((const OpExpr *) call)->args;

		for (int i = 0; i < 2; i++)
			site->slots[i].is_constant = IsA(list_nth(arguments, i), Const);
	}
	return site;
}

static inline CallSite *
call_site(FunctionCallInfo fcinfo)
{
	if (fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra = create_call_site(fcinfo->flinfo);
	return fcinfo->flinfo->fn_extra;
}

RelationMemo *
call_site_memo(FunctionCallInfo fcinfo)
{
	CallSite *site = call_site(fcinfo);

	if (site->memo == NULL)
		site->memo =
			MemoryContextAllocZero(site->cache->context, sizeof(RelationMemo));
	return site->memo;
}

static void
leave_idle(Cache *cache, Entry *entry)
{
	dlist_delete(&entry->idle_link);
	cache->idle_size -= entry->size;
}

/* A shape can grow while it is in use, so it is measured now. */
static void
become_idle(Cache *cache, Entry *entry)
{
	entry->size = MemoryContextMemAllocated(entry->memory.context, false);
	dlist_push_head(&cache->idle, &entry->idle_link);
	cache->idle_size += entry->size;

	while (cache->idle_size > (size_t) cache_size_kb * 1024)
	{
		Entry *oldest = dlist_tail_element(Entry, idle_link, &cache->idle);

		leave_idle(cache, oldest);
		buckets_delete(cache->buckets, oldest->key);
		MemoryContextDelete(oldest->memory.context);
	}
}

static Prepared *
pin(Cache *cache, Slot *slot, Entry *entry)
{
	Entry *previous = slot->pinned;

	entry->pins++;
	slot->last = slot->pinned = entry;
	if (previous != NULL && --previous->pins == 0)
		become_idle(cache, previous);
	return entry->prepared;
}

static inline bool
is_small(const struct varlena *value)
{
	return varlena_is_at_hand(value) && VARSIZE_ANY(value) < SMALL_SHAPE;
}

static Prepared *
find_kept(Cache *cache, Slot *slot, const struct varlena *value)
{
	const Bucket *bucket =
		cache->buckets ? buckets_lookup(cache->buckets, value) : NULL;

	if (bucket == NULL)
		return NULL;
	if (bucket->entry->pins == 0)
		leave_idle(cache, bucket->entry);
	return pin(cache, slot, bucket->entry);
}

/* Copies and prepares the shape, in the entry's own memory. */
static void
fill_entry(Entry *entry, const struct varlena *value)
{
	MemoryContext caller = MemoryContextSwitchTo(entry->memory.context);
	Shape shape;

	entry->key = memcpy(palloc(VARSIZE_ANY(value)), value, VARSIZE_ANY(value));
	shape = datum_get_shape(PointerGetDatum(entry->key));
	entry->prepared = prepare_or_raise(&entry->memory.host, &shape);
	MemoryContextSwitchTo(caller);
}

/* The entry joins the cache only when nothing more can fail. */
static Prepared *
prepare_and_keep(Cache *cache, Slot *slot, const struct varlena *value)
{
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "de9im shape", ALLOCSET_SMALL_SIZES);
	Entry *entry = MemoryContextAllocZero(context, sizeof(Entry));
	bool found;

	entry->memory = context_host(context);
	fill_entry(entry, value);

	if (cache->buckets == NULL)
		cache->buckets = buckets_create(cache->context, 16, NULL);
	buckets_insert(cache->buckets, entry->key, &found)->entry = entry;
	MemoryContextSetParent(context, cache->context);
	return pin(cache, slot, entry);
}

static Prepared *
prepare_small(Cache *cache, Slot *slot, const struct varlena *value)
{
	Entry *entry = &slot->small;

	slot->last = NULL;
	if (entry->memory.context == NULL)
		entry->memory = context_host(AllocSetContextCreate(
			cache->context, "de9im small shape", ALLOCSET_DEFAULT_SIZES));
	MemoryContextReset(entry->memory.context);
	fill_entry(entry, value);
	slot->last = entry;
	return entry->prepared;
}

/* Returns NULL if the shape has yet to be fetched and kept. */
static inline Prepared *
find_operand(Cache *cache, Slot *slot, const struct varlena *value,
			 Prepared *point)
{
	if (slot->last != NULL &&
		(slot->is_constant || keys_equal(slot->last->key, value)))
		return slot->last->prepared;
	if (datum_prepare_point(PointerGetDatum(value), point))
		return point;
	return is_small(value) ? prepare_small(cache, slot, value)
						   : find_kept(cache, slot, value);
}

/* Spares the fetch of a large shape that lies far from the other. */
static bool
boxes_miss(struct varlena *const values[2], const Operands *operands)
{
	ShapeHeader outlines[2];

	for (int i = 0; i < 2; i++)
	{
		const Prepared *shape = operands->shapes[i];

		outlines[i] =
			shape != NULL
				? (ShapeHeader){shape->srid, box_as_stored(shape->box)}
				: datum_get_header(PointerGetDatum(values[i]));
	}
	check_same_srid(outlines[0].srid, outlines[1].srid);
	return !box_intersects(outlines[0].box, outlines[1].box);
}

bool
operands_fetch(FunctionCallInfo fcinfo, const PatternSet *relation,
			   Operands *operands)
{
	CallSite *site = call_site(fcinfo);
	struct varlena *values[2];
	bool needs_fetch = false;

	operands->memory = context_host(CurrentMemoryContext);
	for (int i = 0; i < 2; i++)
	{
		values[i] = PG_GETARG_RAW_VARLENA_P(i);

		/* A pointer into memory would be no key. */
		if (VARATT_IS_EXTERNAL(values[i]) &&
			!VARATT_IS_EXTERNAL_ONDISK(values[i]))
			values[i] = detoast_external_attr(values[i]);

		operands->shapes[i] = find_operand(site->cache, &site->slots[i],
										   values[i], &operands->points[i]);
		needs_fetch |=
			operands->shapes[i] == NULL && !varlena_is_at_hand(values[i]);
	}

	if (needs_fetch && relation != NULL &&
		relation_implies_contact(relation) && boxes_miss(values, operands))
		return false;

	for (int i = 0; i < 2; i++)
	{
		/* The second may be the first again. */
		if (operands->shapes[i] == NULL && i == 1)
			operands->shapes[i] =
				find_kept(site->cache, &site->slots[i], values[i]);
		if (operands->shapes[i] == NULL)
			operands->shapes[i] =
				prepare_and_keep(site->cache, &site->slots[i], values[i]);
	}
	check_same_srid(operands->shapes[0]->srid, operands->shapes[1]->srid);
	return true;
}
