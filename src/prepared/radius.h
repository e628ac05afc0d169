/*
 * radius.h
 *	  A distance around a place, in the coordinates' own unit or in metres.
 */
#ifndef DE9IM_RADIUS_H
#define DE9IM_RADIUS_H

#include "prepared/lonlat.h"

typedef struct Radius
{
	double length;
	bool in_metres; /* the coordinates are then longitude and latitude */
} Radius;

/* Zero is the same in any unit, and is decided exactly. */
static inline bool
radius_is_planar(Radius radius)
{
	return !radius.in_metres || radius.length == 0;
}

static inline bool
vertices_within_radius(Vertex a, Vertex b, Radius radius)
{
	return radius_is_planar(radius)
			   ? vertices_within_distance(a, b, radius.length)
			   : lonlat_distance(a, b) <= radius.length;
}

static inline bool
segment_within_radius(Vertex from, Vertex to, Vertex vertex, Radius radius)
{
	return radius_is_planar(radius)
			   ? segment_within_distance(from, to, vertex, radius.length)
			   : lonlat_segment_distance(from, to, vertex) <= radius.length;
}

static inline Box
box_expand_by_radius(Box box, Radius radius)
{
	return radius_is_planar(radius) ? box_expand(box, radius.length)
									: lonlat_expand(box, radius.length);
}

/* A planar distance that is at least the radius, anywhere in the box. */
static inline double
radius_bound(Radius radius, Box box)
{
	return radius_is_planar(radius) ? radius.length
									: lonlat_degrees(box, radius.length);
}

/* The distance between two vertices, in the radius's unit. */
static inline double
radius_measure(Radius radius, Vertex a, Vertex b)
{
	return radius.in_metres ? lonlat_distance(a, b)
							: hypot(b.x - a.x, b.y - a.y);
}

#endif /* DE9IM_RADIUS_H */
