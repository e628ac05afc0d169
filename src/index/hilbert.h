/*
 * hilbert.h
 *	  The spatial ordering: boxes by the place of their centres on the Hilbert
 *	  curve.  A BoxTree over items in this order is a packed Hilbert R-tree.
 */
#ifndef DE9IM_HILBERT_H
#define DE9IM_HILBERT_H

#include <stdint.h>

#include "geometry/box.h"
#include "geometry/host.h"

/* The place on a curve that fills the extent. */
extern uint32_t hilbert_key(Box extent, Box box);

/*
 * The place on a curve that fills the range of floats, for a caller that must
 * give a key before it has seen every box.
 */
extern uint64_t hilbert_key_global(Box box);

typedef Box (*BoxOfItem)(const void *item);
typedef uint32_t (*HashOfItem)(const void *item);

/*
 * Sorts fewer than 2^32 items of the given size, and keeps the order of those
 * that tie.  Items with empty boxes go last; returns the number of the others.
 */
extern size_t hilbert_sort(Host *host, void *items, size_t count, size_t size,
						   BoxOfItem box_of);

/* The same, but by hash first unless hash_of is NULL. */
extern size_t hilbert_sort_by_hash(Host *host, void *items, size_t count,
								   size_t size, BoxOfItem box_of,
								   HashOfItem hash_of);

#endif /* DE9IM_HILBERT_H */
