/*
 * snap_routes.c
 *	  Routes segments through sites: snap rounding with Voronoi regions in
 *	  place of pixels, as in S2's S2Builder.
 *
 * A segment goes through each site that is the nearest, and within the snap,
 * somewhere along it.  Such a route passes over no other site, so segments
 * that are both routed may come to touch, but not to cross.  A segment that
 * passes no near vertex is routed only if a new route runs into it.
 */
#include "snap/snap_routes.h"

#include "geometry/order.h"
#include "geometry/orientation.h"
#include "snap/voronoi.h"

/* Facets looked at for each route, beyond which segments may be repeated. */
#define USUAL_STEPS 64

typedef struct Router
{
	SnapSites *sites;
	const FacetIndex *index;
	SnapRoutes *routes;
	uint8_t *queued; /* a bit for each segment */
	ARRAY(size_t) queue;
	size_t steps;

	/* The current segment, with its ends in vertex_compare order. */
	Vertex from;
	Vertex to;
	double snap; /* around it */
	ARRAY(Vertex) passed;
} Router;

_Static_assert(RUN_SEGMENTS == 8, "a run's segments have a byte");

static inline bool
is_queued(const Router *router, size_t number)
{
	return router->queued[number / RUN_SEGMENTS] >> number % RUN_SEGMENTS & 1;
}

static inline void
set_queued(Router *router, size_t number)
{
	router->queued[number / RUN_SEGMENTS] |= 1U << number % RUN_SEGMENTS;
}

static void
add_passed(Router *router, Vertex site)
{
	*ARRAY_PUSH(router->sites->host, router->passed) = site;
}

/* Whether a site's foot is between those of the first and the last. */
static bool
lies_between(const Router *router, Vertex site, const Vertex ends[2])
{
	return !vertex_equal(site, ends[0]) && !vertex_equal(site, ends[1]) &&
		   dot_sign(router->from, router->to, ends[0], site) > 0 &&
		   dot_sign(router->from, router->to, site, ends[1]) > 0;
}

static double
manhattan_distance(Vertex a, Vertex b)
{
	return fabs(a.x - b.x) + fabs(a.y - b.y);
}

/* The shape's own vertices must not be passed over. */
static void
gather_own_vertices(Router *router, const Vertex ends[2])
{
	const SnapSites *sites = router->sites;

	/* Further off, a site is nowhere nearer than those at the ends. */
	const double radius =
		lesser(router->snap, manhattan_distance(router->from, router->to) +
								 manhattan_distance(router->from, ends[0]) +
								 manhattan_distance(router->to, ends[1]));
	FacetSearch search;
	Facet facet;

	facet_search(router->index, router->from, router->to, radius, &search);
	while (facet_next(&search, &facet))
	{
		host_poll_at(sites->host, router->steps++);
		for (int end = 0; end < 2; end++)
		{
			const Vertex vertex = facet.ends[end];

			if (!vertex_equal(vertex, router->from) &&
				!vertex_equal(vertex, router->to) &&
				segment_within_distance(router->from, router->to, vertex,
										radius) &&
				snap_admits(sites, (const Vertex[]){router->from, router->to},
							vertex) &&
				lies_between(router, vertex, ends) &&
				vertex_equal(snap_site_of(sites, vertex), vertex))
				add_passed(router, vertex);
		}
	}
}

/* By their feet along the segment; of two with one foot, the nearer first. */
static int
compare_passed(const void *a, const void *b, void *context)
{
	const Router *router = context;
	const Vertex first = *(const Vertex *) a;
	const Vertex second = *(const Vertex *) b;
	int order;

	if (vertex_equal(first, second))
		return 0;
	order = dot_sign(router->from, router->to, second, first);
	if (order != 0)
		return order;
	return voronoi_is_nearer(router->from, first, second) ? -1 : 1;
}

/* Sites that are further apart cannot hide each other within the snap. */
static inline bool
may_hide(const Router *router, Vertex a, Vertex b)
{
	return manhattan_distance(a, b) <= 6 * router->snap;
}

/*
 * Keeps the sites whose Voronoi regions the segment runs through: a lower
 * envelope, found with a stack.  The first and the last always stay.
 */
