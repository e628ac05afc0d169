/*
 * vector.c
 *	  Points of the sphere as unit vectors, and the great-circle arcs between.
 */
#include "sphere/vector.h"

#define LEAST_SNAP_DEGREES (SPHERE_LEAST_SNAP / EARTH_RADIUS / ONE_DEGREE)

double
arc_distance(Vector from, Vector to, Vector point)
{
	const Vector normal = arc_normal(from, to);

	if (arc_spans(from, to, normal, point))
		return atan2(fabs(vector_dot(normal, point)),
					 vector_length(vector_cross(normal, point)));
	return lesser(vector_angle(from, point), vector_angle(to, point));
}

/* Van Oosterom and Strackee's formula for a solid angle. */
double
triangle_area(Vector apex, Vector from, Vector to)
{
	const double volume =
		vector_dot(apex, vector_cross(vector_subtract(from, apex),
									  vector_subtract(to, from)));
	const double divisor =
		vector_dot(vector_add(from, apex), vector_add(to, apex));

	/* So small an angle is its own tangent. */
	return fabs(volume) < 1e-6 * divisor ? 2 * volume / divisor
										 : 2 * atan2(volume, divisor);
}

int
depth_from_area(double area)
{
	const double turns = rint(area / (4 * M_PI));

	return (int) (area < turns * 4 * M_PI ? turns : -turns);
}

/* An additive recurrence in two irrational steps spreads them evenly. */
Vector
arbitrary_vector(int number)
{
	const double east = fmod((number + 1) * 0.7548776662466927, 1);
	const double north = fmod((number + 1) * 0.5698402909980532, 1);

	return vector_of_degrees(
		(Vertex){360 * east - 180, asin(2 * north - 1) / ONE_DEGREE});
}

Vertex
normalize_degrees(Vertex degrees)
{
	if (fabs(fabs(degrees.y) - 90) <= LEAST_SNAP_DEGREES)
		return (Vertex){0, copysign(90, degrees.y)};
	if (fabs(degrees.x) > 180)
		degrees.x = remainder(degrees.x, 360);

	/* The first test spares most vertices the cosine. */
	if ((fabs(degrees.x) > 179 || fabs(degrees.y) > 89) &&
		(180 - fabs(degrees.x)) * cos(degrees.y * ONE_DEGREE) <=
			LEAST_SNAP_DEGREES)
		degrees.x = 180;
	return degrees;
}

/* The cosine and sine, which are exact at the multiples of 90 degrees. */
static inline Vertex
unit_circle(double degrees)
{
	const int quadrant = (int) (degrees * (1.0 / 90) + 4.5) - 4;
	const double rest = (degrees - 90 * quadrant) * ONE_DEGREE;
	const Vertex at = {cos(rest), sin(rest)};
	const Vertex turned = quadrant & 1 ? (Vertex){-at.y, at.x} : at;

	return quadrant & 2 ? (Vertex){-turned.x, -turned.y} : turned;
}

Vector
vector_of_degrees(Vertex degrees)
{
	const Vertex longitude = unit_circle(degrees.x);
	const Vertex latitude = unit_circle(degrees.y);

	return (Vector){latitude.x * longitude.x, latitude.x * longitude.y,
					latitude.y};
}

Vertex
degrees_of_vector(Vector vector)
{
	return normalize_degrees(
		(Vertex){atan2(vector.y, vector.x) / ONE_DEGREE,
				 atan2(vector.z, hypot(vector.x, vector.y)) / ONE_DEGREE});
}

Vertex
degrees_direction(Vertex from, Vertex to, Vertex place)
{
	const Vector up = vector_of_degrees(place);
	const Vector east =
		vector_of_degrees((Vertex){remainder(place.x + 90, 360), 0});
	const Vector along = vector_cross(
		arc_normal(vector_of_degrees(from), vector_of_degrees(to)), up);

	return (Vertex){vector_dot(along, east),
					vector_dot(along, vector_cross(up, east))};
}
