/*
 * box_set.h
 *	  A part of the plane, given as boxes under a packed Hilbert R-tree.
 */
#ifndef DE9IM_BOX_SET_H
#define DE9IM_BOX_SET_H

#include <float.h>

#include "geometry/host.h"
#include "index/boxtree.h"
#include "prepared/distance.h"

#define WHOLE_PLANE ((Box){-DBL_MAX, -DBL_MAX, DBL_MAX, DBL_MAX})

typedef ARRAY(Box) BoxList;

/* All zeros is the empty region. */
typedef struct BoxSet
{
	BoxList boxes;
	BoxTree tree;
} BoxSet;

/* The region of just these boxes. */
extern BoxSet box_set_of(Host *host, BoxList boxes);

/* A region of fewer boxes, each of these being covered by one of them. */
extern BoxSet box_set_around(Host *host, BoxList boxes);

extern bool box_set_intersects(const BoxSet *region, Box box);

/* Whether a single one of its boxes covers the box. */
extern bool box_set_covers(const BoxSet *region, Box box);

extern void box_list_append(Host *host, BoxList *list, BoxList more);

/* Like box_expand, but the result is finite, as a search window must be. */
static inline Box
window_around(Box box, double distance)
{
	return distance == 0 || box_is_empty(box)
			   ? box
			   : box_intersection(box_expand(box, distance), WHOLE_PLANE);
}

static inline double
box_longer_side(Box box)
{
	return greater(box.xmax - box.xmin, box.ymax - box.ymin);
}

#endif /* DE9IM_BOX_SET_H */
