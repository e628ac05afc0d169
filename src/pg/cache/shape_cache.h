/*
 * shape_cache.h
 *	  The session's cache of prepared shapes.
 */
#ifndef DE9IM_SHAPE_CACHE_H
#define DE9IM_SHAPE_CACHE_H

#include "pg/cache/lru.h"
#include "pg/cache/toast_version.h"
#include "pg/type/search.h"

/* Queries of a session are numbered from 1. */
typedef uint64 QueryNumber;

typedef struct CacheEntry
{
	const struct varlena *key;
	Prepared *prepared;
	ShapeHeader header;

	/* The cache's own. */
	ContextHost memory; /* holds the entry and all that it points to */
	LruNode lru;
	uint32 hash;
	bool is_stale;		  /* it is out of the table, and goes when unpinned */
	ToastVersion version; /* if the key is a TOAST pointer */
	QueryNumber verified_in;
} CacheEntry;

/* Defines the setting de9im.cache_size. */
extern void shape_cache_init(void);

/*
 * Both return a pinned entry, or NULL: if the value is not in the cache, or
 * cannot be prepared.  A value that is out of line must be on disk.
 */
extern CacheEntry *shape_cache_find(const struct varlena *value,
									QueryNumber query);
extern CacheEntry *shape_cache_add(const struct varlena *value,
								   QueryNumber query);

/*
 * Finds or adds the shape, and pins it until the borrower is reset.  Unlike
 * other pinned entries it counts against de9im.cache_size, so that any number
 * may be asked for.  Returns NULL if it does not fit, or cannot be prepared.
 */
extern Prepared *shape_cache_borrow(const struct varlena *value,
									QueryNumber query, MemoryContext borrower);

/*
 * Prepares any value in the cheapest way: a point in the given storage, a
 * shape that is slow to prepare by borrowing, and any other in the memory. The
 * value must last as long.  Returns NULL if it cannot be prepared.
 */
extern Prepared *shape_cache_prepare(Datum value, QueryNumber query,
									 ContextHost *memory, Prepared *point);

/* Raises no error, so it may be called while a transaction aborts. */
extern void shape_cache_unpin(CacheEntry *entry);

/* A shape of fewer bytes is prepared about as fast as it is looked up. */
#define SMALL_SHAPE 1024

static inline bool
varlena_bytes_equal(const struct varlena *a, const struct varlena *b)
{
	const size_t size = VARSIZE_ANY(a);

	return size == VARSIZE_ANY(b) && memcmp(a, b, size) == 0;
}

static inline struct varlena *
varlena_copy(const struct varlena *value)
{
	return memcpy(palloc(VARSIZE_ANY(value)), value, VARSIZE_ANY(value));
}

#endif /* DE9IM_SHAPE_CACHE_H */
