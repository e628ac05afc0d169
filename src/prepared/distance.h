/*
 * distance.h
 *	  Decides exactly whether things are within a distance of each other.
 *
 * A distance is not negative and not NaN, and the test includes it.
 */
#ifndef DE9IM_DISTANCE_H
#define DE9IM_DISTANCE_H

#include <float.h>

#include "prepared/prepared.h"

/* Far above the relative error of the few operations in each filter. */
#define FILTER_MARGIN 0x1p-48

/* Far above the absolute error of products that underflow. */
#define FILTER_FLOOR 0x1p-900

/* Compares two rounded squares.  False if the larger has overflowed. */
static inline bool
is_surely_less(double smaller, double larger)
{
	return smaller * (1 + FILTER_MARGIN) + FILTER_FLOOR < larger &&
		   larger <= DBL_MAX;
}

/* In floating point, and so rounded. */
static inline double
squared_distance(Vertex a, Vertex b)
{
	return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Above the rounded square of any distance that is within this one. */
static inline double
squared_limit(double distance)
{
	return distance * distance * (1 + 0x1p-40) + FILTER_FLOOR;
}

extern bool vertices_within_distance(Vertex a, Vertex b, double distance);

/* The segment's ends may be equal. */
extern bool segment_within_distance(Vertex from, Vertex to, Vertex vertex,
									double distance);

/* The least double for which that holds: the distance, rounded up. */
extern double least_segment_distance(Vertex from, Vertex to, Vertex vertex);
extern double least_vertex_distance(Vertex a, Vertex b);

/* The sign of the dot product of a1 - a0 and b1 - b0. */
extern int dot_sign(Vertex a0, Vertex a1, Vertex b0, Vertex b1);

/*
 * A finite box that holds every point within the distance of this one.  An
 * empty box stays empty.
 */
static inline Box
box_expand(Box box, double distance)
{
	/* The margin makes up for the rounding of each sum below. */
	const double size = greater(greater(fabs(box.xmin), fabs(box.xmax)),
								greater(fabs(box.ymin), fabs(box.ymax)));
	const double margin = distance + (size + distance) * 0x1p-51;

	if (distance == 0 || box_is_empty(box))
		return box;
	return (Box){greater(box.xmin - margin, -DBL_MAX),
				 greater(box.ymin - margin, -DBL_MAX),
				 lesser(box.xmax + margin, DBL_MAX),
				 lesser(box.ymax + margin, DBL_MAX)};
}

#endif /* DE9IM_DISTANCE_H */
