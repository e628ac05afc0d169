/*
 * snap.c
 *	  Snaps two shapes to each other, or one to itself.
 *
 * Near vertices are merged into sites, and segments are routed through the
 * sites that they pass.  For a union of members, a second round does the same
 * with crossings.  Neither round moves a point by more than the snap.
 */
#include "snap/snap.h"

#include "geometry/orientation.h"
#include "prepared/facet_distance.h"
#include "relate/relate.h"
#include "snap/snap_contact.h"
#include "snap/snap_crossings.h"

/*
 * A shape that would lose its dimension stays as it is.  The other is still
 * snapped to it, unless it has more runs than this, as that takes a search for
 * each of its vertices however close they lie.
 */
#define RIGID_MAX_RUNS 16

/*
 * Shapes with this many runs are first searched for anything that would move.
 */
#define TOUCH_TEST_RUNS 512

/* From the equator, this reaches to within 5 km of a pole. */
#define MAX_DEGREE_RATIO 1000

/* One or two shapes, and what they have become so far. */
typedef struct Snapper
{
	Host *host;
	double snap;
	int count;
	Prepared *originals[2]; /* the second is NULL if there is one */
	Prepared *snapped[2];
	int clipped; /* the number of the shape that the clip is for */
	SnapClip clip;
	double metres; /* if not 0, the snap is only a bound on this, in degrees */
	const Box *window; /* if not NULL, no vertex outside it is near */
} Snapper;

static void
replace_shape(Snapper *snapper, int shape, Prepared *snapped)
{
	if (snapped != snapper->snapped[shape])
		snapped_free(snapper->snapped[shape], snapper->originals[shape]);
	snapper->snapped[shape] = snapped;
}

/*
 * Builds the shapes from the near vertices.  If some would lose their
 * dimension, builds nothing, and returns a bit for each of those.
 */
static unsigned
snap_to_sites(const Snapper *snapper, SnapSites *sites, int rigid,
			  Prepared *built[2])
{
	SnapRoutes routes[2] = {0};
	CollapsedEdges collapsed[2] = {0};
	unsigned lost = 0;

	snap_sites_choose(sites, rigid);
	for (int i = 0; i < snapper->count; i++)
	{
		if (i == rigid)
			continue;
		snap_routes_find(sites, i, &routes[i]);
		if (!snap_find_collapses(snapper->host, snapper->snapped[i],
								 &routes[i], &collapsed[i]))
			lost |= 1U << i;
	}
	for (int i = 0; i < snapper->count; i++)
	{
		if (lost == 0 && i != rigid)
			built[i] =
				snap_build(sites, i, &routes[i], &collapsed[i],
						   i == snapper->clipped ? &snapper->clip : NULL);
		snap_routes_free(snapper->host, &routes[i]);
		host_release(snapper->host, collapsed[i].items);
	}
	return lost;
}

static void
keep_near_vertices_in(SnapSites *sites, Box window)
{
	size_t kept = 0;

	for (size_t i = 0; i < sites->near.count; i++)
	{
		if (box_covers_vertex(window, sites->near.items[i].at))
			sites->near.items[kept++] = sites->near.items[i];
	}
	sites->near.count = kept;
}

/* Returns whether the search found anything to snap to. */
static bool
snap_round(Snapper *snapper, void (*find_near)(SnapSites *sites))
{
	Prepared *built[2] = {snapper->snapped[0], snapper->snapped[1]};
	SnapSites sites;
	bool found;

	snap_sites_start(&sites, snapper->host, built[0], built[1], snapper->snap);
	if (snapper->metres > 0)
		sites.radius = (Radius){snapper->metres, true};
	find_near(&sites);
	if (snapper->window != NULL)
	{
		keep_near_vertices_in(&sites, *snapper->window);
		sites.nodes_touches = true;
	}
	found = sites.near.count > 0;
	if (found)
	{
		const unsigned lost =
			snap_to_sites(snapper, &sites, NO_SHAPE_NUMBER, built);

		for (int i = 0; i < 2 && snapper->count == 2; i++)
		{
			if (lost == 1U << i && built[i]->tree.count <= RIGID_MAX_RUNS)
				snap_to_sites(snapper, &sites, i, built);
		}
	}
	snap_sites_free(&sites);
	for (int i = 0; i < snapper->count; i++)
		replace_shape(snapper, i, built[i]);
	return found;
}

/* Counts exact touches, and stops at any other near pair. */
static bool
count_touch(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	const Vertex *ends = facet->ends;

	*(size_t *) visitor->context += !facet_has_end(facet, vertex);
	for (int i = 0; i < 2; i++)
	{
		if (!vertex_equal(ends[i], vertex) &&
			vertices_within_distance(ends[i], vertex, visitor->distance))
			return false;
	}
	return facet_has_end(facet, vertex) ||
		   (box_covers_vertex(box_of_segment(ends[0], ends[1]), vertex) &&
			orient(ends[0], ends[1], vertex) == 0);
}

/*
 * True only if nothing would move, as all that is near touches exactly.  Long
 * shapes that share their course are thus spared a site at every vertex.
 */
