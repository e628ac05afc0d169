/*
 * extract.h
 *	  Takes a set of a graph's faces out as polygons.
 *
 * The time grows with the edges of those faces, and not with the graph.
 */
#ifndef DE9IM_EXTRACT_H
#define DE9IM_EXTRACT_H

#include "graph/graph.h"

/* A closed path that visits no node twice, with the faces on its left. */
typedef struct GraphRing
{
	uint32_t first; /* its half-edges in path, from its least node on */
	uint32_t length;
	bool is_shell;
} GraphRing;

/* Each shell is followed by its holes. */
typedef struct GraphPolygons
{
	ARRAY(uint32_t) path;
	ARRAY(GraphRing) rings;
	uint32_t shell_count;
} GraphPolygons;

/*
 * The polygons that the faces fill.  The faces are distinct, and in any order.
 * If OUTER_FACE is one of them, the polygon that holds it is left out.
 */
extern GraphPolygons graph_trace(Graph *graph, const uint32_t *faces,
								 size_t count);
extern void graph_polygons_free(Host *host, GraphPolygons *polygons);

/* Writes each polygon as an element of a shape without Z or M. */
extern void graph_write_polygons(const Graph *graph,
								 const GraphPolygons *polygons,
								 Builder *builder);

/* Both steps: a polygon if there is one, and otherwise a multipolygon. */
extern StoredShape graph_extract(Graph *graph, const uint32_t *faces,
								 size_t count, int32_t srid);

#endif /* DE9IM_EXTRACT_H */
