/*
 * snap_sites.c
 *	  Chooses the sites of a snap, by greedy clustering of the near vertices.
 *
 * Vertices are taken in vertex_compare order, so the choice depends only on
 * the set of them, and not on which shape, ring or member each came from.
 */
#include "snap/snap_sites.h"

#include "geometry/order.h"
#include "index/hilbert.h"
#include "index/nearest_first.h"
#include "prepared/facet_distance.h"
#include "snap/voronoi.h"

/* A vertex that is not near, but may be the nearest site of one that is. */
typedef struct FixedVertex
{
	Vertex at;
	uint32_t sort_key;
} FixedVertex;

typedef struct FixedVertices
{
	ARRAY(FixedVertex) list;
	Box extent;
	BoxTree tree;
} FixedVertices;

typedef struct OwnFacetSearch
{
	SnapSites *sites;
	const FacetIndex *other;
} OwnFacetSearch;

/* The box of the segments that reach a window, and the window. */
static Box
cover_segments(Host *host, const Prepared *shape, Box window)
{
	SegmentSearch search;
	Segment segment;
	Box box = window;

	segment_search(shape, window, &search);
	for (size_t step = 0; segment_next(&search, &segment); step++)
	{
		host_poll_at(host, step);
		box = box_union(box, box_of_segment(segment.ends[0], segment.ends[1]));
	}
	return box;
}

/* Where the vertices lie that a facet near the other shape may pass. */
static Box
snap_window(const SnapSites *sites, const Prepared *shape,
			const Prepared *other)
{
	const Box window = box_expand(other->box, 3 * sites->snap);

	if (!shape->needs_union &&
		(shape->chain_count == 0 || box_is_empty(shape->point_box)))
		return window;
	return box_expand(cover_segments(sites->host, shape, window),
					  3 * sites->snap);
}

void
snap_sites_start(SnapSites *sites, Host *host, Prepared *a, Prepared *b,
				 double snap)
{
	Prepared *const shapes[2] = {a, b != NULL ? b : a};
	const int count = b != NULL ? 2 : 1;

	sites->host = host;
	sites->snap = snap;
	sites->radius = (Radius){snap, false};
	sites->scale = ldexp(1, -ilogb(greater(snap, DBL_MIN)));
	sites->nodes_touches = false;
	sites->shape_count = count;
	memset(&sites->near, 0, sizeof(sites->near));
	memset(sites->segments, 0, sizeof(sites->segments));
	for (int i = 0; i < count; i++)
		facet_index_build(host, shapes[i],
						  box_is_empty(shapes[i]->point_box)
							  ? EMPTY_BOX
							  : snap_window(sites, shapes[i], shapes[!i]),
						  &sites->indexes[i]);
}

void
snap_sites_free(SnapSites *sites)
{
	for (int i = 0; i < sites->shape_count; i++)
	{
		facet_index_free(sites->host, &sites->indexes[i]);
		host_release(sites->host, sites->segments[i].items);
	}
	host_release(sites->host, sites->near.items);
}

void
snap_sites_add(SnapSites *sites, Vertex at)
{
	/* Of 0 and -0, the one that is kept must not depend on their order. */
	at = (Vertex){at.x + 0.0, at.y + 0.0};
	*ARRAY_PUSH(sites->host, sites->near) = (NearVertex){at, at, false};
}

static bool
add_near_vertex(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	if (!snap_admits(visitor->context, facet->ends, vertex))
		return true;
	snap_sites_add(visitor->context, vertex);
	return false;
}

static bool
add_if_facet_is_near(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	const OwnFacetSearch *search = visitor->context;

	if (!snap_admits(search->sites, facet->ends, vertex) ||
		!facet_is_near_shape(search->sites->host, facet, search->other,
							 visitor->distance))
		return true;
	snap_sites_add(search->sites, vertex);
	return false;
}

void
snap_sites_find_near(SnapSites *sites)
{
	const FacetIndex *indexes = sites->indexes;
	FacetVisitor visitor = {add_near_vertex, sites, sites->snap};

	if (sites->shape_count == 1)
	{
		visit_near_vertices(sites->host, indexes, indexes, indexes->shape->box,
							&visitor);
		return;
	}
	visit_near_vertices_of_both(sites->host, indexes, &visitor);

	/* Members are snapped to each other too, near the other shape. */
	for (int i = 0; i < 2; i++)
	{
		OwnFacetSearch search = {sites, &indexes[!i]};

		visitor = (FacetVisitor){add_if_facet_is_near, &search, sites->snap};
		if (indexes[i].shape->needs_union)
			visit_near_vertices(
				sites->host, &indexes[i], &indexes[i],
				snap_window(sites, indexes[i].shape, indexes[!i].shape),
				&visitor);
	}
}

/* Drops repeats, and forgets any earlier choice. */
static void
sort_near_vertices(SnapSites *sites)
{
	NearVertex *near = sites->near.items;
	size_t count = 0;

	ARRAY_SORT_BY(sites->host, sites->near, at);
	for (size_t i = 0; i < sites->near.count; i++)
	{
		if (count == 0 || !vertex_equal(near[i].at, near[count - 1].at))
			near[count++] = (NearVertex){near[i].at, near[i].at, false};
	}
	sites->near.count = count;
}

