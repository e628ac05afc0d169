/*
 * extreme_vertices.h
 *	  A shape's outermost vertices in many directions: a coarse convex hull.
 */
#ifndef DE9IM_EXTREME_VERTICES_H
#define DE9IM_EXTREME_VERTICES_H

#include "prepared/prepared.h"

#define EXTREME_DIRECTIONS 32

/*
 * From any place, one of them is within 1% of the farthest point's distance.
 */
typedef struct ExtremeVertices
{
	int count;
	Vertex at[EXTREME_DIRECTIONS];
} ExtremeVertices;

/* The shape is not empty. */
extern ExtremeVertices find_extreme_vertices(Host *host,
											 const Prepared *shape);

/*
 * A lower bound on directed_hausdorff from the shape to anything in the box.
 */
extern double hausdorff_lower_bound(const ExtremeVertices *extremes, Box box);

#endif /* DE9IM_EXTREME_VERTICES_H */
