/*
 * host.h
 *	  What the plain C layers need from the program that runs them.
 *
 * A host never reports failure by returning.  When memory runs out, or poll
 * finds that the work is no longer wanted, it leaves by longjmp.  So the host
 * owns every block that it hands out, and reclaims them all after such an
 * exit; and lasting state changes only when the new state is complete.
 */
#ifndef DE9IM_HOST_H
#define DE9IM_HOST_H

#include <stddef.h>
#include <string.h>

typedef int (*Comparator)(const void *a, const void *b, void *context);

typedef struct Host Host;

struct Host
{
	/* Like realloc: block may be NULL.  The result is aligned for doubles. */
	void *(*resize)(Host *host, void *block, size_t size);

	/* The block is never NULL. */
	void (*release)(Host *host, void *block);

	/* Called every so often in each long loop. */
	void (*poll)(Host *host);

	/* Like qsort_r.  A long sort polls by itself. */
	void (*sort)(void *items, size_t count, size_t size, Comparator compare,
				 void *context);
};

static inline void *
host_allocate(Host *host, size_t size)
{
	return host->resize(host, NULL, size);
}

static inline void *
host_allocate_zeros(Host *host, size_t size)
{
	return memset(host_allocate(host, size), 0, size);
}

static inline void *
host_copy(Host *host, const void *block, size_t size)
{
	return memcpy(host_allocate(host, size), block, size);
}

static inline void
host_release(Host *host, void *block)
{
	if (block != NULL)
		host->release(host, block);
}

/* For loops whose steps are too short to poll at each. */
static inline void
host_poll_at(Host *host, size_t step)
{
	if (step % 1024 == 1023)
		host->poll(host);
}

/* A growing array, which starts as all zeros. */
#define ARRAY(type)                                                           \
	struct                                                                    \
	{                                                                         \
		type *items;                                                          \
		size_t count;                                                         \
		size_t capacity;                                                      \
	}

/* NOLINTBEGIN(bugprone-sizeof-expression): items may be pointers */

/* Adds an item, and gives its address.  Earlier items may move. */
#define ARRAY_PUSH(host, array)                                               \
	((array).count == (array).capacity                                        \
		 ? (void) ((array).items =                                            \
					   host_grow((host), (array).items, &(array).capacity,    \
								 sizeof(*(array).items)))                     \
		 : (void) 0,                                                          \
	 &(array).items[(array).count++])

#define ARRAY_SORT(host, array, compare, context)                             \
	((array).count > 1                                                        \
		 ? (host)->sort((array).items, (array).count, sizeof(*(array).items), \
						(compare), (context))                                 \
		 : (void) 0)

/* NOLINTEND(bugprone-sizeof-expression) */

static inline void *
host_grow(Host *host, void *items, size_t *capacity, size_t item_size)
{
	const size_t larger = *capacity == 0 ? 8 : 2 * *capacity;
	void *grown = host->resize(host, items, larger * item_size);

	*capacity = larger;
	return grown;
}

#endif /* DE9IM_HOST_H */
