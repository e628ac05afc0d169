/*
 * order.h
 *	  Compares numbers, sorts by a number or a vertex, and drops repeats.
 */
#ifndef DE9IM_ORDER_H
#define DE9IM_ORDER_H

#include <stdint.h>

#include "geometry/box.h"
#include "geometry/host.h"

/* -1, 0 or 1.  Each argument is evaluated twice. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The context points to the offset of the key in an item. */
#define DEFINE_KEY_COMPARATOR(name, type, compare)                            \
	static inline int name(const void *a, const void *b, void *context)       \
	{                                                                         \
		const size_t offset = *(const size_t *) context;                      \
                                                                              \
		return compare(*(const type *) ((const char *) a + offset),           \
					   *(const type *) ((const char *) b + offset));          \
	}

DEFINE_KEY_COMPARATOR(compare_int32_keys, int32_t, COMPARE)
DEFINE_KEY_COMPARATOR(compare_uint32_keys, uint32_t, COMPARE)
DEFINE_KEY_COMPARATOR(compare_ulong_keys, unsigned long, COMPARE)
DEFINE_KEY_COMPARATOR(compare_double_keys, double, COMPARE)
DEFINE_KEY_COMPARATOR(compare_vertex_keys, Vertex, vertex_compare)

/* clang-format off */
#define KEY_COMPARATOR(key)                                                   \
	_Generic((key),                                                           \
			 int32_t: compare_int32_keys,                                     \
			 uint32_t: compare_uint32_keys,                                   \
			 unsigned long: compare_ulong_keys,                               \
			 double: compare_double_keys,                                     \
			 Vertex: compare_vertex_keys)
/* clang-format on */

/*
 * Sorts items by a key, which is written as that of the first item:
 * SORT_BY(host, rows, count, rows->id), or *numbers for an array of numbers.
 */
#define SORT_BY(host, items, count, key)                                      \
	((count) > 1                                                              \
		 ? (host)->sort(                                                      \
			   (items), (count), sizeof(*(items)), KEY_COMPARATOR(key),       \
			   &(size_t){(const char *) &(key) - (const char *) (items)})     \
		 : (void) 0)

#define ARRAY_SORT_BY(host, array, field)                                     \
	SORT_BY(host, (array).items, (array).count, (array).items->field)

#define ARRAY_SORT_VALUES(host, array)                                        \
	SORT_BY(host, (array).items, (array).count, *(array).items)

static inline int
compare_vertices(const void *a, const void *b, void *context)
{
	return vertex_compare(*(const Vertex *) a, *(const Vertex *) b);
}

/* Sorts, keeps the first of any that are equal, and returns the new count. */
static inline size_t
sort_distinct(Host *host, void *items, size_t count, size_t size,
			  Comparator compare)
{
	char *last = items;

	if (count < 2)
		return count;
	host->sort(items, count, size, compare, NULL);
	for (size_t i = 1; i < count; i++)
	{
		const char *item = (const char *) items + i * size;

		if (compare(last, item, NULL) != 0)
			memmove(last += size, item, size);
	}
	return (size_t) (last - (char *) items) / size + 1;
}

#define ARRAY_SORT_DISTINCT(host, array, compare)                             \
	((array).count = sort_distinct((host), (array).items, (array).count,      \
								   sizeof(*(array).items), (compare)))

#endif /* DE9IM_ORDER_H */
