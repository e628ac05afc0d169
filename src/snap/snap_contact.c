/*
 * snap_contact.c
 *	  Makes two shapes touch, by bending a segment through the nearest vertex.
 *
 * Shapes within the snap must intersect, even if one may not be snapped, or
 * if merging dense vertices has drawn them apart.
 */
#include "snap/snap_contact.h"

#include "prepared/facet_distance.h"
#include "geometry/orientation.h"

/* The ways to make contact, in order of preference. */
typedef enum ContactKind
{
	CONTACT_OUTWARD, /* a line bends, or an area grows */
	CONTACT_INWARD,
	CONTACT_POINTS,
	CONTACT_NONE
} ContactKind;

typedef struct Contact
{
	double distance;
	ContactKind kind;
	Vertex vertex;
	Vertex ends[2]; /* of the facet, in vertex_compare order */
	int shape;		/* of the facet */
} Contact;

static Contact
contact_of(Vertex vertex, const Facet *facet, int shape)
{
	const bool reversed = vertex_compare(facet->ends[0], facet->ends[1]) > 0;
	Contact contact = {0,
					   CONTACT_POINTS,
					   vertex,
					   {facet->ends[reversed], facet->ends[!reversed]},
					   shape};

	contact.distance =
		least_segment_distance(facet->ends[0], facet->ends[1], vertex);
	if (facet->chain != NULL)
		contact.kind = orient(facet->ends[0], facet->ends[1], vertex) *
								   facet->chain->winding >
							   0
						   ? CONTACT_INWARD
						   : CONTACT_OUTWARD;
	return contact;
}

/* A total order that is blind to direction, and to which shape is first. */
static int
compare_contacts(const Contact *a, const Contact *b)
{
	int order = (a->distance > b->distance) - (a->distance < b->distance);

	if (order == 0)
		order = (int) a->kind - (int) b->kind;
	if (order == 0)
		order = vertex_compare(a->vertex, b->vertex);
	for (int end = 0; end < 2 && order == 0; end++)
		order = vertex_compare(a->ends[end], b->ends[end]);
	return order;
}

static bool
keep_best_contact(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	Contact *best = visitor->context;
	const Contact contact = contact_of(vertex, facet, visitor->facet_shape);

	if (compare_contacts(&contact, best) < 0)
		*best = contact;
	visitor->distance = best->distance;
	return true;
}

/* A shape may have the segment more than once. */
static void
bend_segments(const SnapSites *sites, const Contact *best, SnapRoutes *routes)
{
	FacetSearch search;
	Facet facet;

	facet_search(&sites->indexes[best->shape], best->ends[0], best->ends[0], 0,
				 &search);
	for (size_t step = 0; facet_next(&search, &facet); step++)
	{
		host_poll_at(sites->host, step);
		if (facet_has_end(&facet, best->ends[0]) &&
			facet_has_end(&facet, best->ends[1]) &&
			contact_of(best->vertex, &facet, best->shape).kind == best->kind)
			snap_routes_add_bend(sites->host, routes, &facet, best->vertex);
	}
	snap_routes_sort(sites->host, routes);
}

void
snap_make_contact(Host *host, Prepared *const shapes[2], double snap,
				  Prepared *snapped[2])
{
	Contact best = {INFINITY, CONTACT_NONE};
	FacetVisitor visitor = {keep_best_contact, &best, snap};
	const CollapsedEdges collapsed = {0};
	SnapRoutes routes = {0};
	SnapSites sites;

	visit_near_pairs(host, shapes[0], shapes[1], &visitor);
	if (best.kind == CONTACT_NONE)
		return;

	snap_sites_start(&sites, host, shapes[0], shapes[1], snap);
	if (best.kind == CONTACT_POINTS)
		*ARRAY_PUSH(host, sites.near) =
			(NearVertex){best.ends[0], best.vertex, true};
	else
		bend_segments(&sites, &best, &routes);
	snapped[best.shape] =
		snap_build(&sites, best.shape, &routes, &collapsed, NULL);
	snap_routes_free(host, &routes);
	snap_sites_free(&sites);
}
