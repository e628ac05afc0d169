/*
 * nearest.h
 *	  Distances to a shape's segments and points, in floating point.
 *
 * Coordinates are multiplied by a scale, a power of two that the caller picks
 * so that their squares neither overflow nor vanish.
 */
#ifndef DE9IM_NEAREST_H
#define DE9IM_NEAREST_H

#include "prepared/prepared.h"

/* A scaled segment; its ends are equal if it is a point. */
typedef struct LineSegment
{
	Vertex from;
	Vertex to;
} LineSegment;

/* The scale for work within a finite box. */
static inline double
scale_for_box(Box box)
{
	int exponent;

	frexp(box_magnitude(box), &exponent);
	return ldexp(1, (int) -lesser(greater(exponent, -1000), 1000));
}

static inline Vertex
vertex_scale(Vertex vertex, double scale)
{
	return (Vertex){vertex.x * scale, vertex.y * scale};
}

static inline Box
box_scale(Box box, double scale)
{
	return (Box){box.xmin * scale, box.ymin * scale, box.xmax * scale,
				 box.ymax * scale};
}

static inline Vertex
interpolate(Vertex from, Vertex to, double share)
{
	return (Vertex){from.x + share * (to.x - from.x),
					from.y + share * (to.y - from.y)};
}

extern double segment_distance(LineSegment segment, Vertex point);

/* The point is scaled already, and the shape is not empty. */
extern LineSegment nearest_segment(const Prepared *shape, double scale,
								   Vertex point);

#endif /* DE9IM_NEAREST_H */
