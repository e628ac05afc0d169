/*
 * corners.h
 *	  The vertices of a shape that do not depend on how it was written.
 */
#ifndef DE9IM_CORNERS_H
#define DE9IM_CORNERS_H

#include "geometry/host.h"
#include "geometry/shape.h"

typedef struct Corner
{
	Vertex vertex;
	size_t degree; /* the number of different segments that end here */
	int dimension; /* the highest of the elements that have it */
} Corner;

typedef ARRAY(Corner) CornerList;

/*
 * All vertices but those in the middle of a straight run, in vertex_compare
 * order.  Direction, ring start, member order, repeated vertices and vertices
 * added exactly on an edge make no difference.
 */
extern CornerList shape_corners(Host *host, const Shape *shape);

#endif /* DE9IM_CORNERS_H */
