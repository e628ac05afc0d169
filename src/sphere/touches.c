/*
 * touches.c
 *	  Gives the parts of a geodetic shape a shared vertex wherever they touch.
 *
 * A hole may touch its shell in the middle of an edge.  In a chart, rounding
 * would turn half of such touches into crossings.
 */
#include "sphere/touches.h"

#include "sphere/proximity.h"

#define LEAST_ANGLE (SPHERE_LEAST_SNAP / EARTH_RADIUS)

/* A vertex to be put into the edge that starts at another. */
typedef struct EdgeTouch
{
	const Chain *chain;
	uint32_t segment;
	double along; /* the square of the chord from the edge's start */
	Vertex degrees;
} EdgeTouch;

typedef struct TouchSearch
{
	Host *host;
	const SphericalShape *shape;
	const ArcRun *run; /* of the vertex at hand */
	uint32_t place;
	ARRAY(EdgeTouch) touches;
} TouchSearch;

static bool
collect_touches(void *context, const ArcRun *run)
{
	TouchSearch *search = context;
	const Vector vertex = search->run->vectors[search->place];

	for (uint32_t i = 0; i < run->segments; i++)
	{
		const Vector *ends = &run->vectors[i];
		const Vector normal = arc_normal(ends[0], ends[1]);
		const double along = chord_square(ends[0], vertex);

		if (lesser(along, chord_square(ends[1], vertex)) >
				LEAST_ANGLE * LEAST_ANGLE &&
			arc_spans(ends[0], ends[1], normal, vertex) &&
			fabs(vector_dot(normal, vertex)) <=
				LEAST_ANGLE * vector_length(normal))
			*ARRAY_PUSH(search->host, search->touches) = (EdgeTouch){
				run->chain,
				(uint32_t) (&run->degrees[i] - run->chain->vertices), along,
				search->run->degrees[search->place]};
	}
	return true;
}

static int
compare_edge_touches(const void *a, const void *b, void *context)
{
	const EdgeTouch *first = a;
	const EdgeTouch *second = b;

	if (first->chain != second->chain)
		return first->chain < second->chain ? -1 : 1;
	return vertex_compare((Vertex){first->segment, first->along},
						  (Vertex){second->segment, second->along});
}

static bool
search_around_vertices(void *context, const ArcRun *run)
{
	TouchSearch *search = context;

	search->run = run;
	for (search->place = 0; search->place <= run->segments; search->place++)
		visit_runs_in_cap(search->host, search->shape,
						  (Cap){run->vectors[search->place], LEAST_ANGLE},
						  collect_touches, search);
	return true;
}

/* Returns the first touch that is not of this chain. */
static const EdgeTouch *
copy_with_touches(const TouchSearch *search, const Chain *chain,
				  const EdgeTouch *next, Chain *copy)
{
	const EdgeTouch *end = search->touches.items + search->touches.count;
	ARRAY(Vertex) vertices = {0};

	for (uint32_t i = 0; i <= chain->segments; i++)
	{
		host_poll_at(search->host, i);
		*ARRAY_PUSH(search->host, vertices) = chain->vertices[i];
		for (; next < end && next->chain == chain && next->segment == i;
			 next++)
		{
			if (!vertex_equal(next->degrees,
							  vertices.items[vertices.count - 1]))
				*ARRAY_PUSH(search->host, vertices) = next->degrees;
		}
	}
	*copy = *chain;
	copy->vertices = vertices.items;
	copy->segments = (uint32_t) vertices.count - 1;
	copy->is_copy = true;
	return next;
}

Prepared *
node_touches(Host *host, const Prepared *shape, Cap cap)
{
	TouchSearch search = {host, shape->spherical};
	const EdgeTouch *next;
	Chain *chains;
	Prepared *noded;

	visit_runs_in_cap(host, search.shape, cap, search_around_vertices,
					  &search);
	if (search.touches.count == 0)
		return NULL;
	ARRAY_SORT(host, search.touches, compare_edge_touches, NULL);

	next = search.touches.items;
	chains = host_allocate(host, shape->chain_count * sizeof(Chain));
	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		host_poll_at(host, i);
		next = copy_with_touches(&search, &shape->chains[i], next, &chains[i]);
	}
	noded = prepare_parts(
		host, &(PreparedParts){shape->srid, chains, shape->chain_count,
							   shape->points, shape->point_count,
							   shape->needs_union, shape->has_paths});
	spherical_build(noded);
	noded->spherical->cap = search.shape->cap;
	noded->spherical->anchor = search.shape->anchor;
	noded->spherical->area = search.shape->area;
	host_release(host, chains);
	host_release(host, search.touches.items);
	return noded;
}
