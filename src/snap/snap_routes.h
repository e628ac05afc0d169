/*
 * snap_routes.h
 *	  Routes a shape's segments through the sites that they pass.
 */
#ifndef DE9IM_SNAP_ROUTES_H
#define DE9IM_SNAP_ROUTES_H

#include "snap/snap_sites.h"

typedef struct RouteVertex
{
	Vertex at;

	/* Rings run both ways from here to the next, so the area has closed. */
	bool starts_collapse;
} RouteVertex;

/* What a segment becomes.  It has one vertex if it shrinks to a point. */
typedef struct Route
{
	size_t number; /* the segment's, as in a Facet */
	size_t first;  /* among the vertices */
	size_t count;
	int winding; /* its chain's */
} Route;

/* All that changes in one shape.  It starts as all zeros. */
typedef struct SnapRoutes
{
	ARRAY(Route) routes; /* by number, once complete */
	ARRAY(RouteVertex) vertices;
	bool moves;		  /* some route leaves its segment */
	bool may_overlap; /* the rings may now cross themselves */
} SnapRoutes;

extern void snap_routes_find(SnapSites *sites, int shape, SnapRoutes *routes);

/* Leads a segment through one vertex.  Sort the routes afterwards. */
extern void snap_routes_add_bend(Host *host, SnapRoutes *routes,
								 const Facet *segment, Vertex vertex);

extern void snap_routes_sort(Host *host, SnapRoutes *routes);
extern void snap_routes_free(Host *host, SnapRoutes *routes);

#endif /* DE9IM_SNAP_ROUTES_H */
