/*
 * validate.c
 *	  Finds what makes a geodetic shape invalid, and where.
 *
 * The rings go into a chart of the whole sphere, which keeps their topology,
 * and are judged there, with a shared vertex wherever they touch.
 */
#include "sphere/validate.h"

#include "sphere/prepare.h"
#include "sphere/touches.h"
#include "sphere/unproject.h"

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
		if (ring.winding != 0 && !chart_is_frame(ring.vertices[0]))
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
	Prepared *noded = node_touches(host, shape, (Cap){{0, 0, 1}, M_PI});
	Chart chart = chart_of_cap(host, shape->srid,
							   (Cap){shape->spherical->cap.centre, M_PI});
	Prepared *planar = chart_project(&chart, noded != NULL ? noded : shape);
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
	if (noded != NULL)
		prepared_free(noded);
	chart_free(&chart);
}

ValidityFaultList
sphere_validate(Host *host, const Shape *shape, Prepared *prepared,
				size_t limit)
{
	ValidityFaultList faults = {0};
	Prepared *own = NULL;
	ShapeError fault;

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
