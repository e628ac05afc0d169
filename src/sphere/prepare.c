/*
 * prepare.c
 *	  Makes a geodetic shape ready for relating.
 *
 * The planar code sorts the shape into chains and points, in degrees.  What
 * differs on the sphere is which side of a ring is its inside: the smaller.
 */
#include "sphere/prepare.h"

#include "geometry/linearize.h"
#include "sphere/bounds.h"
#include "sphere/proximity.h"
#include "sphere/seam.h"

/* How far, as an angle, an anchor is from every ring: some centimetres. */
#define ANCHOR_CLEARANCE 1e-8

static StoredShape
copy_normalized(Host *host, const Shape *shape)
{
	const StoredShape copy = linearize_shape(host, shape);
	const Shape view = stored_shape_view(copy);
	ShapeCursor cursor = shape_walk(&view);
	Element element;

	while (shape_next(&cursor, &element))
	{
		Vertex *vertices = (Vertex *) element.ordinates;

		for (size_t i = 0; i < element.vertex_count; i++)
		{
			host_poll_at(host, i);
			vertices[i] = normalize_degrees(vertices[i]);
		}
	}
	return copy;
}

static double
ring_area(Host *host, const ArcRun *first_run, Vector apex)
{
	const Vector *vectors = first_run->vectors;
	double area = 0;

	for (uint32_t i = 0; i < first_run->chain->segments; i++)
	{
		host_poll_at(host, i);
		area += triangle_area(apex, vectors[i], vectors[i + 1]);
	}
	return area;
}

/* An apex on the ring is the most precise, unless the ring is very wide. */
static Vector
choose_apex(const ArcRun *first_run, Vector otherwise)
{
	const Vector *vectors = first_run->vectors;

	for (uint32_t i = 1; i < first_run->chain->segments; i++)
	{
		if (vector_dot(vectors[0], vectors[i]) < 0)
			return otherwise;
	}
	return vectors[0];
}

static Vector
place_anchor(Host *host, const SphericalShape *shape)
{
	Cap clearing = {vector_scale(shape->cap.centre, -1), ANCHOR_CLEARANCE};

	if (shape->cap.radius < M_PI)
		return clearing.centre;
	for (int i = 0;; i++)
	{
		clearing.centre = arbitrary_vector(i);
		if (!facets_reach_cap(host, shape, clearing))
			return clearing.centre;
	}
}

/* Finds the windings, the area and the anchor. */
static void
orient_rings(Prepared *prepared)
{
	Host *host = prepared->host;
	SphericalShape *shape = prepared->spherical;
	const Vector anchor = place_anchor(host, shape);
	const Vector opposite = vector_scale(anchor, -1);

	shape->anchor = (Anchor){anchor, 0};
	for (uint32_t i = 0; i < shape->counts[0]; i++)
	{
		const ArcRun *run = &shape->runs[i];
		Chain *ring = (Chain *) run->chain;
		int sign;
		double area;

		host_poll_at(host, i);
		if (!run_starts_chain(run) || ring->winding == 0)
			continue;
		sign = ring->is_hole ? -1 : 1;
		area = remainder(ring_area(host, run, choose_apex(run, opposite)),
						 4 * M_PI);
		ring->winding = area < 0 ? -sign : sign;
		shape->area += sign * fabs(area);
		if (shape->cap.radius == M_PI)
			shape->anchor.depth +=
				sign * depth_from_area(ring_area(host, run, opposite));
	}
}

Prepared *
sphere_prepare(Host *host, const Shape *shape, ShapeError *fault)
{
	StoredShape normalized;
	Shape view;
	Prepared *prepared;
	Box box;

	if (!sphere_compute_box(host, shape, &box, fault))
		return NULL;
	normalized = copy_normalized(host, shape);
	view = stored_shape_view(normalized);
	prepared = prepare_shape(host, &view, fault);
	prepared->srid = shape_tagged_srid(shape);
	prepared->linear_twin = normalized;
	prepared->size += normalized.size;

	spherical_build(prepared);
	if (prepared->dimension == 2)
	{
		orient_rings(prepared);
		if (box.xmax == 180)
			prepared = dissolve_seams(prepared);
	}
	prepared->box = box;
	return prepared;
}