/* NULL if the vertex is not near. */
static NearVertex *
find_near_vertex(const SnapSites *sites, Vertex at)
{
	size_t low = 0;
	size_t high = sites->near.count;

	while (low < high)
	{
		const size_t middle = low + (high - low) / 2;
		const int order = vertex_compare(sites->near.items[middle].at, at);

		if (order == 0)
			return &sites->near.items[middle];
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

Vertex
snap_site_of(const SnapSites *sites, Vertex vertex)
{
	const NearVertex *near = find_near_vertex(sites, vertex);

	return near != NULL ? near->site : vertex;
}

static inline double
scaled_square(const SnapSites *sites, double x, double y)
{
	return (x * sites->scale) * (x * sites->scale) +
		   (y * sites->scale) * (y * sites->scale);
}

static void
offer_site(NearVertex *near, Vertex site)
{
	if (!near->is_placed || voronoi_is_nearer(near->at, site, near->site))
		near->site = site;
	near->is_placed = true;
}

static void
note_neighbour(SnapSites *sites, Vertex site, Vertex vertex,
			   FixedVertices *fixed)
{
	NearVertex *near = find_near_vertex(sites, vertex);

	if (near == NULL)
	{
		*ARRAY_PUSH(sites->host, fixed->list) = (FixedVertex){vertex, 0};
		fixed->extent = box_union(fixed->extent, box_of_vertex(vertex));
	}
	else if (vertices_within_radius(site, vertex, sites->radius))
		offer_site(near, site);
}

/* Sites are apart, so each facet is met from only a few of them. */
static void
search_around_site(SnapSites *sites, Vertex site, FixedVertices *fixed)
{
	for (int i = 0; i < sites->shape_count; i++)
	{
		FacetSearch search;
		Facet facet;

		facet_search(&sites->indexes[i], site, site, 2 * sites->snap, &search);
		for (size_t step = 0; facet_next(&search, &facet); step++)
		{
			host_poll_at(sites->host, step);
			if (facet.chain != NULL &&
				(facet_has_end(&facet, site) ||
				 segment_within_radius(facet.ends[0], facet.ends[1], site,
									   sites->radius)))
				*ARRAY_PUSH(sites->host, sites->segments[i]) =
					(SiteSegment){facet.number, site};
			for (int end = 0; end < 2; end++)
			{
				if (box_covers_vertex(search.runs.window, facet.ends[end]) &&
					!vertex_equal(facet.ends[end], site))
					note_neighbour(sites, site, facet.ends[end], fixed);
			}
		}
	}
}

typedef struct ScaledPlace
{
	const SnapSites *sites;
	Vertex at;
} ScaledPlace;

static inline double
scaled_gap(void *context, Box box, uint32_t first, uint32_t last)
{
	const ScaledPlace *place = context;
	const Vertex gap = box_gap(box, place->at);

	return scaled_square(place->sites, gap.x, gap.y);
}

static void
offer_fixed_vertices(SnapSites *sites, const FixedVertices *fixed,
					 NearVertex *near)
{
	ScaledPlace place = {sites, near->at};
	NearestBoxSearch search;
	uint32_t item;

	boxtree_nearest_search(&fixed->tree, &search);
	while (boxtree_nearest_next(&search,
								squared_limit(sqrt(scaled_gap(
									&place, box_of_vertex(near->site), 0, 0))),
								scaled_gap, &place, &item))
	{
		const Vertex at = fixed->list.items[item].at;

		if (snap_admits(sites, (const Vertex[]){near->at, near->at}, at))
			offer_site(near, at);
	}
}

static void
move_to_fixed_vertices(SnapSites *sites, FixedVertices *fixed)
{
	Host *host = sites->host;

	for (size_t i = 0; i < fixed->list.count; i++)
		fixed->list.items[i].sort_key =
			hilbert_key(fixed->extent, box_of_vertex(fixed->list.items[i].at));
	ARRAY_SORT_BY(host, fixed->list, sort_key);
	boxtree_start(&fixed->tree,
				  host_allocate(host, boxtree_size(fixed->list.count)));
	for (size_t i = 0; i < fixed->list.count; i++)
		boxtree_add(&fixed->tree, box_of_vertex(fixed->list.items[i].at));
	boxtree_finish(&fixed->tree);

	for (size_t i = 0; i < sites->near.count; i++)
	{
		NearVertex *near = &sites->near.items[i];

		host_poll_at(host, i);
		if (!vertex_equal(near->at, near->site))
			offer_fixed_vertices(sites, fixed, near);
	}
	host_release(host, fixed->tree.nodes);
}

/* Makes sites of all the near vertices of a shape, however close they are. */
static void
place_rigid_vertices(SnapSites *sites, const Prepared *shape,
					 FixedVertices *fixed)
{
	ARRAY(Vertex) placed = {0};

	for (const Chain *chain = shape->chains;
		 chain < shape->chains + shape->chain_count; chain++)
	{
		for (uint32_t i = 0; i <= chain->segments; i++)
		{
			NearVertex *near = find_near_vertex(sites, chain->vertices[i]);

			if (near != NULL && !near->is_placed)
			{
				near->is_placed = true;
				*ARRAY_PUSH(sites->host, placed) = near->at;
			}
		}
	}
	for (size_t i = 0; i < placed.count; i++)
		search_around_site(sites, placed.items[i], fixed);
	host_release(sites->host, placed.items);
}

void
snap_sites_choose(SnapSites *sites, int rigid)
{
	FixedVertices fixed = {.extent = EMPTY_BOX};

	sort_near_vertices(sites);
	sites->segments[0].count = sites->segments[1].count = 0;
	if (rigid != NO_SHAPE_NUMBER)
		place_rigid_vertices(sites, sites->indexes[rigid].shape, &fixed);
	for (size_t i = 0; i < sites->near.count; i++)
	{
		NearVertex *near = &sites->near.items[i];

		host_poll_at(sites->host, i);
		if (!near->is_placed)
		{
			near->is_placed = true;
			search_around_site(sites, near->at, &fixed);
		}
	}
	if (fixed.list.count > 0)
		move_to_fixed_vertices(sites, &fixed);
	host_release(sites->host, fixed.list.items);
}
