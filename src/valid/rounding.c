/*
 * rounding.c
 *	  Makes the result of an overlay valid again, where rounding has spoilt it.
 *
 * Rounding a crossing can carry it over an edge that was very near.  The rings
 * are then noded and traced anew.  That rounds new crossings, so each further
 * attempt first snaps the rings by a few units in the last place, as JTS's
 * OverlayNGRobust does.
 *
 * The rounded graph would need no second attempt, but it picks other vertices,
 * and stored exceptions hold a hash of these.
 */
#include "valid/rounding.h"

#include <float.h>

#include "geometry/linearize.h"
#include "snap/snap.h"
#include "graph/derive.h"
#include "graph/overlay.h"
#include "valid/validate.h"

#define MAX_ATTEMPTS 6

static bool
is_valid(Host *host, const Shape *shape)
{
	return validate_shape(host, shape, NULL, 1).count == 0;
}

/* The shape's rings as paths.  Those that are a single point are left out. */
static Prepared *
prepare_rings(Host *host, const Shape *areas)
{
	ShapeError fault;
	const Prepared *shape = prepare_shape(host, areas, &fault);
	ARRAY(Chain) rings = {0};
	Prepared *paths;

	for (uint32_t i = 0; i < shape->chain_count; i++)
	{
		const Chain *chain = &shape->chains[i];

		if (chain->winding != 0)
			*ARRAY_PUSH(host, rings) = (Chain){.vertices = chain->vertices,
											   .segments = chain->segments,
											   .winding = 1};
	}
	paths = prepare_paths(host, rings.items, rings.count);
	paths->srid = shape->srid;
	return paths;
}

/* The area that the rings wind around, or NO_SHAPE if they have collapsed. */
static StoredShape
trace_area(Host *host, Prepared *rings, double snap)
{
	const Shape traced = stored_shape_view(overlay_cells(
		host, snap_to_itself(host, rings, snap), prepare_paths(host, NULL, 0),
		BOUNDARY_MOD2, CELL_BIT(CELL_IE)));

	return derive_at_least(host, &traced, 2);
}

/* Writes what stands for the rings, and returns how many elements that is. */
static size_t
append_rings(Builder *builder, Prepared *original)
{
	Host *host = builder->host;
	const double unit = DBL_EPSILON * box_magnitude(original->box);
	Prepared *rings = original;

	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++)
	{
		const StoredShape area = trace_area(
			host, rings, attempt == 0 ? 0 : ldexp(unit, 2 * attempt));
		Shape view;

		if (area.bytes == NULL)
			break;
		view = stored_shape_view(area);
		if (is_valid(host, &view))
		{
			linearize_into(builder, &view);
			return 1;
		}
		rings = prepare_rings(host, &view);
	}
	for (uint32_t i = 0; i < original->chain_count; i++)
		builder_add_line(builder, original->chains[i].vertices,
						 original->chains[i].segments + 1);
	return original->chain_count;
}

/* A line that has shrunk to a point becomes one. */
static void
append_line_or_point(Builder *builder, const Shape *shape,
					 const Element *element)
{
	const StoredShape stored =
		derive_element(builder->host, shape->srid, shape, element);
	const Shape view = stored_shape_view(stored);

	if (is_valid(builder->host, &view))
		linearize_into(builder, &view);
	else
		builder_add_point(builder, shape_vertex(shape, element->ordinates, 0));
}

StoredShape
repair_rounding(Host *host, const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Prepared *rings;
	Builder builder;
	Element element;
	size_t opened;
	size_t count;
	Shape members;

	if (is_valid(host, shape))
		return NO_SHAPE;

	rings = prepare_rings(host, shape);
	builder = builder_start(host, rings->srid);
	opened = builder_open(&builder, SHAPE_COLLECTION);
	count = rings->chain_count > 0 ? append_rings(&builder, rings) : 0;
	while (shape_next(&cursor, &element))
	{
		host->poll(host);
		if (element.vertex_count == 0 ||
			(element.type == SHAPE_POLYGON && count > 0))
			continue;
		append_line_or_point(&builder, shape, &element);
		count++;
	}
	builder_close(&builder, opened, count);
	members = stored_shape_view(builder_finish(&builder));
	return derive_at_least(host, &members, 0);
}