static bool
only_touch(const Snapper *snapper)
{
	Host *host = snapper->host;
	Prepared *a = snapper->originals[0];
	Prepared *b = snapper->originals[1];
	size_t touches = 0;
	FacetVisitor visitor = {count_touch, &touches, snapper->snap};

	if (a->tree.count < TOUCH_TEST_RUNS || b->tree.count < TOUCH_TEST_RUNS ||
		a->needs_union || b->needs_union || snapper->window != NULL ||
		!visit_near_pairs(host, a, b, &visitor))
		return false;

	/*
	 * A site also draws in its own shape.  For a few sites, snapping is
	 * quicker.
	 */
	return touches == 0 || (touches > (size_t) a->tree.count + b->tree.count &&
							visit_near_pairs(host, a, a, &visitor) &&
							visit_near_pairs(host, b, b, &visitor));
}

static void
snap_both(Snapper *snapper)
{
	Host *host = snapper->host;
	Prepared *const *originals = snapper->originals;
	bool found;

	if (snapper->snap == 0 ||
		!box_intersects(box_expand(originals[0]->box, snapper->snap),
						originals[1]->box) ||
		only_touch(snapper))
		return;

	found = snap_round(snapper, snap_sites_find_near);
	if (originals[0]->needs_union || originals[1]->needs_union)
		found |= snap_round(snapper, snap_find_crossings);

	if (found &&
		!relate_intersects(host, snapper->snapped[0], snapper->snapped[1]))
	{
		for (int i = 0; i < 2; i++)
			replace_shape(snapper, i, originals[i]);
		if (!relate_intersects(host, originals[0], originals[1]))
			snap_make_contact(host, originals, snapper->snap,
							  snapper->snapped);
	}
}

void
snap_pair(Host *host, Prepared *a, Prepared *b, double snap,
		  Prepared *snapped[2])
{
	Snapper snapper = {host, snap, 2, {a, b}, {a, b}, NO_SHAPE_NUMBER};

	snap_both(&snapper);
	memcpy(snapped, snapper.snapped, sizeof(snapper.snapped));
}

void
snap_pair_in_window(Host *host, Prepared *a, Prepared *b, double snap,
					Box window, Prepared *snapped[2])
{
	Snapper snapper = {
		host, snap, 2, {a, b}, {a, b}, NO_SHAPE_NUMBER, .window = &window};

	snap_both(&snapper);
	memcpy(snapped, snapper.snapped, sizeof(snapper.snapped));
}

static void
snap_with_clip(Snapper *snapper, int clipped, BoundaryRule rule,
			   Prepared *snapped[2])
{
	Prepared *const *originals = snapper->originals;

	/* A second round would take a clipped shape's frame for a part of it. */
	if (!originals[0]->needs_union && !originals[1]->needs_union)
	{
		snapper->clipped = clipped;
		snapper->clip = (SnapClip){originals[!clipped]->box, rule};
	}
	snap_both(snapper);
	memcpy(snapped, snapper->snapped, sizeof(snapper->snapped));
}

void
snap_pair_around(Host *host, Prepared *a, Prepared *b, double snap,
				 BoundaryRule rule, Prepared *snapped[2])
{
	Snapper snapper = {host, snap, 2, {a, b}, {a, b}, NO_SHAPE_NUMBER};

	snap_with_clip(&snapper, 1, rule, snapped);
}

void
snap_pair_locally(Host *host, Prepared *a, Prepared *b, double snap,
				  BoundaryRule rule, Prepared *snapped[2])
{
	Snapper snapper = {host, snap, 2, {a, b}, {a, b}, NO_SHAPE_NUMBER};

	snap_with_clip(&snapper, prepared_is_larger(b, a), rule, snapped);
}

/*
 * At a pole any snap spans all longitudes, and every vertex would be tried
 * with every segment.  So the bound grows only so far beyond its least in the
 * box.
 */
static double
degrees_for_snap(Box box, double metres)
{
	const Box least = box_of_vertex((Vertex){0, box_least_latitude(box)});

	return lesser(lonlat_degrees(box, metres),
				  MAX_DEGREE_RATIO * lonlat_degrees(least, metres));
}

void
snap_pair_in_metres(Host *host, Prepared *a, Prepared *b, double metres,
					BoundaryRule rule, Prepared *snapped[2])
{
	const Box common = box_intersection(lonlat_expand(a->box, metres),
										lonlat_expand(b->box, metres));
	Snapper snapper = {host,
					   degrees_for_snap(common, metres),
					   2,
					   {a, b},
					   {a, b},
					   NO_SHAPE_NUMBER,
					   .metres = metres};

	snap_with_clip(&snapper, 1, rule, snapped);
}

static Prepared *
snap_alone(Host *host, Prepared *shape, double snap, double metres)
{
	Snapper snapper = {
		host, snap, 1, {shape}, {shape}, NO_SHAPE_NUMBER, .metres = metres};

	if (snap > 0 && shape->dimension >= 0)
	{
		snap_round(&snapper, snap_sites_find_near);
		if (shape->needs_union)
			snap_round(&snapper, snap_find_crossings);
	}
	return snapper.snapped[0];
}

Prepared *
snap_to_itself(Host *host, Prepared *shape, double snap)
{
	return snap_alone(host, shape, snap, 0);
}

Prepared *
snap_to_itself_in_metres(Host *host, Prepared *shape, double metres)
{
	return snap_alone(host, shape, degrees_for_snap(shape->box, metres),
					  metres);
}
