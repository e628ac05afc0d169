/*
 * unmatched_vertex.h
 *	  Finds where one shape has a vertex on an edge of another that has none.
 */
#ifndef DE9IM_UNMATCHED_VERTEX_H
#define DE9IM_UNMATCHED_VERTEX_H

#include "prepared/radius.h"
#include "graph/derive.h"

/* A shape's edges, and which of their ends are vertices. */
typedef struct Outline
{
	const Prepared *edges;
	const Prepared *vertices; /* as points; NULL if every end is one */
} Outline;

/*
 * A shape's vertices, as a multipoint.  Those of an arc are its two ends: not
 * the ends of its chords, nor the middle point, which only names its circle.
 */
extern StoredShape derive_vertices(Host *host, const Shape *shape);

/*
 * The vertices of either shape that are within the snap of an edge of the
 * other, but of none of its vertices.  Returns a point, a multipoint in
 * vertex_compare order, or NO_SHAPE.
 */
extern StoredShape find_unmatched_vertices(Host *host, Outline a, Outline b,
										   Radius snap);

#endif /* DE9IM_UNMATCHED_VERTEX_H */
