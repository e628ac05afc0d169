/*
 * metric.c
 *	  Passes each operation on to the plain C function for the metric.
 */
#include "postgres.h"

#include "snap/snap.h"
#include "measure/lonlat_measure.h"
#include "measure/reach.h"
#include "graph/derive.h"
#include "sphere/reach.h"
#include "check/layer/box_set.h"
#include "check/layer/metric.h"

/* With no snap, longitude and latitude are a plane like any other. */
static bool
snaps_in_metres(Metric metric, double snap)
{
	return !radius_is_planar(metric_radius(metric, snap));
}

Box
metric_expand(Metric metric, Box box, double distance)
{
	if (metric == METRIC_SPHERE)
		return sphere_box_expand(box, distance);
	return snaps_in_metres(metric, distance) ? lonlat_expand(box, distance)
											 : window_around(box, distance);
}

/* The boxes may be nearer the other way round the globe. */
static double
sphere_box_distance(Box a, Box b)
{
	const double turn = a.xmin < b.xmin ? 360 : -360;

	return lesser(lonlat_box_distance(a, b),
				  lonlat_box_distance(
					  (Box){a.xmin + turn, a.ymin, a.xmax + turn, a.ymax}, b));
}

/* Rounded well down, so that a row that ties for the nearest is not pruned. */
double
metric_box_distance(Metric metric, Box a, Box b)
{
	const double x = greater(greater(a.xmin - b.xmax, b.xmin - a.xmax), 0);
	const double y = greater(greater(a.ymin - b.ymax, b.ymin - a.ymax), 0);
	const double squared = x * x + y * y;

	if (metric == METRIC_SPHERE)
		return sphere_box_distance(a, b);
	if (metric == METRIC_LONLAT)
		return lonlat_box_distance(a, b);
	return (isnormal(squared) ? sqrt(squared) : greater(x, y)) * (1 - 1e-12);
}

static bool
is_larger(const Prepared *a, const Prepared *b)
{
	return (size_t) a->tree.count * RUN_SEGMENTS + a->point_count >
		   (size_t) b->tree.count * RUN_SEGMENTS + b->point_count;
}

/* The second of the results is right only around the first. */
static void
snap_in_metres(Host *host, Prepared *a, Prepared *b, double snap,
			   BoundaryRule rule, Prepared *snapped[2])
{
	snapped[0] = a;
	snapped[1] = b;
	if (lonlat_shapes_within(host, a, b, snap))
		snap_pair_in_metres(host, a, b, snap, rule, snapped);
}

static Matrix
matrix_in_metres(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
				 double snap)
{
	const bool swaps = is_larger(a, b);
	Prepared *snapped[2];
	Matrix matrix;

	snap_in_metres(host, swaps ? b : a, swaps ? a : b, snap, rule, snapped);
	matrix = relate_matrix(host, snapped[swaps], snapped[!swaps], rule);
	snapped_free(snapped[swaps], a);
	snapped_free(snapped[!swaps], b);
	return matrix;
}

bool
metric_holds(Host *host, Metric metric, SpatialCondition condition,
			 Prepared *a, Prepared *b, BoundaryRule rule)
{
	if (!snaps_in_metres(metric, condition.distance))
		return any_condition_holds(host, condition, a, b, rule);
	return relation_evaluate(
		condition.relation,
		matrix_in_metres(host, a, b, rule, condition.distance), a->dimension,
		b->dimension);
}

Matrix
metric_matrix(Host *host, Metric metric, Prepared *a, Prepared *b,
			  BoundaryRule rule, double snap)
{
	return snaps_in_metres(metric, snap)
			   ? matrix_in_metres(host, a, b, rule, snap)
			   : any_matrix(host, a, b, rule, snap);
}

/* Cells that lie in both shapes can be found around the smaller. */
static bool
snaps_around_second(const Prepared *a, const Prepared *b, CellSet cells)
{
	return (cells & CELLS_A_OUTSIDE_B) == 0 && is_larger(a, b);
}

