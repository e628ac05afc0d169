/*
 * validate.c
 *	  Finds what makes a geodetic shape invalid, and where.
 *
 * The rings go into a chart of the whole sphere, which keeps their topology,
 * and are judged there, with a shared vertex wherever they touch.
 *
 * On the way, vertices move by nanometres, or by up to the least snap onto the
 * antimeridian.  That must not make a shape invalid.  So a shape with a fault
 * is judged again with near vertices merged, and with the globe turned.
 */
#include "sphere/validate.h"

#include "geometry/linearize.h"
#include "geometry/members.h"
#include "valid/validation.h"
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
write_planar_polygon(Builder *builder, const Chain *first, const Chain *end,
					 bool has_lost_shell)
{
	const size_t opened = builder_open(builder, SHAPE_POLYGON);
	const Chain *ring = first;

	/* Each has a frame of its own size, so that frames share no edge. */
	const double side = CHART_FRAME * (1 + first->element);

	if (first->is_hole && has_lost_shell)
		builder_end_ring(builder, 0);
	else if (first->is_hole)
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

/*
 * A collection with a multipolygon for each member.  Of the rings that were
 * projected, those of a few nanometres may have collapsed.
 */
static StoredShape
store_planar_rings(Host *host, const Prepared *planar, size_t ring_count)
{
	Builder builder = builder_start(host, 0);
	const size_t collection = builder_open(&builder, SHAPE_COLLECTION);
	ARRAY(Chain) rings = {0};
	size_t members = 0;
	bool has_frame = false;

	for (uint32_t i = 0; i < planar->chain_count; i++)
	{
		Chain ring = planar->chains[i];

		host_poll_at(host, i);
		has_frame |= chart_is_frame(ring.vertices[0]);
		ring.is_hole = !encloses_its_area(&ring);
		if (is_proper_ring(&ring) && !chart_is_frame(ring.vertices[0]))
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
			ring = write_planar_polygon(
				&builder, ring, end, !has_frame && rings.count < ring_count);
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
	const StoredShape stored =
		store_planar_rings(host, planar, shape->chain_count);
	const Shape view = stored_shape_view(stored);
	const ValidityFaultList found = validate_shape(host, &view, NULL, limit);

	for (size_t i = 0; i < found.count; i++)
	{
		ValidityFault fault = found.items[i];

		host_poll_at(host, i);
		fault.place = chart_unproject_vertex(&chart, fault.place);
		*ARRAY_PUSH(host, *faults) = fault;
	}
	host_release(host, found.items);
	host_release(host, stored.bytes);
	prepared_free(planar);
	prepared_free(noded);
	chart_free(&chart);
}

/* dissolve_seams leaves a spike on the antimeridian as a short ring. */
static void
add_seam_spikes(Host *host, const Prepared *shape, ValidityFaultList *faults)
{
	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];

		if (chain->winding != 0 && !is_proper_ring(chain))
			*ARRAY_PUSH(host, *faults) = (ValidityFault){
				INVALID_RING_RETRACES_ITSELF, true, chain->vertices[0]};
	}
}

static ValidityFaultList
find_faults(Host *host, const Shape *shape, Prepared *prepared, size_t limit)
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
	if (faults.count == 0)
		add_seam_spikes(host, prepared, &faults);
	if (prepared->dimension == 2 && faults.count < limit)
		add_ring_faults(host, prepared, limit, &faults);
	prepared_free(own);
	return faults;
}

/* Other ways to read a shape's vertices, which may be combined. */
typedef enum VertexReading
{
	READ_MERGED = 1, /* one that is near the one before repeats it */
	READ_TURNED = 2	 /* the antimeridian is somewhere else */
} VertexReading;

/* Returns whether normalize_degrees would have moved any onto it. */
static bool
turn_from_antimeridian(Host *host, Vertex *vertices, size_t count)
{
	bool matters = false;

	for (size_t i = 0; i < count; i++)
	{
		const double longitude = remainder(vertices[i].x, 360);

		host_poll_at(host, i);
		matters |=
			fabs(longitude) != 180 && normalize_degrees(vertices[i]).x == 180;

		/* Near the antimeridian, neither step rounds. */
		vertices[i].x = longitude - copysign(180, longitude) + 0x63p-8;
	}
	return matters;
}

