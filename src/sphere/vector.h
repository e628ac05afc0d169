/*
 * vector.h
 *	  Points of the sphere as unit vectors, and the great-circle arcs between.
 *
 * Lengths in this file are angles in radians, or chords of the unit sphere.
 * Rounding errors are a few nanometres on the Earth.
 */
#ifndef DE9IM_VECTOR_H
#define DE9IM_VECTOR_H

#include "geometry/box.h"

/* WGS 84's mean radius: the scale of charts.  Distances are in ellipsoid.h. */
#define EARTH_RADIUS 6371008.771415059

/* Degrees cannot name the points of a great circle; so near is as good. */
#define SPHERE_LEAST_SNAP 1e-6

#define ONE_DEGREE (M_PI / 180) /* in radians */

/* Searches divide the sphere as a cube around it is divided. */
#define CUBE_FACES 6

typedef struct Vector
{
	double x; /* towards longitude 0 on the equator */
	double y;
	double z; /* towards the North Pole */
} Vector;

static inline double
sphere_snap(double metres)
{
	return greater(metres, SPHERE_LEAST_SNAP);
}

static inline bool
vector_equal(Vector a, Vector b)
{
	return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline Vector
vector_add(Vector a, Vector b)
{
	return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vector
vector_subtract(Vector a, Vector b)
{
	return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vector
vector_scale(Vector v, double factor)
{
	return (Vector){v.x * factor, v.y * factor, v.z * factor};
}

static inline double
vector_dot(Vector a, Vector b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector
vector_cross(Vector a, Vector b)
{
	return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z,
					a.x * b.y - a.y * b.x};
}

static inline double
vector_length(Vector v)
{
	return sqrt(vector_dot(v, v));
}

/* A vector too short to have a direction gives the North Pole. */
static inline Vector
vector_normalize(Vector v)
{
	const double length = vector_length(v);

	return length > 0 ? vector_scale(v, 1 / length) : (Vector){0, 0, 1};
}

static inline double
chord_square(Vector a, Vector b)
{
	const Vector chord = vector_subtract(a, b);

	return vector_dot(chord, chord);
}

/* No less than the chord of the angle, whatever the rounding. */
static inline double
chord_bound(double angle)
{
	/* The sine is worth its cost only for a large angle. */
	return (angle < 0.1 ? angle : 2 * sin(lesser(angle, M_PI) / 2)) + 1e-14;
}

static inline double
vector_angle(Vector a, Vector b)
{
	return 2 * atan2(vector_length(vector_subtract(a, b)),
					 vector_length(vector_add(a, b)));
}

/* Twice the cross product, but accurate for ends that are close together. */
static inline Vector
arc_normal(Vector from, Vector to)
{
	return vector_cross(vector_add(from, to), vector_subtract(to, from));
}

/*
 * Where an arc meets a plane through the centre, given the heights of its ends
 * on either side.  The result is not a unit vector.
 */
static inline Vector
arc_cut(Vector from, double from_height, Vector to, double to_height)
{
	const double sum = fabs(from_height) + fabs(to_height);

	return vector_add(vector_scale(from, fabs(to_height) / sum),
					  vector_scale(to, fabs(from_height) / sum));
}

/* Whether the nearest point of the arc's circle is between its ends. */
static inline bool
arc_spans(Vector from, Vector to, Vector normal, Vector point)
{
	return vector_dot(vector_cross(normal, from), point) > 0 &&
		   vector_dot(vector_cross(normal, to), point) < 0;
}

/* The angle from a point to an arc, whose ends may be equal. */
extern double arc_distance(Vector from, Vector to, Vector point);

/*
 * The signed area of a spherical triangle.  Summed over a ring's edges, it is
 * the area on the ring's left, less 4 pi if the apex's antipode is there.
 */
extern double triangle_area(Vector apex, Vector from, Vector to);

/* How often such a sum says that the smaller side holds that antipode. */
extern int depth_from_area(double area);

/* One of a series of directions that no data has a reason to favour. */
extern Vector arbitrary_vector(int number);

/*
 * Gives each point of the sphere one name: a longitude above -180 and up to
 * 180, which is 0 at a pole.  A vertex within the least snap of a pole or the
 * antimeridian is put on it.  A latitude further past 90 is left there.
 */
extern Vertex normalize_degrees(Vertex degrees);

extern Vector vector_of_degrees(Vertex degrees);

/* The vector may have any length but 0. */
extern Vertex degrees_of_vector(Vector vector);

/* Which way an arc's circle runs at some place: a vector east and north. */
extern Vertex degrees_direction(Vertex from, Vertex to, Vertex place);

#endif /* DE9IM_VECTOR_H */
