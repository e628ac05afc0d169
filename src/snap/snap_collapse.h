/*
 * snap_collapse.h
 *	  Finds where snapping has closed an area up to a line.
 */
#ifndef DE9IM_SNAP_COLLAPSE_H
#define DE9IM_SNAP_COLLAPSE_H

#include "snap/snap_routes.h"

/* A piece of a route, with its ends in vertex_compare order. */
typedef struct RouteEdge
{
	Vertex ends[2];
	int winding;   /* areas on its left, less those on its right */
	size_t vertex; /* the RouteVertex that it starts from */
} RouteEdge;

/* Each edge is listed once, with the sum of its windings. */
typedef ARRAY(RouteEdge) CollapsedEdges;

/*
 * Lists the edges that rings run along both ways, and sets starts_collapse.
 * Returns false if the shape has lost its dimension.
 */
extern bool snap_find_collapses(Host *host, const Prepared *shape,
								SnapRoutes *routes, CollapsedEdges *collapsed);

#endif /* DE9IM_SNAP_COLLAPSE_H */
