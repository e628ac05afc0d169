/*
 * shape_distance.c
 *	  The distance between two shapes, by branch and bound.
 */
#include "measure/shape_distance.h"

#include "prepared/facet_distance.h"
#include "prepared/point_locator.h"
#include "relate/relate.h"
#include "measure/nearest.h"

/* Usually more than the error of a distance in floating point. */
#define ESTIMATE_SLACK (1 + 0x1p-30)

/* An exact distance is costly, so it waits until no nearer pair is found. */
typedef struct LeastDistance
{
	double settled;
	bool has_waiting;
	LineSegment segment;
	Vertex vertex;
} LeastDistance;

static void
settle_waiting(LeastDistance *least, double limit)
{
	const LineSegment segment = least->segment;

	if (least->has_waiting && segment_within_distance(segment.from, segment.to,
													  least->vertex, limit))
		least->settled = lesser(
			least->settled,
			least_segment_distance(segment.from, segment.to, least->vertex));
}

static bool
lower_distance(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	LeastDistance *least = visitor->context;
	const LineSegment segment = {facet->ends[0], facet->ends[1]};
	const double estimate = segment_distance(segment, vertex) * ESTIMATE_SLACK;

	if (estimate < visitor->distance &&
		segment_within_distance(segment.from, segment.to, vertex, estimate))
		visitor->distance = estimate;
	settle_waiting(least, visitor->distance);
	*least = (LeastDistance){least->settled, true, segment, vertex};

	/* Of a settled distance, only what is strictly less is of interest. */
	if (least->settled <= visitor->distance)
		visitor->distance = nextafter(least->settled, 0);
	return true;
}

double
shapes_distance(Host *host, Prepared *a, Prepared *b)
{
	LeastDistance least = {INFINITY};
	FacetVisitor visitor = {lower_distance, &least, DBL_MAX};

	if (relate_intersects(host, a, b))
		return 0;
	visit_near_pairs(host, a, b, &visitor);
	settle_waiting(&least, visitor.distance);
	return least.settled;
}

double
vertex_shape_distance(Host *host, Vertex point, Prepared *shape, double limit)
{
	const double scale =
		scale_for_box(box_union(shape->box, box_of_vertex(point)));
	const LineSegment nearest =
		nearest_segment(shape, scale, vertex_scale(point, scale));
	const Vertex from = vertex_scale(nearest.from, 1 / scale);
	const Vertex to = vertex_scale(nearest.to, 1 / scale);

	if (shape->dimension == 2 && locate_vertex(host, shape, point).depth != 0)
		return 0;
	return segment_within_distance(from, to, point, limit)
			   ? least_segment_distance(from, to, point)
			   : INFINITY;
}
