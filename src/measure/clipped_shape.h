/*
 * clipped_shape.h
 *	  The part of a shape that lies in a box, scaled as in nearest.h.
 */
#ifndef DE9IM_CLIPPED_SHAPE_H
#define DE9IM_CLIPPED_SHAPE_H

#include "measure/nearest.h"

typedef struct ClippedShape
{
	Host *host;
	Prepared *whole;
	double scale;

	/* Set by clip_shape. */
	Box box;
	ARRAY(LineSegment) segments;
	ARRAY(Vertex) corners;	/* their convex hull holds all that is left */
	ARRAY(Vertex) vertices; /* the corners that are the shape's own */
} ClippedShape;

/* Replaces the result of any earlier call. */
extern void clip_shape(ClippedShape *clipped, Box limits);
extern void clipped_shape_free(ClippedShape *clipped);

/* Whether the scaled point is in the whole shape's area. */
extern bool clipped_area_has(ClippedShape *clipped, Vertex point);

static inline double
along(Axis axis, Vertex vertex)
{
	return axis == AXIS_X ? vertex.x : vertex.y;
}

static inline double
across(Axis axis, Vertex vertex)
{
	return axis == AXIS_X ? vertex.y : vertex.x;
}

static inline Vertex
vertex_on(Axis axis, double place, double offset)
{
	return axis == AXIS_X ? (Vertex){place, offset} : (Vertex){offset, place};
}

static inline Vertex
low_corner(Box box)
{
	return (Vertex){box.xmin, box.ymin};
}

static inline Vertex
high_corner(Box box)
{
	return (Vertex){box.xmax, box.ymax};
}

#endif /* DE9IM_CLIPPED_SHAPE_H */
