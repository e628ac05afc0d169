/*
 * index_keys.h
 *	  Tells which shapes reach beyond the box that an index holds for them.
 */
#ifndef DE9IM_INDEX_KEYS_H
#define DE9IM_INDEX_KEYS_H

#include "pg/gist/search_box.h"

/* Whether the box in a planar shape's header, so widened, covers this one. */
extern bool stored_box_covers(const Shape *shape, Box box, double margin);

/*
 * Whether a check may relate a part of the shape that a search by box would
 * not find.  False if the shape cannot be related.
 */
extern bool shape_exceeds_key(const Shape *shape, KeyKind keys);

#endif /* DE9IM_INDEX_KEYS_H */
