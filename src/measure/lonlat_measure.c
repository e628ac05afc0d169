/*
 * lonlat_measure.c
 *	  Distance and reach in metres, for shapes in longitude and latitude.
 *
 * Reach is measured in the equirectangular projection, which keeps edges
 * straight but is true at one latitude only.  So a part is halved into bands
 * of latitude, by branch and bound, until the scale hardly varies within each.
 */
#include "measure/lonlat_measure.h"

#include "prepared/facet_distance.h"
#include "prepared/lonlat.h"
#include "relate/relate.h"
#include "graph/derive.h"
#include "measure/reach.h"

/* The greatest ratio of two scales in a band that is not halved. */
#define BAND_SCALE_RATIO 1.004

/* A band that cannot beat the best reach by this factor is dropped. */
#define LEAST_IMPROVEMENT 1.001

/* Beside a pole the scale never settles.  This is about a millimetre. */
#define LEAST_BAND_HEIGHT 1e-8

typedef struct DistanceSearch
{
	Box box;	   /* of the shape that is further from the poles */
	double least;  /* so far */
	Vertex span;   /* of that, or of the limit */
	double limit;  /* no greater distance is of interest */
	double enough; /* the search ends at a distance that is no greater */
} DistanceSearch;

static bool
lower_metres(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	DistanceSearch *search = visitor->context;
	const Vertex gap =
		box_gap(box_of_segment(facet->ends[0], facet->ends[1]), vertex);
	const Vertex share = {gap.x / search->span.x, gap.y / search->span.y};
	double metres;

	/* This spares most of the trigonometry. */
	if (share.x * share.x + share.y * share.y > 1)
		return true;
	metres = lonlat_segment_distance(facet->ends[0], facet->ends[1], vertex);
	if (metres < search->least)
	{
		search->least = metres;
		search->span = lonlat_span(search->box, lesser(metres, search->limit));
		visitor->distance = greater(search->span.x, search->span.y);
	}
	return search->least > search->enough;
}

/* If the distance is above the limit, gives some value that also is. */
static double
search_distance(Host *host, Prepared *a, Prepared *b, double limit,
				double enough)
{
	const Box box =
		box_greatest_latitude(a->box) < box_greatest_latitude(b->box) ? a->box
																	  : b->box;
	DistanceSearch search = {box, INFINITY, lonlat_span(box, limit), limit,
							 enough};
	FacetVisitor visitor = {lower_metres, &search, lonlat_degrees(box, limit)};

	if (box_intersects(a->box, b->box) && relate_intersects(host, a, b))
		return 0;
	visit_near_pairs(host, a, b, &visitor);
	return search.least;
}

bool
lonlat_shapes_within(Host *host, Prepared *a, Prepared *b, double metres)
{
	return box_intersects(lonlat_expand(a->box, metres), b->box) &&
		   search_distance(host, a, b, metres, metres) <= metres;
}

double
lonlat_shapes_distance(Host *host, Prepared *a, Prepared *b, double limit)
{
	const double metres = search_distance(host, a, b, limit, 0);

	return metres <= limit ? metres : INFINITY;
}

/* Collects a shape's pieces in the equirectangular projection. */
typedef struct Equirectangular
{
	Host *host;
	Vertex origin;
	Vertex scale;
	ARRAY(Chain) chains;
	ARRAY(PointOrEndpoint) points;
} Equirectangular;

static inline Vertex
project_vertex(const Equirectangular *projection, Vertex at)
{
	return (Vertex){(at.x - projection->origin.x) * projection->scale.x,
					(at.y - projection->origin.y) * projection->scale.y};
}

static void
project_point(Equirectangular *projection, PointOrEndpoint point)
{
	*ARRAY_PUSH(projection->host, projection->points) =
		(PointOrEndpoint){project_vertex(projection, point.at), point.ends};
}

/* Rounding may merge vertices, and even leave just a point. */
static void
project_chain(Equirectangular *projection, Chain chain)
{
	Vertex *vertices = host_allocate(
		projection->host, ((size_t) chain.segments + 1) * sizeof(Vertex));
	uint32_t last = 0;

	vertices[0] = project_vertex(projection, chain.vertices[0]);
	for (uint32_t i = 1; i <= chain.segments; i++)
	{
		const Vertex at = project_vertex(projection, chain.vertices[i]);

		host_poll_at(projection->host, i);
		if (!vertex_equal(at, vertices[last]))
			vertices[++last] = at;
	}
	if (last == 0)
	{
		project_point(projection, (PointOrEndpoint){chain.vertices[0], 0});
		host_release(projection->host, vertices);
		return;
	}
	chain.vertices = vertices;
	chain.segments = last;
	chain.is_copy = true;
	*ARRAY_PUSH(projection->host, projection->chains) = chain;
}