StoredShape
metric_overlay(Host *host, Metric metric, Prepared *a, Prepared *b,
			   BoundaryRule rule, double snap, CellSet cells)
{
	const bool swaps = snaps_around_second(a, b, cells);
	Prepared *snapped[2];
	StoredShape overlay;

	if (metric == METRIC_SPHERE)
		return sphere_overlay_cells(host, a, b, rule, snap, cells);
	(snaps_in_metres(metric, snap) ? snap_in_metres : snap_pair_around)(
		host, swaps ? b : a, swaps ? a : b, snap, rule, snapped);
	overlay =
		overlay_cells(host, snapped[swaps], snapped[!swaps], rule, cells);
	snapped_free(snapped[swaps], a);
	snapped_free(snapped[!swaps], b);
	return overlay;
}

Prepared *
metric_snap_to_itself(Host *host, Metric metric, Prepared *shape, double snap)
{
	return snaps_in_metres(metric, snap)
			   ? snap_to_itself_in_metres(host, shape, snap)
			   : snap_to_itself(host, shape, snap);
}

bool
metric_within(Host *host, Metric metric, Prepared *a, Prepared *b,
			  double distance)
{
	if (metric == METRIC_SPHERE)
		return sphere_within_distance(host, a, b, distance);
	return snaps_in_metres(metric, distance)
			   ? lonlat_shapes_within(host, a, b, distance)
			   : shapes_within_distance(host, a, b, distance);
}

double
metric_distance(Host *host, Metric metric, Prepared *a, Prepared *b,
				double limit)
{
	if (metric == METRIC_PLANE && a->dimension == 0 && a->point_count == 1)
		return vertex_shape_distance(host, a->points[0].at, b, limit);
	if (metric == METRIC_LONLAT)
		return lonlat_shapes_distance(host, a, b, limit);

	/* To rule a shape out is much cheaper than to measure to it. */
	if (isfinite(limit) && !metric_within(host, metric, a, b, limit))
		return INFINITY;
	return any_shapes_distance(host, a, b);
}

double
metric_reach(Host *host, Metric metric, Prepared *part, const Prepared *target)
{
	if (metric == METRIC_SPHERE)
		return sphere_directed_hausdorff(host, part, target);
	return metric == METRIC_LONLAT
			   ? lonlat_directed_hausdorff(host, part, target)
			   : directed_hausdorff(host, part, target);
}

StoredShape
metric_area(Host *host, Metric metric, Prepared *shape)
{
	StoredShape whole;
	Shape view;
	StoredShape areas;

	if (metric != METRIC_SPHERE)
		return derive_area(host, shape);
	whole = sphere_overlay_cells(host, shape, shape, BOUNDARY_MOD2, 0,
								 CELL_BIT(CELL_II));
	view = stored_shape_view(whole);
	areas = derive_at_least(host, &view, 2);
	if (areas.bytes == NULL)
		return whole;
	host_release(host, whole.bytes);
	return areas;
}

StoredShape
metric_boundary(Host *host, Metric metric, Prepared *area)
{
	StoredShape stored;
	Prepared *dissolved;
	StoredShape boundary;

	if (metric != METRIC_SPHERE || !area->needs_union)
		return derive_boundary(host, area);

	/* An area that no one ring can enclose stays a collection. */
	stored = metric_area(host, metric, area);
	dissolved = prepare_any_stored(host, stored);
	boundary = sphere_overlay_cells(host, dissolved, dissolved, BOUNDARY_MOD2,
									0, CELL_BIT(CELL_BB));
	prepared_free(dissolved);
	host_release(host, stored.bytes);
	return boundary;
}

const Ruler *
metric_ruler(Metric metric)
{
	static const Ruler lonlat = {lonlat_distance, lonlat_direction};
	static const Ruler sphere = {degrees_distance, degrees_direction};

	if (metric == METRIC_PLANE)
		return NULL;
	return metric == METRIC_LONLAT ? &lonlat : &sphere;
}