static void
keep_nearest(Router *router)
{
	const Vertex segment[2] = {router->from, router->to};
	Vertex *passed = router->passed.items;
	size_t count = 1;

	for (size_t i = 1; i < router->passed.count; i++)
	{
		const Vertex site = passed[i];

		host_poll_at(router->sites->host, i);
		if (may_hide(router, passed[count - 1], site) &&
			dot_sign(segment[0], segment[1], passed[count - 1], site) == 0)
			continue;
		while (count > 1 && may_hide(router, passed[count - 1], site) &&
			   may_hide(router, passed[count - 2], passed[count - 1]) &&
			   !voronoi_region_meets_line(segment, passed[count - 2],
										  passed[count - 1], site))
			count--;
		passed[count++] = site;
	}
	router->passed.count = count;
}

static bool
is_hidden_by(const Router *router, Vertex site, Vertex other)
{
	return may_hide(router, site, other) &&
		   voronoi_excludes((const Vertex[]){router->from, router->to}, site,
							other, router->snap);
}

/* Drops the sites that are the nearest only where they are beyond the snap. */
static void
keep_within_snap(Router *router)
{
	Vertex *passed = router->passed.items;
	const size_t last = router->passed.count - 1;
	Vertex before = passed[0];
	size_t count = 1;

	for (size_t i = 1; i <= last; i++)
	{
		const Vertex site = passed[i];

		host_poll_at(router->sites->host, i);
		if (i == last || !(is_hidden_by(router, site, before) ||
						   is_hidden_by(router, site, passed[i + 1])))
			passed[count++] = site;
		before = site;
	}
	router->passed.count = count;
}

/* Leaves the segment's route in passed. */
static void
trace_route(Router *router, const SiteSegment *near, size_t near_count)
{
	const Vertex ends[2] = {snap_site_of(router->sites, router->from),
							snap_site_of(router->sites, router->to)};

	router->passed.count = 0;
	add_passed(router, ends[0]);
	if (vertex_equal(ends[0], ends[1]))
		return;

	for (size_t i = 0; i < near_count; i++)
	{
		if (lies_between(router, near[i].site, ends))
			add_passed(router, near[i].site);
	}
	gather_own_vertices(router, ends);
	add_passed(router, ends[1]);
	if (router->passed.count == 2)
		return;

	router->sites->host->sort(router->passed.items + 1,
							  router->passed.count - 2, sizeof(Vertex),
							  compare_passed, router);
	keep_nearest(router);
	keep_within_snap(router);
}

static bool
route_leaves_segment(const Router *router)
{
	const Vertex *passed = router->passed.items;
	const size_t last = router->passed.count - 1;

	for (size_t i = 1; i < last; i++)
	{
		if (orient(router->from, router->to, passed[i]) != 0)
			return true;
	}
	return !vertex_equal(passed[0], router->from) ||
		   !vertex_equal(passed[last], router->to);
}

/* Queues the rings' segments that share more than an end with a new one. */
static void
queue_obstructing(Router *router, const Vertex ends[2])
{
	Host *host = router->sites->host;
	FacetSearch search;
	Facet facet;

	facet_search(router->index, ends[0], ends[1], 0, &search);
	for (size_t step = 0; facet_next(&search, &facet); step++)
	{
		Intersection intersection;
		Vertex common[2];

		host_poll_at(host, step);
		if (facet.chain == NULL || facet.chain->winding == 0 ||
			is_queued(router, facet.number))
			continue;
		intersection = segments_intersect(ends, facet.ends);
		if (intersection == 0)
			continue;
		if (intersection != INTERSECT_CROSSING)
		{
			segments_common(ends, facet.ends, intersection, common);
			if (vertex_equal(common[0], common[1]) &&
				facet_has_end(&facet, common[0]))
				continue;
		}
		set_queued(router, facet.number);
		*ARRAY_PUSH(host, router->queue) = facet.number;
	}
}

static void
start_route(Host *host, SnapRoutes *routes, const Facet *segment, size_t count)
{
	*ARRAY_PUSH(host, routes->routes) =
		(Route){segment->number, routes->vertices.count, count,
				segment->chain->winding};
}

static void
add_vertex(Host *host, SnapRoutes *routes, Vertex at)
{
	*ARRAY_PUSH(host, routes->vertices) = (RouteVertex){at, false};
}

