/*
 * condition.c
 *	  Relates two shapes under a distance.
 */
#include "snap/condition.h"

#include "prepared/facet_distance.h"
#include "prepared/point_locator.h"
#include "snap/snap.h"

static bool
end_search(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	return false;
}

/* Whether a shape is well inside or outside an area that is around it. */
static inline bool
is_clear_of_rings(Host *host, const Prepared *shape, Prepared *area,
				  double distance, int *depth)
{
	const Box window = box_expand(shape->box, distance);

	return !shape->needs_union && !area->needs_union &&
		   shape->dimension >= 0 && box_covers(area->area_box, window) &&
		   locate_box(host, area, window, depth);
}

/* This settles most pairs of a join, with no search for near vertices. */
static bool
outlines_are_apart(Host *host, Prepared *a, Prepared *b, double distance,
				   int *depth)
{
	return (b->dimension == 2 &&
			is_clear_of_rings(host, a, b, distance, depth)) ||
		   (a->dimension == 2 &&
			is_clear_of_rings(host, b, a, distance, depth));
}

bool
shapes_within_distance(Host *host, Prepared *a, Prepared *b, double distance)
{
	FacetVisitor visitor = {end_search, NULL, distance};
	int depth;

	if (!box_intersects(box_expand(a->box, distance), b->box))
		return false;
	if (outlines_are_apart(host, a, b, distance, &depth))
		return depth != 0;
	return (box_intersects(a->box, b->box) && relate_intersects(host, a, b)) ||
		   (distance > 0 && !visit_near_pairs(host, a, b, &visitor));
}

Matrix
snapped_matrix(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			   double snap)
{
	Prepared *snapped[2];
	Matrix matrix;
	int depth;

	if (snap == 0 || outlines_are_apart(host, a, b, snap, &depth))
		return relate_matrix(host, a, b, rule);
	snap_pair_locally(host, a, b, snap, rule, snapped);
	matrix = relate_matrix(host, snapped[0], snapped[1], rule);
	snapped_free(snapped[0], a);
	snapped_free(snapped[1], b);
	return matrix;
}

bool
snapped_condition_holds(Host *host, SpatialCondition condition, Prepared *a,
						Prepared *b, BoundaryRule rule)
{
	Prepared *snapped[2];
	bool holds;
	int depth;

	if (relation_is_intersects(condition.relation))
		return shapes_within_distance(host, a, b, condition.distance);
	if (outlines_are_apart(host, a, b, condition.distance, &depth))
		return relate_holds(host, a, b, rule, condition.relation);

	snap_pair_locally(host, a, b, condition.distance, rule, snapped);
	holds =
		relate_holds(host, snapped[0], snapped[1], rule, condition.relation);
	snapped_free(snapped[0], a);
	snapped_free(snapped[1], b);
	return holds;
}
