/*
 * unmatched_vertex.h
 *	  Finds where one shape has a vertex on an edge of another that has none.
 */
#ifndef DE9IM_UNMATCHED_VERTEX_H
#define DE9IM_UNMATCHED_VERTEX_H

#include "prepared/radius.h"
#include "graph/derive.h"

/*
 * The vertices of either shape that are within the snap of an edge of the
 * other, but of none of its vertices.  Returns a point, a multipoint in
 * vertex_compare order, or NO_SHAPE.
 */
extern StoredShape find_unmatched_vertices(Host *host, const Prepared *a,
										   const Prepared *b, Radius snap);

#endif /* DE9IM_UNMATCHED_VERTEX_H */
