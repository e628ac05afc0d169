/*
 * voronoi.h
 *	  Exact predicates on the Voronoi diagram of a snap's sites.
 *
 * Of sites equally far, the first in vertex_compare order counts as nearer.
 * That is a symbolic perturbation: all the answers fit one diagram, in which
 * no four regions meet.
 */
#ifndef DE9IM_VORONOI_H
#define DE9IM_VORONOI_H

#include "geometry/box.h"

/* Whether site a is nearer to the place than site b. */
extern bool voronoi_is_nearer(Vertex place, Vertex a, Vertex b);

/*
 * Whether the line through a segment runs through the region of a site, in the
 * diagram of it and two others, whose feet on the line are before and after
 * its own.
 */
extern bool voronoi_region_meets_line(const Vertex segment[2], Vertex before,
									  Vertex site, Vertex after);

/*
 * Whether another site is nearer wherever the line is within the radius of a
 * site.  Their feet on the line are different.
 */
extern bool voronoi_excludes(const Vertex segment[2], Vertex site,
							 Vertex other, double radius);

#endif /* DE9IM_VORONOI_H */