static bool
is_near(Vertex a, Vertex b)
{
	const double chord = SPHERE_LEAST_SNAP / EARTH_RADIUS;

	return fabs(a.y - b.y) * ONE_DEGREE <= chord &&
		   chord_square(vector_of_degrees(normalize_degrees(a)),
						vector_of_degrees(normalize_degrees(b))) <=
			   chord * chord;
}

/* Returns whether any vertex of the closed ring has changed. */
static bool
merge_near_vertices(Host *host, Vertex *ring, size_t count)
{
	bool matters = false;

	for (size_t i = 1; i + 1 < count; i++)
	{
		host_poll_at(host, i);
		if (!vertex_equal(ring[i], ring[i - 1]) &&
			is_near(ring[i], ring[i - 1]))
		{
			ring[i] = ring[i - 1];
			matters = true;
		}
	}
	for (size_t i = count; i-- > 1 && is_near(ring[i], ring[0]);)
	{
		matters |= !vertex_equal(ring[i], ring[0]);
		ring[i] = ring[0];
	}
	return matters;
}

/* Also false if one of the readings changes no vertex, and so is not new. */
static bool
is_valid_as_read(Host *host, const Shape *shape, unsigned reading)
{
	const StoredShape copy = linearize_shape(host, shape);
	const Shape view = stored_shape_view(copy);
	ShapeCursor cursor = shape_walk(&view);
	Element element;
	unsigned effects = 0;
	ValidityFaultList faults = {0};

	while (shape_next(&cursor, &element))
	{
		Vertex *ring = (Vertex *) element.ordinates;

		if ((reading & READ_TURNED) &&
			turn_from_antimeridian(host, ring, element.vertex_count))
			effects |= READ_TURNED;
		for (uint32_t i = 0;
			 (reading & READ_MERGED) && element.type == SHAPE_POLYGON &&
			 i < element.count;
			 ring += element.ring_sizes[i++])
		{
			if (merge_near_vertices(host, ring, element.ring_sizes[i]))
				effects |= READ_MERGED;
		}
	}
	if (effects == reading)
		faults = find_faults(host, &view, NULL, 1);
	host_release(host, faults.items);
	host_release(host, copy.bytes);
	return effects == reading && faults.count == 0;
}

static ValidityFaultList
validate_member(Host *host, const Shape *shape, Prepared *prepared,
				size_t limit)
{
	ValidityFaultList faults = find_faults(host, shape, prepared, limit);

	/* Faults are sorted by kind, and moving vertices mends no earlier kind. */
	if (faults.count == 0 || faults.items[0].kind < INVALID_SHORT_LINE)
		return faults;
	for (unsigned reading = READ_MERGED;
		 faults.count > 0 && reading <= (READ_MERGED | READ_TURNED); reading++)
	{
		if (is_valid_as_read(host, shape, reading))
			faults.count = 0;
	}
	return faults;
}

/* Each member has its own chart, so that no other affects its validity. */
ValidityFaultList
sphere_validate(Host *host, const Shape *shape, Prepared *prepared,
				size_t limit)
{
	ValidityFaultList faults = {0};
	ShapeCursor cursor;
	Shape member;

	if (shape->type != SHAPE_COLLECTION && shape->type != SHAPE_TIN &&
		shape->type != SHAPE_POLYHEDRALSURFACE)
		return validate_member(host, shape, prepared, limit);

	cursor = shape_members(shape);
	while (faults.count < limit && shape_next_member(&cursor, &member))
	{
		const ValidityFaultList found =
			sphere_validate(host, &member, NULL, limit);

		host->poll(host);
		for (size_t i = 0; i < found.count; i++)
			*ARRAY_PUSH(host, faults) = found.items[i];
		host_release(host, found.items);
	}
	return faults;
}
