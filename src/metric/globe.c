/*
 * globe.c
 *	  The metric of geography.  sphere/README.md explains the method.
 */
#include "metric/metric.h"

#include "graph/derive.h"
#include "sphere/bounds.h"
#include "sphere/ellipsoid.h"
#include "sphere/make_valid.h"
#include "sphere/overlay.h"
#include "sphere/prepare.h"
#include "sphere/proximity.h"
#include "sphere/reach.h"
#include "sphere/relate.h"
#include "sphere/shared.h"
#include "sphere/validate.h"

/* No algorithm looks further from its focus than so many snaps. */
#define SNAPS_OF_MARGIN 4

/* The boxes may be nearer the other way round the globe. */
static inline double
globe_box_distance(Box a, Box b)
{
	const double turn = a.xmin < b.xmin ? 360 : -360;
	const Box turned = {a.xmin + turn, a.ymin, a.xmax + turn, a.ymax};

	return lonlat_box_distance(
		boxes_gap(turned, b).x < boxes_gap(a, b).x ? turned : a, b);
}

static void
globe_node_distances(const Box *from, const BoxNode *node,
					 double distances[BOXTREE_FANOUT])
{
	for (uint32_t i = 0; i < BOXTREE_FANOUT; i++)
	{
		const Box box = boxnode_get(node, i);

		distances[i] =
			box_is_empty(box) ? INFINITY : globe_box_distance(*from, box);
	}
}

static StoredShape
globe_area(Host *host, Prepared *shape)
{
	return keep_only_areas(host, sphere_overlay_cells(host, shape, shape,
													  BOUNDARY_MOD2, 0,
													  CELL_BIT(CELL_II)));
}

static StoredShape
globe_boundary(Host *host, Prepared *area)
{
	StoredShape stored;
	Prepared *dissolved;
	StoredShape boundary;

	if (!area->needs_union)
		return derive_boundary(host, area);

	/* An area that no one ring can enclose stays a collection. */
	stored = globe_area(host, area);
	dissolved = prepare_any_stored(host, stored);
	boundary = sphere_overlay_cells(host, dissolved, dissolved, BOUNDARY_MOD2,
									0, CELL_BIT(CELL_BB));
	prepared_free(dissolved);
	host_release(host, stored.bytes);
	return boundary;
}

static Chart
globe_chart_around(Host *host, const Prepared *focus, double snap)
{
	return chart_around(host, focus, SNAPS_OF_MARGIN * snap);
}

static Chart
globe_chart_at(Host *host, int32_t srid, Vertex focus, double snap)
{
	Chart chart = chart_of_cap(host, srid,
							   (Cap){vector_of_degrees(focus),
									 SNAPS_OF_MARGIN * snap / EARTH_RADIUS});

	chart_fit_ellipsoid(&chart);
	return chart;
}

static Matrix
globe_overlay_each_cell(Host *host, Prepared *a, Prepared *b, double snap,
						CellSet cells, StoredShape parts[CELL_EE])
{
	sphere_overlay_each_cell(host, a, b, snap, cells, parts);
	return sphere_matrix(host, a, b, BOUNDARY_MOD2, snap);
}

const Metric globe_metric = {
	.in_metres = true,
	.coordinate_length = EQUATOR_DEGREE,
	.least_snap = SPHERE_LEAST_SNAP,
	.range = {-INFINITY, -INFINITY, INFINITY, INFINITY},
	.ruler = &(const Ruler){degrees_distance, degrees_direction},
	.compute_box = sphere_compute_box,
	.prepare = sphere_prepare,
	.validate = sphere_validate,
	.make_valid = sphere_make_valid,
	.find_loops = sphere_find_loops,
	.repair_rounding = sphere_make_valid,
	.expand = sphere_box_expand,
	.box_distance = globe_box_distance,
	.holds = sphere_condition_holds,
	.matrix = sphere_matrix,
	.within = sphere_within_distance,
	.distance = sphere_distance,
	.reach = sphere_directed_hausdorff,
	.overlay = sphere_overlay_cells,
	.area = globe_area,
	.boundary = globe_boundary,
	.append_outline = sphere_append_outline,
	.cover_add = sphere_cover_add,
	.cover_gaps = sphere_cover_gaps,
	.cover_outline = sphere_cover_chart,
	.chart_around = globe_chart_around,
	.chart_at = globe_chart_at,
	.overlay_each_cell = globe_overlay_each_cell,
	.store_snapped = sphere_store_snapped,
	.flatten_pair = sphere_flatten_pair,
	.shared_measure = sphere_shared_measure,
	.node_distances = globe_node_distances,
};
