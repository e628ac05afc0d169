/*
 * snap_sites.h
 *	  Chooses the sites: the places that snapped shapes pass through.
 *
 * A vertex is near if it is within the snap of a facet of the other shape,
 * other than a longer one that ends at it.  Of the near vertices, some that
 * are more than the snap apart become sites, and each of the rest moves to its
 * nearest site.  Every other vertex is a site too, and so stays where it is.
 */
#ifndef DE9IM_SNAP_SITES_H
#define DE9IM_SNAP_SITES_H

#include "prepared/facet_index.h"
#include "prepared/radius.h"

#define NO_SHAPE_NUMBER (-1)

typedef struct NearVertex
{
	Vertex at;
	Vertex site;	/* where it goes */
	bool is_placed; /* that is known */
} NearVertex;

/* A segment that is within the snap of a site that is a near vertex. */
typedef struct SiteSegment
{
	size_t number; /* as in a Facet */
	Vertex site;
} SiteSegment;

/* Not to be copied. */
typedef struct SnapSites
{
	Host *host;
	double snap;
	Radius radius;		/* the snap; or metres, of which that is a bound */
	double scale;		/* a power of two that brings the snap close to 1 */
	int shape_count;	/* 1 if a shape is snapped to itself */
	bool nodes_touches; /* a site exactly on a segment becomes its vertex */
	FacetIndex indexes[2];
	ARRAY(NearVertex) near; /* in vertex_compare order, once chosen */
	ARRAY(SiteSegment) segments[2];
} SnapSites;

/* Candidates found in degrees are checked again in metres. */
static inline bool
snap_admits(const SnapSites *sites, const Vertex ends[2], Vertex vertex)
{
	return !sites->radius.in_metres ||
		   segment_within_radius(ends[0], ends[1], vertex, sites->radius);
}

/* A bound on the radius in the box, that depends on the box alone. */
static inline double
snap_around(const SnapSites *sites, Box box)
{
	return lesser(sites->snap, radius_bound(sites->radius, box));
}

/* If b is NULL, a is snapped to itself. */
extern void snap_sites_start(SnapSites *sites, Host *host, Prepared *a,
							 Prepared *b, double snap);
extern void snap_sites_free(SnapSites *sites);

extern void snap_sites_find_near(SnapSites *sites);

/* Adds a place, a vertex or not, that is treated as a near vertex. */
extern void snap_sites_add(SnapSites *sites, Vertex at);

/*
 * Places the near vertices, and lists the segments that pass their sites.
 * The rigid shape, unless that is NO_SHAPE_NUMBER, keeps all its vertices.
 */
extern void snap_sites_choose(SnapSites *sites, int rigid);

/* Where a vertex of either shape goes. */
extern Vertex snap_site_of(const SnapSites *sites, Vertex vertex);

#endif /* DE9IM_SNAP_SITES_H */
