/*
 * shape_cache.c
 *	  The session's cache of prepared shapes: a hash table with LRU eviction.
 *
 * A shape's key is its datum just as it arrives: a TOAST pointer, compressed
 * bytes or plain ones.  So a hit needs no fetch and no decompression.  Bytes
 * cannot go stale.  A pointer can, so each query verifies it before its first
 * use.  Entries that are not pinned stay within de9im.cache_size.
 */
#include "postgres.h"

#include <limits.h>

#include "access/detoast.h"
#include "port/pg_crc32c.h"
#include "utils/guc.h"
#include "utils/memutils.h"

#include "metric/metric.h"
#include "pg/cache/shape_cache.h"

typedef struct CacheSlot
{
	const struct varlena *key;
	CacheEntry *entry;
	uint32 hash;
	char status;
} CacheSlot;

/* A pin that lasts until a memory context is reset. */
typedef struct Loan
{
	CacheEntry *entry;
	size_t size;
	MemoryContextCallback at_end;
} Loan;

/* Shapes may differ in one vertex, so all bytes are hashed, by fast CRC. */
static inline uint32
key_hash(const struct varlena *key)
{
	pg_crc32c crc;

	INIT_CRC32C(crc);
	COMP_CRC32C(crc, key, VARSIZE_ANY(key));
	FIN_CRC32C(crc);
	return crc;
}

#define SH_PREFIX slots
#define SH_ELEMENT_TYPE CacheSlot
#define SH_KEY_TYPE const struct varlena *
#define SH_KEY key
#define SH_HASH_KEY(table, key) key_hash(key)
#define SH_EQUAL(table, a, b) ((a) == (b) || varlena_bytes_equal(a, b))
#define SH_STORE_HASH
#define SH_GET_HASH(table, slot) ((slot)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

static int cache_size_kb = 65536;
static MemoryContext cache_context;
static slots_hash *slots;
static Lru unpinned;
static size_t borrowed_size;

static void
remove_from_table(const CacheEntry *entry)
{
	CacheSlot *slot = slots_lookup_hash(slots, entry->key, entry->hash);

	Assert(slot != NULL && slot->entry == entry);
	slots_delete_item(slots, slot);
}

static void
shrink_to(int kilobytes)
{
	const size_t size = (size_t) kilobytes * 1024;
	LruNode *node;

	while ((node = lru_evict(&unpinned, size - Min(size, borrowed_size),
							 SIZE_MAX)))
	{
		const CacheEntry *entry = lru_entry(CacheEntry, lru, node);

		remove_from_table(entry);
		MemoryContextDelete(entry->memory.context);
	}
}

static void
assign_cache_size(int kilobytes, void *extra)
{
	shrink_to(kilobytes);
}

void
shape_cache_init(void)
{
	cache_context = AllocSetContextCreate(
		TopMemoryContext, "de9im shape cache", ALLOCSET_SMALL_SIZES);
	slots = slots_create(cache_context, 16, NULL);
	DefineCustomIntVariable(
		"de9im.cache_size",
		"Sets the memory in which a session keeps prepared shapes for reuse.",
		NULL, &cache_size_kb, cache_size_kb, 0, MAX_KILOBYTES, PGC_USERSET,
		GUC_UNIT_KB, NULL, assign_cache_size, NULL);
}

void
shape_cache_unpin(CacheEntry *entry)
{
	lru_unpin(&unpinned, &entry->lru);
	if (entry->lru.pins > 0)
		return;

	if (entry->is_stale)
	{
		lru_remove(&unpinned, &entry->lru);
		MemoryContextDelete(entry->memory.context);
		return;
	}

	/* A shape can grow while it is in use, so it is measured now. */
	lru_resize(&unpinned, &entry->lru,
			   MemoryContextMemAllocated(entry->memory.context, false));
	shrink_to(cache_size_kb);
}

CacheEntry *
shape_cache_find(const struct varlena *value, QueryNumber query)
{
	const CacheSlot *slot = slots_lookup(slots, value);
	CacheEntry *entry;

	Assert(!VARATT_IS_EXTERNAL(value) || VARATT_IS_EXTERNAL_ONDISK(value));
	if (slot == NULL)
		return NULL;
	entry = slot->entry;
	Assert(!entry->is_stale);
	if (VARATT_IS_EXTERNAL(value) && entry->verified_in != query)
	{
		entry->is_stale =
			!toast_versions_equal(entry->version, toast_get_version(value));
		entry->verified_in = query;
	}

	lru_pin(&unpinned, &entry->lru);
	if (!entry->is_stale)
		return entry;
	remove_from_table(entry);
	shape_cache_unpin(entry);
	return NULL;
}

