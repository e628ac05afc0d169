/*
 * snap_crossings.c
 *	  Finds the crossings that a third segment passes close to.
 *
 * Where the rings of two members cross, their union has a corner that is no
 * vertex, and a segment that was meant to pass through it must still do so.
 * Noise moves a shallow crossing far along its segments, so of the segments
 * through one place, the two that cross most steeply give the site.
 */
#include "snap/snap_crossings.h"

#include "geometry/exact_point.h"
#include "prepared/segment_intersector.h"

typedef struct CrossingSearch
{
	SnapSites *sites;
	const FacetIndex *other; /* that a crossing must be near; or NULL */
	ARRAY(PointOrEndpoint) found;
} CrossingSearch;

static double
sine_between(const Vertex a[2], const Vertex b[2])
{
	const Vertex u = {a[1].x / 2 - a[0].x / 2, a[1].y / 2 - a[0].y / 2};
	const Vertex v = {b[1].x / 2 - b[0].x / 2, b[1].y / 2 - b[0].y / 2};
	const double u_length = hypot(u.x, u.y);
	const double v_length = hypot(v.x, v.y);

	return fabs((u.x / u_length) * (v.y / v_length) -
				(u.y / u_length) * (v.x / v_length));
}

static bool
is_third_segment(const Facet *facet, const Vertex *const pair[2])
{
	for (int i = 0; i < 2; i++)
	{
		if (facet_has_end(facet, pair[i][0]) &&
			facet_has_end(facet, pair[i][1]))
			return false;
	}
	return facet->chain != NULL;
}

static bool
passes_crossing(const Facet *facet, const Vertex *const pair[2], Vertex at,
				Radius snap)
{
	return segment_within_radius(facet->ends[0], facet->ends[1], at, snap);
}

/* Whether it crosses one of the pair more steeply, and close to the other. */
static bool
crosses_more_steeply(const Facet *facet, const Vertex *const pair[2],
					 Vertex at, Radius snap)
{
	for (int i = 0; i < 2; i++)
	{
		if (sine_between(facet->ends, pair[i]) >
				sine_between(pair[0], pair[1]) &&
			segments_intersect(facet->ends, pair[i]) == INTERSECT_CROSSING &&
			segment_within_radius(
				pair[!i][0], pair[!i][1],
				exact_point_of_crossing(facet->ends, pair[i]).rounded, snap))
			return true;
	}
	return false;
}

typedef bool (*ThirdSegmentTest)(const Facet *facet,
								 const Vertex *const pair[2], Vertex at,
								 Radius snap);

static bool
any_third_segment(const SnapSites *sites, const Vertex *const pair[2],
				  Vertex at, double radius, ThirdSegmentTest test)
{
	for (int i = 0; i < sites->shape_count; i++)
	{
		FacetSearch search;
		Facet facet;

		facet_search(&sites->indexes[i], at, at, radius, &search);
		for (size_t step = 0; facet_next(&search, &facet); step++)
		{
			host_poll_at(sites->host, step);
			if (is_third_segment(&facet, pair) &&
				test(&facet, pair, at, sites->radius))
				return true;
		}
	}
	return false;
}

static bool
visit_crossing(void *context, Segment a, Segment b, Intersection intersection)
{
	CrossingSearch *search = context;
	SnapSites *sites = search->sites;
	const Vertex *const pair[2] = {a.ends, b.ends};
	Vertex at;

	if (intersection != INTERSECT_CROSSING)
		return true;
	sites->host->poll(sites->host);
	at = exact_point_of_crossing(a.ends, b.ends).rounded;
	if (any_third_segment(sites, pair, at, sites->snap, passes_crossing) &&
		(search->other == NULL ||
		 facet_is_near_shape(sites->host, &(Facet){{at, at}}, search->other,
							 sites->snap)) &&
		!any_third_segment(sites, pair, at,
						   lesser(2 * snap_around(sites, box_of_vertex(at)) /
									  sine_between(a.ends, b.ends),
								  DBL_MAX),
						   crosses_more_steeply))
		*ARRAY_PUSH(sites->host, search->found) = (PointOrEndpoint){at, 0};
	return true;
}

/* Of crossings within the snap of each other, only the least is added. */
static void
add_separate_crossings(SnapSites *sites, const PointOrEndpoint *found,
					   size_t count)
{
	Host *host = sites->host;
	Prepared *crossings = prepare_parts(
		host, &(PreparedParts){.points = found, .point_count = count});
	bool *is_covered = host_allocate_zeros(host, count * sizeof(bool));
	FacetIndex index;

	facet_index_build(host, crossings, crossings->box, &index);
	for (uint32_t i = 0; i < crossings->point_count; i++)
	{
		const Vertex at = crossings->points[i].at;
		FacetSearch search;
		Facet near;

		host_poll_at(host, i);
		if (is_covered[i])
			continue;
		snap_sites_add(sites, at);
		facet_search(&index, at, at, sites->snap, &search);
		while (facet_next(&search, &near))
			is_covered[prepared_point_at(crossings, near.ends[0]) -
					   crossings->points] |=
				vertices_within_radius(near.ends[0], at, sites->radius);
	}
	facet_index_free(host, &index);
	host_release(host, is_covered);
	prepared_free(crossings);
}

void
snap_find_crossings(SnapSites *sites)
{
	const FacetIndex *indexes = sites->indexes;
	const bool is_pair = sites->shape_count == 2;
	CrossingSearch search = {sites};
	const SegmentIntersector intersector = {.visit = visit_crossing,
											.context = &search};

	find_intersections(sites->host, indexes[0].shape,
					   is_pair ? indexes[1].shape : NULL,
					   indexes[is_pair].shape->box, &intersector);
	for (int i = 0; is_pair && i < 2; i++)
	{
		search.other = &indexes[!i];
		if (indexes[i].shape->needs_union)
			find_intersections(sites->host, indexes[i].shape, NULL,
							   box_expand(indexes[!i].shape->box, sites->snap),
							   &intersector);
	}
	if (search.found.count > 0)
		add_separate_crossings(sites, search.found.items, search.found.count);
	host_release(sites->host, search.found.items);
}
