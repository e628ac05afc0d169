/*
 * validate.c
 *	  Finds what makes a geodetic shape invalid, and where.
 *
 * The rings go into a chart of the whole sphere, which keeps their topology,
 * and are judged there.  First a vertex that is within the least snap of an
 * edge is put into it, so that rounding cannot turn a touch into a crossing.
 */
#include "sphere/validate.h"

#include "sphere/prepare.h"
#include "sphere/proximity.h"
#include "sphere/unproject.h"

#define LEAST_ANGLE (SPHERE_LEAST_SNAP / EARTH_RADIUS)

/* A vertex to be put into the edge that starts at another. */
typedef struct EdgeTouch
{
	const Chain *ring;
	uint32_t segment;
	double along; /* the square of the chord from the edge's start */
	Vertex degrees;
} EdgeTouch;

typedef struct TouchSearch
{
	Host *host;
	const ArcRun *run; /* of the vertex at hand */
	uint32_t place;
	ARRAY(EdgeTouch) touches;
} TouchSearch;

static bool
collect_touches(void *context, const ArcRun *run)
{
	TouchSearch *search = context;
	const Vector vertex = search->run->vectors[search->place];

	if (run->chain == NULL || run->chain->member != search->run->chain->member)
		return true;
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

	if (first->ring != second->ring)
		return first->ring < second->ring ? -1 : 1;
	return vertex_compare((Vertex){first->segment, first->along},
						  (Vertex){second->segment, second->along});
}

static void
find_touches(const SphericalShape *shape, TouchSearch *search)
{
	for (uint32_t i = 0; i < shape->counts[0]; i++)
	{
		const ArcRun *run = search->run = &shape->runs[i];

		host_poll_at(search->host, i);
		for (search->place = 0;
			 search->place < run->segments && run->chain->winding != 0;
			 search->place++)
			visit_runs_in_cap(search->host, shape,
							  (Cap){run->vectors[search->place], LEAST_ANGLE},
							  collect_touches, search);
	}
	ARRAY_SORT(search->host, search->touches, compare_edge_touches, NULL);
}

/* The shape's rings, with a vertex wherever they touch. */
static Prepared *
node_rings(Host *host, const Prepared *shape)
{
	TouchSearch search = {host};
	ARRAY(Chain) rings = {0};
	size_t next = 0;
	Prepared *noded;

	find_touches(shape->spherical, &search);
	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *ring = &shape->chains[i];
		ARRAY(Vertex) vertices = {0};
		Chain *copy;

		if (ring->winding == 0)
			continue;
		for (uint32_t j = 0; j <= ring->segments; j++)
		{
			host_poll_at(host, (size_t) i + j);
			*ARRAY_PUSH(host, vertices) = ring->vertices[j];
			for (; next < search.touches.count &&
				   search.touches.items[next].ring == ring &&
				   search.touches.items[next].segment == j;
				 next++)
				*ARRAY_PUSH(host, vertices) =
					search.touches.items[next].degrees;
		}
		copy = ARRAY_PUSH(host, rings);
		*copy = *ring;
		copy->vertices = vertices.items;
		copy->segments = (uint32_t) vertices.count - 1;
		copy->is_copy = true;
	}

	noded = prepare_parts(
		host, &(PreparedParts){shape->srid, rings.items, rings.count});
	spherical_build(noded);
	noded->spherical->anchor = shape->spherical->anchor;
	host_release(host, rings.items);
	host_release(host, search.touches.items);
	return noded;
}

/* Whether, in the plane, the ring has its area inside it. */
static bool
encloses_its_area(const Chain *ring)
{
	const Vertex *v = ring->vertices;
	double area = 0;

	for (uint32_t i = 1; i < ring->segments; i++)
		area += (v[i].x - v[0].x) * (v[i + 1].y - v[i - 1].y);
	return area * ring->winding >= 0;
}

/* By member and polygon, with the shell first. */
static int
compare_planar_rings(const void *a, const void *b, void *context)
{
	const Chain *first = a;
	const Chain *second = b;
	const int order =
		vertex_compare((Vertex){first->member, first->element},
					   (Vertex){second->member, second->element});

	return order != 0 ? order : (int) first->is_hole - (int) second->is_hole;
}

