/*
 * ellipsoid.c
 *	  Metres on the WGS 84 ellipsoid, between points and great-circle arcs.
 *
 * Up to 1,900 km, a geodesic is as long as the circular arc that has its chord
 * and the surface's curvature along it.  PROJ measures the longer ones.
 */
#include "sphere/ellipsoid.h"

/* Points are near if their chord on the unit sphere is shorter than this. */
#define NEAR_CHORD 0.3
#define NEAR_SQUARE (NEAR_CHORD * NEAR_CHORD)

/* The circular arc's error, over its length and the unit chord's 4th power. */
#define ARC_ERROR 1e-4

/* The error of Andoyer's formula over its length, far from antipodes. */
#define FIRST_ORDER_ERROR 2e-5

/* In metres: more than rounding does to a distance, here or in PROJ. */
#define ROUNDING_ERROR 5e-8

static inline double
prime_vertical_share(double squared_sine)
{
	return 1 / sqrt(1 - WGS84_E2 * squared_sine);
}

/* In space, with the major axis as the unit. */
static inline Vector
surface_point(Vector normal)
{
	return vector_scale(
		(Vector){normal.x, normal.y, normal.z * (1 - WGS84_E2)},
		prime_vertical_share(normal.z * normal.z));
}

/* The points are not antipodes. */
static double
circular_length(Vector a, Vector b)
{
	const Vector chord = vector_subtract(surface_point(a), surface_point(b));
	const Vector middle = vector_add(a, b);
	const double square = vector_dot(chord, chord);
	double curvature;

	if (square == 0)
		return 0;
	curvature =
		(1 + WGS84_E2 / (1 - WGS84_E2) * chord.z * chord.z / square) /
		prime_vertical_share(middle.z * middle.z / vector_dot(middle, middle));
	return 2 * WGS84_MAJOR * asin(sqrt(square) * curvature / 2) / curvature;
}

/* Andoyer's formula, which is of the first order in the flattening. */
static DistanceBounds
first_order_bounds(Vector a, Vector b)
{
	/* These two are squares, and are of half the angle. */
	const double sine = chord_square(a, b) / 4;
	const double cosine = 1 - sine;
	const double half_angle = asin(sqrt(sine));
	const double ratio = 3 * sqrt(sine * cosine) / half_angle;
	const double length =
		2 * WGS84_MAJOR * half_angle *
		(1 + WGS84_FLATTENING / 8 *
				 ((ratio - 1) * (a.z + b.z) * (a.z + b.z) / cosine -
				  (ratio + 1) * (a.z - b.z) * (a.z - b.z) / sine));
	const double error = length * FIRST_ORDER_ERROR / sqrt(cosine);

	return (DistanceBounds){length - error, length + error};
}

DistanceBounds
ellipsoid_bounds(Vector a, Vector b)
{
	const double square = chord_square(a, b);
	double length;
	double error;

	if (square > 3.99)
		return (DistanceBounds){0, INFINITY};
	if (square > 0.5)
		return first_order_bounds(a, b);
	length = circular_length(a, b);
	error = length * ARC_ERROR * square * square + ROUNDING_ERROR;
	return (DistanceBounds){length - error, length + error};
}

double
ellipsoid_distance(Vector a, Vector b)
{
	return chord_square(a, b) < NEAR_SQUARE
			   ? circular_length(a, b)
			   : geodesic_length(degrees_of_vector(a), degrees_of_vector(b));
}

double
degrees_distance(Vertex a, Vertex b)
{
	return ellipsoid_distance(vector_of_degrees(a), vector_of_degrees(b));
}

/*
 * The point of a great circle that is nearest to a near point.  The foot on
 * the sphere is off by under 1% of the distance, which one Gauss-Newton step
 * mends.
 */
static Vector
foot_on_circle(Vector pole, Vector point)
{
	const Vector foot = vector_normalize(
		vector_subtract(point, vector_scale(pole, vector_dot(pole, point))));
	const Vector along = vector_cross(pole, foot);
	const double share = prime_vertical_share(foot.z * foot.z);
	const Vector at = surface_point(foot);

	/* The derivative of surface_point. */
	const Vector tangent = vector_add(
		vector_scale((Vector){along.x, along.y, along.z * (1 - WGS84_E2)},
					 share),
		vector_scale(at, WGS84_E2 * foot.z * along.z * share * share));
	const double step =
		vector_dot(vector_subtract(surface_point(point), at), tangent) /
		vector_dot(tangent, tangent);

	return vector_normalize(vector_add(foot, vector_scale(along, step)));
}

