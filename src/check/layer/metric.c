/*
 * metric.c
 *	  Passes each operation on to the plain C function for the metric.
 */
#include "postgres.h"

#include "relate/snap.h"
#include "measure/lonlat_measure.h"
#include "measure/reach.h"
#include "measure/shape_distance.h"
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
	return snaps_in_metres(metric, distance) ? lonlat_expand(box, distance)
											 : window_around(box, distance);
}

/* Rounded well down, so that a row that ties for the nearest is not pruned. */
double
metric_box_distance(Metric metric, Box a, Box b)
{
	const double x = greater(greater(a.xmin - b.xmax, b.xmin - a.xmax), 0);
	const double y = greater(greater(a.ymin - b.ymax, b.ymin - a.ymax), 0);
	const double squared = x * x + y * y;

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
		return condition_holds(host, condition, a, b, rule);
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
			   : snapped_matrix(host, a, b, rule, snap);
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

	/* To rule a shape out is much cheaper than to measure to it. */
	if (isfinite(limit) && !metric_within(host, metric, a, b, limit))
		return INFINITY;
	return metric == METRIC_LONLAT ? lonlat_shapes_distance(host, a, b)
								   : shapes_distance(host, a, b);
}

double
metric_reach(Host *host, Metric metric, Prepared *part, const Prepared *target)
{
	return metric == METRIC_LONLAT
			   ? lonlat_directed_hausdorff(host, part, target)
			   : directed_hausdorff(host, part, target);
}
