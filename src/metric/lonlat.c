/*
 * lonlat.c
 *	  The metric of longitude and latitude as a map draws them, in metres.
 *
 * With no snap or distance it is the plane, and so is exact.
 */
#include "metric/plane.h"

#include "snap/snap.h"
#include "graph/parts.h"
#include "measure/lonlat_measure.h"
#include "valid/enclosed_area.h"
#include "valid/make_valid.h"
#include "valid/rounding.h"

static bool
lonlat_within(Host *host, Prepared *a, Prepared *b, double metres)
{
	return (metres > 0 ? lonlat_shapes_within
					   : shapes_within_distance)(host, a, b, metres);
}

/* The second of the results is right only around the first. */
static void
snap_around(Host *host, Prepared *a, Prepared *b, double snap,
			BoundaryRule rule, Prepared *snapped[2])
{
	snapped[0] = a;
	snapped[1] = b;
	if (snap > 0 && lonlat_shapes_within(host, a, b, snap))
		snap_pair_in_metres(host, a, b, snap, rule, snapped);
}

static Matrix
lonlat_matrix(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			  double snap)
{
	const bool swaps = prepared_is_larger(a, b);
	Prepared *snapped[2];
	Matrix matrix;

	snap_around(host, swaps ? b : a, swaps ? a : b, snap, rule, snapped);
	matrix = relate_matrix(host, snapped[swaps], snapped[!swaps], rule);
	snapped_free(snapped[swaps], a);
	snapped_free(snapped[!swaps], b);
	return matrix;
}

static bool
lonlat_holds(Host *host, SpatialCondition condition, Prepared *a, Prepared *b,
			 BoundaryRule rule)
{
	if (condition.distance == 0)
		return relate_holds(host, a, b, rule, condition.relation);
	return relation_evaluate(
		condition.relation,
		lonlat_matrix(host, a, b, rule, condition.distance), a->dimension,
		b->dimension);
}

static StoredShape
lonlat_overlay(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			   double snap, CellSet cells)
{
	return overlay_snapped(host, a, b, rule, snap, cells, snap_around);
}

static Prepared *
lonlat_cover_outline(Host *host, AreaCover *cover, int32_t srid, double snap,
					 Chart *chart)
{
	return snap_to_itself_in_metres(host, edge_sum_finish(&cover->edges),
									snap);
}

static StoredShapeList
lonlat_cover_gaps(Host *host, AreaCover *cover, int32_t srid, double snap)
{
	return gaps_in_outline(
		host, cover, srid,
		lonlat_cover_outline(host, cover, srid, snap, NULL));
}

const Metric lonlat_metric = {
	.has_straight_edges = true,
	.in_metres = true,
	.coordinate_length = EQUATOR_DEGREE,

	/* Real data strays past a pole by a rounding error. */
	.range = {-360, -90.000001, 360, 90.000001},
	.ruler = &(const Ruler){lonlat_distance, lonlat_direction},
	.compute_box = plane_compute_box,
	.prepare = prepare_shape,
	.validate = validate_shape,
	.make_valid = make_valid,
	.find_loops = find_loops,
	.repair_rounding = repair_rounding,
	.expand = lonlat_expand,
	.box_distance = lonlat_box_distance,
	.holds = lonlat_holds,
	.matrix = lonlat_matrix,
	.within = lonlat_within,
	.distance = lonlat_shapes_distance,
	.reach = lonlat_directed_hausdorff,
	.overlay = lonlat_overlay,
	.area = derive_area,
	.boundary = derive_boundary,
	.append_outline = append_outline,
	.cover_add = plane_cover_add,
	.cover_gaps = lonlat_cover_gaps,
	.cover_outline = lonlat_cover_outline,
	.snap_to_itself = snap_to_itself_in_metres,
};