/* Copies and prepares the shape, in the entry's own memory. */
static bool
fill_entry(CacheEntry *entry, const struct varlena *value)
{
	MemoryContext caller = MemoryContextSwitchTo(entry->memory.context);
	const struct varlena *whole;
	ShapeError fault;
	Shape shape;

	entry->key = varlena_copy(value);
	whole = PG_DETOAST_DATUM(PointerGetDatum(entry->key));
	MemoryContextSwitchTo(caller);

	shape = varlena_get_shape(whole);
	entry->header = datum_get_header(PointerGetDatum(whole));
	entry->prepared = prepare_any_shape(&entry->memory.host, &shape, &fault);
	return entry->prepared != NULL;
}

/* The entry passes to the cache only when nothing more can fail. */
CacheEntry *
shape_cache_add(const struct varlena *value, QueryNumber query)
{
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "de9im shape", ALLOCSET_SMALL_SIZES);
	CacheEntry *entry = MemoryContextAllocZero(context, sizeof(CacheEntry));
	CacheSlot *slot;
	bool found;

	entry->memory = context_host(context);
	if (!fill_entry(entry, value))
	{
		MemoryContextDelete(context);
		return NULL;
	}
	if (VARATT_IS_EXTERNAL(value))
		entry->version = toast_get_version(value);
	entry->verified_in = query;
	entry->hash = key_hash(value);

	slot = slots_insert_hash(slots, entry->key, entry->hash, &found);
	Assert(!found);
	slot->entry = entry;
	MemoryContextSetParent(context, cache_context);
	lru_add(&unpinned, &entry->lru, 0);
	lru_pin(&unpinned, &entry->lru);
	return entry;
}

static void
end_loan(void *argument)
{
	const Loan *loan = argument;

	Assert(borrowed_size >= loan->size);
	borrowed_size -= loan->size;
	shape_cache_unpin(loan->entry);
}

Prepared *
shape_cache_borrow(const struct varlena *value, QueryNumber query,
				   MemoryContext borrower)
{
	const size_t likely_size =
		2 * toast_raw_datum_size(PointerGetDatum(value));
	Loan *loan;

	if (borrowed_size + likely_size > (size_t) cache_size_kb * 1024)
		return NULL;
	loan = MemoryContextAlloc(borrower, sizeof(Loan));
	loan->entry = shape_cache_find(value, query);
	if (loan->entry == NULL)
		loan->entry = shape_cache_add(value, query);
	if (loan->entry == NULL)
		return NULL;

	loan->size = MemoryContextMemAllocated(loan->entry->memory.context, false);
	loan->at_end = (MemoryContextCallback){end_loan, loan};
	MemoryContextRegisterResetCallback(borrower, &loan->at_end);
	borrowed_size += loan->size;
	shrink_to(cache_size_kb);
	return loan->entry->prepared;
}

Prepared *
shape_cache_prepare(Datum value, QueryNumber query, ContextHost *memory,
					Prepared *point)
{
	const struct varlena *bytes = (struct varlena *) DatumGetPointer(value);
	Prepared *prepared = NULL;
	ShapeError fault;
	Shape shape;

	if (datum_prepare_point(value, point))
		return point;
	if (varlena_is_at_hand(bytes) && VARSIZE_ANY(bytes) < SMALL_SHAPE)
	{
		/* Arcs and great circles are slow however few their bytes. */
		shape = datum_get_shape_in(value, memory->context);
		if (!shape.geodetic && shape.type <= SHAPE_COLLECTION)
			return prepare_shape(&memory->host, &shape, &fault);
	}
	if (!VARATT_IS_EXTERNAL(bytes) || VARATT_IS_EXTERNAL_ONDISK(bytes))
		prepared = shape_cache_borrow(bytes, query, memory->context);
	if (prepared != NULL)
		return prepared;
	shape = datum_get_shape_in(value, memory->context);
	return prepare_any_shape(&memory->host, &shape, &fault);
}