static Prepared *
projection_finish(Equirectangular *projection, bool needs_union,
				  bool has_paths)
{
	Prepared *prepared = prepare_parts(
		projection->host,
		&(PreparedParts){0, projection->chains.items, projection->chains.count,
						 projection->points.items, projection->points.count,
						 needs_union, has_paths});

	host_release(projection->host, projection->chains.items);
	host_release(projection->host, projection->points.items);
	return prepared;
}

static Prepared *
project_shape(Equirectangular projection, const Prepared *shape)
{
	for (uint32_t i = 0; i < shape->chain_count; i++)
		project_chain(&projection, shape->chains[i]);
	for (uint32_t i = 0; i < shape->point_count; i++)
		project_point(&projection, shape->points[i]);
	return projection_finish(&projection, shape->needs_union,
							 shape->has_paths);
}

/* The shape's points and edges in the window, as points and lines. */
static Prepared *
project_outline(Equirectangular projection, const Prepared *shape, Box window)
{
	const PointOrEndpoint *end = shape->points + shape->point_count;
	BoxSearch search;
	uint32_t item;

	boxtree_search(&shape->tree, window, &search);
	while (boxtree_next(&search, &item))
		project_chain(&projection,
					  (Chain){.vertices = shape->runs[item].vertices,
							  .segments = shape->runs[item].segments});
	for (const PointOrEndpoint *point =
			 prepared_points_from(shape, window.xmin);
		 point < end && point->at.x <= window.xmax; point++)
	{
		if (box_covers_vertex(window, point->at))
			project_point(&projection, *point);
	}
	return projection_finish(&projection, false, false);
}

typedef struct BandSearch
{
	Host *host;
	const Prepared *target;
	double best;
} BandSearch;

/* The reach at the given scale, if it is known to be at most the bound. */
static double
projected_reach(const BandSearch *search, const Prepared *part, Vertex scale,
				double bound)
{
	const Equirectangular projection = {
		search->host, {part->box.xmin, part->box.ymin}, scale};
	const Box wide = box_expand(part->box, bound / scale.x);
	const Box tall = box_expand(part->box, bound / scale.y);
	Prepared *from = project_shape(projection, part);
	Prepared *to =
		project_outline(projection, search->target,
						(Box){wide.xmin, tall.ymin, wide.xmax, tall.ymax});
	const double reach = directed_hausdorff(search->host, from, to);

	prepared_free(from);
	prepared_free(to);
	return reach;
}

static void
search_band(BandSearch *search, Prepared *part, double bound)
{
	const Box box = part->box;
	const Vertex low = lonlat_scale(box_least_latitude(box));
	const Vertex high = lonlat_scale(box_greatest_latitude(box));
	const double middle = (box.ymin + box.ymax) / 2;
	const Box halves[] = {{box.xmin - 1, box.ymin - 1, box.xmax + 1, middle},
						  {box.xmin - 1, middle, box.xmax + 1, box.ymax + 1}};

	/* No place in the band has a greater scale, so this bounds the reach. */
	const double reach =
		projected_reach(search, part, (Vertex){low.x, high.y}, bound);

	if (low.x <= high.x * BAND_SCALE_RATIO ||
		box.ymax - box.ymin < LEAST_BAND_HEIGHT)
		search->best = greater(search->best, reach);

	/* The half toward the equator comes first, as the likelier to be best. */
	for (int half = 0; half < 2 && reach > search->best * LEAST_IMPROVEMENT;
		 half++)
	{
		const StoredShape stored =
			derive_clipped(search->host, part, halves[half != (middle < 0)]);
		Prepared *clipped = prepare_stored(search->host, stored);

		if (clipped->dimension >= 0)
			search_band(search, clipped, 2 * reach);
		prepared_free(clipped);
		host_release(search->host, stored.bytes);
	}
}

double
lonlat_directed_hausdorff(Host *host, Prepared *part, const Prepared *target)
{
	const double degrees = directed_hausdorff(host, part, target);
	BandSearch search = {host, target, 0};

	/* Bounds are doubled, as each measure may fall a little short. */
	if (degrees > 0)
		search_band(&search, part, 2 * degrees * lonlat_scale(90).y);
	return search.best;
}
