/*
 * edge_star.h
 *	  The neighbourhood of a node: the rays that leave it along the segments of
 *	  two shapes, and the sectors between them.
 */
#ifndef DE9IM_EDGE_STAR_H
#define DE9IM_EDGE_STAR_H

#include "prepared/prepared.h"
#include "geometry/exact_point.h"
#include "matrix/matrix.h"

#define STAR_LOCAL_RAYS 16

typedef struct Ray
{
	/* Its direction: the ends of a segment, in either order. */
	const Vertex *from;
	const Vertex *to;
	uint8_t shape; /* 0 for a, 1 for b */
	int step;	   /* in that shape's depth, when passed anticlockwise */
	bool lower;	   /* its angle is above 180 degrees, and up to 360 */
	bool leads;	   /* once sorted: it is the first of those that coincide */
} Ray;

/* Not to be copied, since it may point into itself. */
typedef struct EdgeStar
{
	Host *host;
	Ray *rays; /* after labelling, anticlockwise from the x axis */
	size_t count;
	size_t capacity;
	Matrix evidence; /* all cells that the node, rays and sectors lie in */
	Ray local[STAR_LOCAL_RAYS];
} EdgeStar;

extern void edge_star_start(EdgeStar *star, Host *host);
extern void edge_star_free(EdgeStar *star);

/* Finds the rays of all segments through the node. */
extern void edge_star_gather(EdgeStar *star, Prepared *const shapes[2],
							 const ExactPoint *node);

/* Sorts the rays, and finds the evidence. */
extern void edge_star_label(EdgeStar *star, Prepared *const shapes[2],
							const ExactPoint *node, BoundaryRule rule);

#endif /* DE9IM_EDGE_STAR_H */
