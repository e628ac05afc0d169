/*
 * self_intersection.h
 *	  Finds the places where a shape's lines meet themselves.
 */
#ifndef DE9IM_SELF_INTERSECTION_H
#define DE9IM_SELF_INTERSECTION_H

#include "prepared/prepared.h"
#include "geometry/builder.h"

typedef void (*VertexVisitor)(void *context, Vertex vertex);

/*
 * Returns a collection of the lines along which they overlap, each as long as
 * it can be without branching.  Unless the visitor is NULL, it is given each
 * other point where they cross or touch, except where ends meet ends.
 *
 * Its working memory is left to the host.
 */
extern StoredShape find_self_intersections(Host *host, Prepared *lines,
										   VertexVisitor visit, void *context);

#endif /* DE9IM_SELF_INTERSECTION_H */