typedef struct ArcSample
{
	Vector at;
	double metres;
} ArcSample;

/*
 * Far from an arc, the distance may have several minima along it.  But its
 * second derivative is at most the cotangent of its angle, and a little for
 * the flattening.  That bounds how far it can dip between two samples.
 */
static bool
may_dip_below(ArcSample a, ArcSample b, double least)
{
	const double span = vector_angle(a.at, b.at);
	const double at_ends = lesser(a.metres, b.metres);
	const double angle =
		greater(at_ends / GREATEST_RADIUS - span / 2, 0.9 * NEAR_CHORD);
	const double bend = greater(1 / tan(angle), 0) + 0.05;

	return at_ends - GREATEST_RADIUS * bend * span * span / 8 <
		   least * (1 - ELLIPSOID_ERROR / 2);
}

static double
lower_between(ArcSample a, ArcSample b, Vector point, double least)
{
	ArcSample middle;

	if (!may_dip_below(a, b, least))
		return least;
	middle.at = vector_normalize(vector_add(a.at, b.at));
	middle.metres = ellipsoid_distance(middle.at, point);
	least = lesser(least, middle.metres);
	if (a.metres == b.metres)
		return lesser(lower_between(a, middle, point, least),
					  lower_between(b, middle, point, least));
	least = lower_between(a.metres < b.metres ? a : b, middle, point, least);
	return lower_between(a.metres < b.metres ? b : a, middle, point, least);
}

/* The further end is measured only if it can matter. */
static double
far_arc_distance(Vector from, Vector to, Vector point)
{
	const double bounds[2] = {ellipsoid_bounds(from, point).least,
							  ellipsoid_bounds(to, point).least};
	const int first = bounds[1] < bounds[0];
	ArcSample ends[2] = {{from, bounds[0]}, {to, bounds[1]}};

	ends[first].metres = ellipsoid_distance(ends[first].at, point);
	if (ends[first].metres < bounds[!first] &&
		!may_dip_below(ends[0], ends[1], ends[first].metres))
		return ends[first].metres;
	ends[!first].metres = ellipsoid_distance(ends[!first].at, point);
	return lower_between(ends[0], ends[1], point,
						 lesser(ends[0].metres, ends[1].metres));
}

double
ellipsoid_arc_distance(Vector from, Vector to, Vector point)
{
	const Vector normal = arc_normal(from, to);
	const double height = vector_dot(normal, point);
	const double squares[2] = {chord_square(from, point),
							   chord_square(to, point)};
	const double nearer = lesser(squares[0], squares[1]);
	double least = INFINITY;

	if (height * height < NEAR_SQUARE * vector_dot(normal, normal))
	{
		const Vector foot = foot_on_circle(vector_normalize(normal), point);

		if (arc_spans(from, to, normal, foot))
			return ellipsoid_distance(foot, point);
	}
	if (nearer >= NEAR_SQUARE)
		return far_arc_distance(from, to, point);

	/* An end that is 2% further on the sphere is further on the ellipsoid. */
	for (int i = 0; i < 2; i++)
	{
		if (squares[i] <= 1.04 * nearer)
			least =
				lesser(least, ellipsoid_distance(i == 0 ? from : to, point));
	}
	return least;
}

/* The dip that may_dip_below allows is here under half the squared span. */
DistanceBounds
ellipsoid_arc_bounds(Vector from, Vector to, Vector point)
{
	const double span_square = chord_square(from, to);
	DistanceBounds ends[2];

	if (span_square >= 1e-3 || chord_square(from, point) <= NEAR_SQUARE)
		return (DistanceBounds){0, INFINITY};
	ends[0] = ellipsoid_bounds(from, point);
	ends[1] = ellipsoid_bounds(to, point);
	return (DistanceBounds){(lesser(ends[0].least, ends[1].least) -
							 GREATEST_RADIUS * span_square / 2) *
								(1 - ELLIPSOID_ERROR),
							lesser(ends[0].greatest, ends[1].greatest) *
								(1 + ELLIPSOID_ERROR)};
}
