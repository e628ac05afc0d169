/*
 * self_intersection.h
 *	  Finds the places where a shape's lines meet themselves.
 */
#ifndef DE9IM_SELF_INTERSECTION_H
#define DE9IM_SELF_INTERSECTION_H

#include "relate/prepared.h"
#include "geometry/builder.h"

/*
 * Returns a collection of the lines along which they overlap, each as long as
 * it can be without branching.  If points are wanted, it also has those where
 * they otherwise cross or touch, except where ends meet ends.
 *
 * Its working memory is left to the host.
 */
extern StoredShape find_self_intersections(Host *host, Prepared *lines,
										   bool points_wanted);

#endif /* DE9IM_SELF_INTERSECTION_H */
