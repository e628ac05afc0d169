/*
 * box.h
 *	  Vertices and closed, axis-parallel boxes.
 */
#ifndef DE9IM_BOX_H
#define DE9IM_BOX_H

#include <math.h>
#include <stdbool.h>

typedef struct Vertex
{
	double x;
	double y;
} Vertex;

typedef enum Axis
{
	AXIS_X,
	AXIS_Y
} Axis;

typedef struct Box
{
	double xmin;
	double ymin;
	double xmax;
	double ymax;
} Box;

/* Meets no finite box, and lies in every box. */
#define EMPTY_BOX ((Box){INFINITY, INFINITY, -INFINITY, -INFINITY})

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double
lesser(double a, double b)
{
	return a < b ? a : b;
}

static inline double
greater(double a, double b)
{
	return a > b ? a : b;
}

static inline bool
vertex_equal(Vertex a, Vertex b)
{
	return (a.x == b.x) & (a.y == b.y);
}

static inline bool
vertex_is_finite(Vertex v)
{
	return isfinite(v.x) && isfinite(v.y);
}

/* By x, then by y: also the order of the points along any straight line. */
static inline int
vertex_compare(Vertex a, Vertex b)
{
	if (a.x != b.x)
		return a.x < b.x ? -1 : 1;
	return (a.y > b.y) - (a.y < b.y);
}

/* The step from one vertex to another, rounded. */
static inline Vertex
vertex_step(Vertex from, Vertex to)
{
	return (Vertex){to.x - from.x, to.y - from.y};
}

/*
 * How far along a segment, from 0 to 1, it is nearest to a point.  The steps
 * lead from its start to its end and to the point.  With no length, it is 0.
 */
static inline double
projection_share(Vertex along, Vertex offset)
{
	/* Keep the square of the length from overflow and underflow. */
	const double size = greater(fabs(along.x), fabs(along.y));
	const Vertex direction = size > 0x1p-400 && size < 0x1p400
								 ? along
								 : (Vertex){along.x / size, along.y / size};
	const double share = (offset.x * direction.x + offset.y * direction.y) /
						 (along.x * direction.x + along.y * direction.y);

	return share > 0 ? lesser(share, 1) : 0;
}

static inline Box
box_of_vertex(Vertex v)
{
	return (Box){v.x, v.y, v.x, v.y};
}

static inline Box
box_of_segment(Vertex a, Vertex b)
{
	return (Box){lesser(a.x, b.x), lesser(a.y, b.y), greater(a.x, b.x),
				 greater(a.y, b.y)};
}

static inline Box
box_union(Box a, Box b)
{
	return (Box){lesser(a.xmin, b.xmin), lesser(a.ymin, b.ymin),
				 greater(a.xmax, b.xmax), greater(a.ymax, b.ymax)};
}

/* The common part of two boxes that meet. */
static inline Box
box_intersection(Box a, Box b)
{
	return (Box){greater(a.xmin, b.xmin), greater(a.ymin, b.ymin),
				 lesser(a.xmax, b.xmax), lesser(a.ymax, b.ymax)};
}

static inline bool
box_is_empty(Box box)
{
	return box.xmin > box.xmax;
}

static inline bool
box_equal(Box a, Box b)
{
	return a.xmin == b.xmin && a.ymin == b.ymin && a.xmax == b.xmax &&
		   a.ymax == b.ymax;
}

static inline bool
box_intersects(Box a, Box b)
{
	return a.xmin <= b.xmax && b.xmin <= a.xmax && a.ymin <= b.ymax &&
		   b.ymin <= a.ymax;
}

/* The same, for a loop in which the answer cannot be predicted. */
static inline bool
box_intersects_branchless(Box a, Box b)
{
	return (a.xmin <= b.xmax) & (b.xmin <= a.xmax) & (a.ymin <= b.ymax) &
		   (b.ymin <= a.ymax);
}

static inline bool
box_covers(Box outer, Box inner)
{
	return outer.xmin <= inner.xmin && inner.xmax <= outer.xmax &&
		   outer.ymin <= inner.ymin && inner.ymax <= outer.ymax;
}

static inline bool
box_covers_vertex(Box box, Vertex v)
{
	return box_covers(box, box_of_vertex(v));
}

/* The greatest size of a coordinate. */
static inline double
box_magnitude(Box box)
{
	return greater(greater(-box.xmin, box.xmax), greater(-box.ymin, box.ymax));
}

/* How far apart the boxes are, along each axis. */
static inline Vertex
boxes_gap(Box a, Box b)
{
	return (Vertex){greater(greater(a.xmin - b.xmax, b.xmin - a.xmax), 0),
					greater(greater(a.ymin - b.ymax, b.ymin - a.ymax), 0)};
}

static inline Vertex
box_gap(Box box, Vertex v)
{
	return boxes_gap(box, box_of_vertex(v));
}

#endif /* DE9IM_BOX_H */
