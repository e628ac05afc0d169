/*
 * make_valid.c
 *	  Rebuilds a geodetic area in a chart of the whole sphere.
 *
 * The way back to degrees moves each new vertex by nanometres, and validation
 * takes what is within the least snap to touch.  So the area is first snapped
 * to itself, which leaves its parts either joined or well apart.  Far from its
 * centre a chart stretches lengths, and the snap has to be raised.  An area
 * that is thinner than the snap has collapsed.
 */
#include "sphere/make_valid.h"

#include "snap/snap.h"
#include "graph/derive.h"
#include "valid/enclosed_area.h"
#include "valid/make_valid.h"
#include "valid/restore.h"
#include "sphere/ordinates.h"
#include "sphere/prepare.h"
#include "sphere/unproject.h"
#include "sphere/validate.h"

static Prepared *
project_ring(void *chart, const Shape *ring)
{
	ShapeError fault;
	Prepared *geodetic = sphere_prepare(((Chart *) chart)->host, ring, &fault);
	Prepared *planar = chart_project(chart, geodetic);

	prepared_free(geodetic);
	return planar;
}

static Chart
chart_for(Host *host, const Shape *shape)
{
	ShapeError fault;
	Prepared *prepared = sphere_prepare(host, shape, &fault);
	const Chart chart = chart_of_cap(
		host, prepared->srid, (Cap){prepared->spherical->cap.centre, M_PI});

	prepared_free(prepared);
	return chart;
}

/* As paths, a shape's rings are snapped to themselves too. */
static Prepared *
prepare_as_paths(Host *host, StoredShape area)
{
	const Prepared *rings = prepare_stored(host, area);

	return prepare_paths(host, rings->chains, rings->chain_count);
}

/* An area that no ring can enclose stays a collection of pieces. */
static StoredShape
restore_pieces(Host *host, const Shape *original, const Shape *rebuilt)
{
	ARRAY(Shape) pieces = {0};
	ShapeCursor cursor = shape_walk(rebuilt);
	Element element;

	if (rebuilt->type != SHAPE_COLLECTION)
		return restore_shape(host, original, rebuilt);
	while (shape_next(&cursor, &element))
	{
		Shape piece;

		if (element.vertex_count == 0)
			continue;
		piece = stored_shape_view(derive_element(
			host, shape_tagged_srid(rebuilt), rebuilt, &element));
		piece = stored_shape_view(restore_shape(host, original, &piece));
		*ARRAY_PUSH(host, pieces) = piece;
	}
	return collect_members(host, SHAPE_COLLECTION, pieces.items, pieces.count);
}

static StoredShape
rebuild_geodetic_area(Host *host, const Shape *area)
{
	Chart chart = chart_for(host, area);
	const RingProjection projection = {project_ring, &chart,
									   SPHERE_LEAST_SNAP};
	Prepared *enclosed =
		prepare_as_paths(host, enclosed_area(host, area, &projection));
	const double width = mean_width(enclosed);

	for (int doublings = 1; ldexp(SPHERE_LEAST_SNAP, doublings - 2) < width;
		 doublings++)
	{
		const StoredShape snapped = covered_area(
			host, snap_to_itself(host, enclosed,
								 ldexp(SPHERE_LEAST_SNAP, doublings)));
		const Shape rebuilt =
			stored_shape_view(chart_unproject(&chart, snapped));
		StoredShape restored;

		if (prepare_stored(host, snapped)->dimension < 2 ||
			sphere_validate(host, &rebuilt, NULL, 1).count > 0)
			continue;
		restored = restore_pieces(host, area, &rebuilt);
		sphere_interpolate_ordinates(host, area, restored);
		return restored;
	}
	return NO_SHAPE;
}

StoredShape
sphere_make_valid(Host *host, const Shape *shape)
{
	static const ValidityMethod geodetic = {sphere_validate,
											rebuild_geodetic_area};

	return make_valid_by(host, shape, &geodetic);
}

StoredShape
sphere_find_loops(Host *host, const Shape *shape)
{
	Chart chart = chart_for(host, shape);
	const StoredShape loops = find_projected_loops(
		host, shape,
		&(RingProjection){project_ring, &chart, SPHERE_LEAST_SNAP});

	return loops.bytes != NULL ? chart_unproject(&chart, loops) : NO_SHAPE;
}
