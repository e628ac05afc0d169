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

	/* Set by labelling.  Rays that coincide get the same cells. */
	bool leads; /* it is the first of those that coincide */
	Cell on;
	Cell left;
	Cell right;
} Ray;

/* Not to be copied, since it may point into itself. */
typedef struct EdgeStar
{
	Host *host;
	Ray *rays; /* after labelling, anticlockwise from the x axis */
	size_t count;
	size_t capacity;
	int depths[2]; /* before the first ray */
	Cell centre;
	Matrix evidence; /* all cells that the node, rays and sectors lie in */
	Ray local[STAR_LOCAL_RAYS];
} EdgeStar;

extern void edge_star_start(EdgeStar *star, Host *host);
extern void edge_star_free(EdgeStar *star);

/* Finds the rays of all segments through the node. */
extern void edge_star_gather(EdgeStar *star, Prepared *const shapes[2],
							 const ExactPoint *node);

/* A direction in which a ray leaves a node, and the depths on its left. */
typedef struct LabelledDirection
{
	const Vertex *from;
	const Vertex *to;
	int depths[2];
} LabelledDirection;

/* Sorts and labels them.  A known direction, if any, spares a ray cast. */
extern void edge_star_label(EdgeStar *star, Prepared *const shapes[2],
							const ExactPoint *node, BoundaryRule rule,
							const LabelledDirection *known);

/* The leading ray in the direction of a segment that leaves the node. */
extern const Ray *edge_star_find(const EdgeStar *star, const Vertex *from,
								 const Vertex *to);

#endif /* DE9IM_EDGE_STAR_H */
