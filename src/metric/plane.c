/*
 * plane.c
 *	  The metric of the Euclidean plane, which is exact.
 */
#include "metric/plane.h"

#include "snap/snap.h"
#include "graph/parts.h"
#include "graph/snapped_shape.h"
#include "measure/reach.h"
#include "measure/shape_distance.h"
#include "measure/shared.h"
#include "valid/enclosed_area.h"
#include "valid/make_valid.h"
#include "valid/rounding.h"

bool
plane_compute_box(Host *host, const Shape *shape, Box *box, ShapeError *fault)
{
	return shape_compute_box(shape, box, fault);
}

/* Rounded well down, so that a tie for the nearest is not pruned. */
static double
plane_box_distance(Box a, Box b)
{
	const Vertex gap = boxes_gap(a, b);
	const double squared = gap.x * gap.x + gap.y * gap.y;

	return (isnormal(squared) ? sqrt(squared) : greater(gap.x, gap.y)) *
		   (1 - 1e-12);
}

/* The square of a difference of floats cannot overflow or underflow. */
static void
plane_node_distances(const Box *from, const BoxNode *node,
					 double distances[BOXTREE_FANOUT])
{
#ifdef __SSE2__
#pragma GCC unroll 4
	for (int i = 0; i < BOXTREE_FANOUT; i += 2)
	{
		const __m128d x =
			_mm_max_pd(_mm_max_pd(_mm_loadu_pd(&node->xmin[i]) - from->xmax,
								  from->xmin - _mm_loadu_pd(&node->xmax[i])),
					   _mm_setzero_pd());
		const __m128d y =
			_mm_max_pd(_mm_max_pd(_mm_loadu_pd(&node->ymin[i]) - from->ymax,
								  from->ymin - _mm_loadu_pd(&node->ymax[i])),
					   _mm_setzero_pd());

		_mm_storeu_pd(&distances[i], _mm_sqrt_pd(x * x + y * y) * (1 - 1e-12));
	}
#else
	for (uint32_t i = 0; i < BOXTREE_FANOUT; i++)
		distances[i] = plane_box_distance(*from, boxnode_get(node, i));
#endif
}

StoredShape
overlay_snapped(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
				double snap, CellSet cells, SnapAround snap_around)
{
	/* Cells that lie in both shapes can be found around the smaller. */
	const bool swaps =
		(cells & CELLS_A_OUTSIDE_B) == 0 && prepared_is_larger(a, b);
	Prepared *snapped[2];
	StoredShape overlay;

	snap_around(host, swaps ? b : a, swaps ? a : b, snap, rule, snapped);
	overlay =
		overlay_cells(host, snapped[swaps], snapped[!swaps], rule, cells);
	snapped_free(snapped[swaps], a);
	snapped_free(snapped[!swaps], b);
	return overlay;
}

static StoredShape
plane_overlay(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			  double snap, CellSet cells)
{
	return overlay_snapped(host, a, b, rule, snap, cells, snap_pair_around);
}

static Matrix
plane_overlay_each_cell(Host *host, Prepared *a, Prepared *b, double snap,
						CellSet cells, StoredShape parts[CELL_EE])
{
	Prepared *snapped[2];
	Matrix matrix;

	snap_pair(host, a, b, snap, snapped);
	overlay_each_cell(host, snapped[0], snapped[1], cells, parts);
	matrix = relate_matrix(host, snapped[0], snapped[1], BOUNDARY_MOD2);
	snapped_free(snapped[0], a);
	snapped_free(snapped[1], b);
	return matrix;
}

static void
plane_store_snapped(Host *host, Prepared *a, Prepared *b, double snap,
					StoredShape stored[2])
{
	Prepared *const shapes[2] = {a, b};
	Prepared *snapped[2];

	snap_pair(host, a, b, snap, snapped);
	for (int i = 0; i < 2; i++)
	{
		stored[i] = snapped[i] == shapes[i]
						? NO_SHAPE
						: store_snapped(host, snapped[i], shapes[i]);
		snapped_free(snapped[i], shapes[i]);
	}
}

static bool
plane_flatten_pair(Host *host, Prepared *a, Prepared *b, double snap,
				   Prepared *flat[2])
{
	snap_pair(host, a, b, snap, flat);
	return true;
}

void
plane_cover_add(AreaCover *cover, const Prepared *area)
{
	edge_sum_add(&cover->edges, area);
}

StoredShapeList
gaps_in_outline(Host *host, AreaCover *cover, int32_t srid, Prepared *outline)
{
	Host *lasting = cover->edges.host;
	const Shape faces = stored_shape_view(overlay_gaps(host, outline));
	ShapeCursor cursor = shape_walk(&faces);
	Element face;
	StoredShapeList gaps = {0};

	edge_sum_free(&cover->edges);
	while (shape_next(&cursor, &face))
	{
		host_poll_at(host, gaps.count);
		if (face.vertex_count > 0)
			*ARRAY_PUSH(lasting, gaps) =
				derive_element(lasting, srid, &faces, &face);
	}
	return gaps;
}

static Prepared *
plane_cover_outline(Host *host, AreaCover *cover, int32_t srid, double snap,
					Chart *chart)
{
	return snap_to_itself(host, edge_sum_finish(&cover->edges), snap);
}

static StoredShapeList
plane_cover_gaps(Host *host, AreaCover *cover, int32_t srid, double snap)
{
	return gaps_in_outline(host, cover, srid,
						   plane_cover_outline(host, cover, srid, snap, NULL));
}

const Metric plane_metric = {
	.has_straight_edges = true,
	.coordinate_length = 1,
	.range = {-INFINITY, -INFINITY, INFINITY, INFINITY},
	.compute_box = plane_compute_box,
	.prepare = prepare_shape,
	.validate = validate_shape,
	.make_valid = make_valid,
	.find_loops = find_loops,
	.repair_rounding = repair_rounding,
	.expand = box_expand,
	.box_distance = plane_box_distance,
	.holds = condition_holds,
	.matrix = snapped_matrix,
	.within = shapes_within_distance,
	.distance = shapes_distance,
	.reach = directed_hausdorff,
	.overlay = plane_overlay,
	.area = derive_area,
	.boundary = derive_boundary,
	.append_outline = append_outline,
	.cover_add = plane_cover_add,
	.cover_gaps = plane_cover_gaps,
	.cover_outline = plane_cover_outline,
	.snap_to_itself = snap_to_itself,
	.overlay_each_cell = plane_overlay_each_cell,
	.store_snapped = plane_store_snapped,
	.flatten_pair = plane_flatten_pair,
	.shared_measure = shared_measure,
	.node_distances = plane_node_distances,
};
