/*
 * shape_distance.c
 *	  The distance between two shapes, by branch and bound.
 */
#include "measure/shape_distance.h"

#include "relate/facet_distance.h"
#include "relate/relate.h"

/* From here on, only a pair that is strictly nearer is of interest. */
static bool
lower_distance(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	double *least = visitor->context;

	*least = least_segment_distance(facet->ends[0], facet->ends[1], vertex);
	visitor->distance = nextafter(*least, 0);
	return true;
}

double
shapes_distance(Host *host, Prepared *a, Prepared *b)
{
	double least = INFINITY;
	FacetVisitor visitor = {lower_distance, &least, DBL_MAX};

	if (relate_intersects(host, a, b))
		return 0;
	visit_near_pairs(host, a, b, &visitor);
	return least;
}