static void
route_segment(Router *router, size_t number, const SiteSegment *near,
			  size_t near_count)
{
	Host *host = router->sites->host;
	const Facet segment =
		facet_of_segment(&router->index->trees[FACET_SEGMENTS], number);
	const bool reversed = vertex_compare(segment.ends[0], segment.ends[1]) > 0;
	const Vertex *passed;
	size_t count;

	/* A segment that is the same as the last has its route. */
	if (router->passed.count == 0 ||
		!vertex_equal(router->from, segment.ends[reversed]) ||
		!vertex_equal(router->to, segment.ends[!reversed]))
	{
		router->from = segment.ends[reversed];
		router->to = segment.ends[!reversed];
		router->snap = snap_around(router->sites,
								   box_of_segment(router->from, router->to));
		trace_route(router, near, near_count);
	}
	passed = router->passed.items;
	count = router->passed.count;

	start_route(host, router->routes, &segment, count);
	for (size_t i = 0; i < count; i++)
		add_vertex(host, router->routes, passed[reversed ? count - 1 - i : i]);
	router->routes->moves |= router->sites->nodes_touches && count > 2;
	if (!route_leaves_segment(router))
		return;

	router->routes->moves = true;

	/* The diagram is in degrees, so routes found in metres may cross. */
	router->routes->may_overlap |=
		router->sites->radius.in_metres && segment.chain->winding != 0;
	for (size_t i = 1; segment.chain->winding != 0 && i < count; i++)
	{
		host_poll_at(host, i);
		queue_obstructing(router, &passed[i - 1]);
	}
}

/* The lesser end of the segment, or the greater. */
static Vertex
end_of(const Router *router, const SiteSegment *near, bool is_greater)
{
	const Vertex *ends =
		facet_of_segment(&router->index->trees[FACET_SEGMENTS], near->number)
			.ends;

	return ends[(vertex_compare(ends[0], ends[1]) > 0) != is_greater];
}

static int
compare_ends(const void *a, const void *b, void *router)
{
	int order =
		vertex_compare(end_of(router, a, false), end_of(router, b, false));

	if (order == 0)
		order =
			vertex_compare(end_of(router, a, true), end_of(router, b, true));
	return order != 0 ? order
					  : COMPARE(((const SiteSegment *) a)->number,
								((const SiteSegment *) b)->number);
}

void
snap_routes_sort(Host *host, SnapRoutes *routes)
{
	ARRAY_SORT_BY(host, routes->routes, number);
}

void
snap_routes_find(SnapSites *sites, int shape, SnapRoutes *routes)
{
	Host *host = sites->host;
	SiteSegment *near = sites->segments[shape].items;
	const size_t count = sites->segments[shape].count;
	Router router = {sites, &sites->indexes[shape], routes};
	bool is_by_ends = false;

	if (count == 0)
		return;
	ARRAY_SORT_BY(host, sites->segments[shape], number);
	router.queued = host_allocate_zeros(host, router.index->shape->tree.count);
	for (size_t i = 0; i < count; i++)
		set_queued(&router, near[i].number);

	for (size_t first = 0, end = 0; first < count; first = end)
	{
		if (!is_by_ends && router.steps > USUAL_STEPS * (first + count / 8))
		{
			host->sort(&near[first], count - first, sizeof(SiteSegment),
					   compare_ends, &router);
			is_by_ends = true;
		}
		while (end < count && near[end].number == near[first].number)
			end++;
		host_poll_at(host, routes->routes.count);
		route_segment(&router, near[first].number, &near[first], end - first);
	}
	for (size_t i = 0; i < router.queue.count; i++)
	{
		host_poll_at(host, i);
		route_segment(&router, router.queue.items[i], NULL, 0);
	}
	if (router.queue.count > 0 || is_by_ends)
		snap_routes_sort(host, routes);

	host_release(host, router.queued);
	host_release(host, router.queue.items);
	host_release(host, router.passed.items);
}

void
snap_routes_add_bend(Host *host, SnapRoutes *routes, const Facet *segment,
					 Vertex vertex)
{
	start_route(host, routes, segment, 3);
	add_vertex(host, routes, segment->ends[0]);
	add_vertex(host, routes, vertex);
	add_vertex(host, routes, segment->ends[1]);
	routes->moves = true;
	routes->may_overlap |= segment->chain->winding != 0;
}

void
snap_routes_free(Host *host, SnapRoutes *routes)
{
	host_release(host, routes->routes.items);
	host_release(host, routes->vertices.items);
}
