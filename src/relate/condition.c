/*
 * condition.c
 *	  Relates two shapes under a distance.
 */
#include "relate/condition.h"

#include "relate/facet_distance.h"
#include "relate/snap.h"

static bool
end_search(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	return false;
}

bool
shapes_within_distance(Host *host, Prepared *a, Prepared *b, double distance)
{
	FacetVisitor visitor = {end_search, NULL, distance};

	if (!box_intersects(box_expand(a->box, distance), b->box))
		return false;
	return (box_intersects(a->box, b->box) && relate_intersects(host, a, b)) ||
		   (distance > 0 && !visit_near_pairs(host, a, b, &visitor));
}

Matrix
snapped_matrix(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
			   double snap)
{
	Prepared *snapped[2];
	Matrix matrix;

	if (snap == 0)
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

	if (relation_is_intersects(condition.relation))
		return shapes_within_distance(host, a, b, condition.distance);

	snap_pair_locally(host, a, b, condition.distance, rule, snapped);
	holds =
		relate_holds(host, snapped[0], snapped[1], rule, condition.relation);
	snapped_free(snapped[0], a);
	snapped_free(snapped[1], b);
	return holds;
}