/* Writes a polygon, and returns the end of its rings. */
static const Chain *
write_planar_polygon(Builder *builder, const Chain *first, const Chain *end)
{
	const size_t opened = builder_open(builder, SHAPE_POLYGON);
	const Chain *ring = first;

	/* Each has a frame of its own size, so that frames share no edge. */
	const double side = CHART_FRAME * (1 + first->element);

	if (first->is_hole)
		builder_add_ring(builder,
						 (const Vertex[]){{-side, -side},
										  {side, -side},
										  {side, side},
										  {-side, side},
										  {-side, -side}},
						 5);
	for (; ring < end && ring->element == first->element; ring++)
		builder_add_ring(builder, ring->vertices, (size_t) ring->segments + 1);
	builder_close(builder, opened, (size_t) (ring - first) + first->is_hole);
	return ring;
}

/* A collection with a multipolygon for each member. */
static StoredShape
store_planar_rings(Host *host, const Prepared *planar)
{
	Builder builder = builder_start(host, 0);
	const size_t collection = builder_open(&builder, SHAPE_COLLECTION);
	ARRAY(Chain) rings = {0};
	size_t members = 0;

	for (uint32_t i = 0; i < planar->chain_count; i++)
	{
		Chain ring = planar->chains[i];

		host_poll_at(host, i);
		ring.is_hole = !encloses_its_area(&ring);
		if (!chart_is_frame(ring.vertices[0]))
			*ARRAY_PUSH(host, rings) = ring;
	}
	ARRAY_SORT(host, rings, compare_planar_rings, NULL);
	for (size_t first = 0; first < rings.count; members++)
	{
		const size_t opened = builder_open(&builder, SHAPE_MULTIPOLYGON);
		const Chain *end = rings.items + rings.count;
		const Chain *ring = &rings.items[first];
		size_t parts = 0;

		for (; ring < end && ring->member == rings.items[first].member;
			 parts++)
			ring = write_planar_polygon(&builder, ring, end);
		builder_close(&builder, opened, parts);
		first = (size_t) (ring - rings.items);
	}
	builder_close(&builder, collection, members);
	host_release(host, rings.items);
	return builder_finish(&builder);
}

static void
add_ring_faults(Host *host, const Prepared *shape, size_t limit,
				ValidityFaultList *faults)
{
	Prepared *noded = node_rings(host, shape);
	Chart chart = chart_of_cap(host, shape->srid,
							   (Cap){shape->spherical->cap.centre, M_PI});
	Prepared *planar = chart_project(&chart, noded);
	const StoredShape stored = store_planar_rings(host, planar);
	const Shape view = stored_shape_view(stored);
	const ValidityFaultList found = validate_shape(host, &view, NULL, limit);

	for (size_t i = 0; i < found.count; i++)
	{
		ValidityFault fault = found.items[i];

		host_poll_at(host, i);
		fault.place = chart_unproject_vertex(&chart, fault.place);

		/* Short rings have been reported. */
		if (fault.kind != INVALID_SHORT_RING)
			*ARRAY_PUSH(host, *faults) = fault;
	}
	host_release(host, found.items);
	host_release(host, stored.bytes);
	prepared_free(planar);
	prepared_free(noded);
	chart_free(&chart);
}

ValidityFaultList
sphere_validate(Host *host, const Shape *shape, const Prepared *prepared,
				size_t limit)
{
	ValidityFaultList faults = {0};
	Prepared *own = NULL;
	ShapeFault fault;

	if (prepared == NULL)
		prepared = own = sphere_prepare(host, shape, &fault);
	if (prepared == NULL)
	{
		*ARRAY_PUSH(host, faults) = fault_of_unrelatable(&fault);
		return faults;
	}

	faults = validate_vertices(host, shape, prepared);
	if (prepared->dimension == 2 && faults.count < limit)
		add_ring_faults(host, prepared, limit, &faults);
	if (own != NULL)
		prepared_free(own);
	return faults;
}
