/*
 * ellipsoid.c
 *	  Holds distances on the globe to PROJ's geodesics: between points, and as
 *	  the least over samples along arcs, at every scale.
 */
#include <stdio.h>

#include "sphere/bounds.h"
#include "sphere/ellipsoid.h"
#include "sphere/proximity.h"
#include "support/check.h"
#include "support/globe.h"

#define SAMPLES 48

/* At an angle from the attitude's centre, in any direction. */
static Vertex
vertex_around(Random *random, const Attitude *attitude, double angle)
{
	const double turn = 2 * M_PI * random_fraction(random);
	const Position at = attitude_apply(attitude, sin(angle) * cos(turn),
									   sin(angle) * sin(turn), cos(angle));

	return normalize_degrees((Vertex){at.x, at.y});
}

/* From centimetres to the antipode, and often a quarter of the way round. */
static double
random_angle(Random *random)
{
	const double small = pow(10, -8 * random_fraction(random));

	switch (random_below(random, 6))
	{
		case 0:
			return M_PI_2 + small / 50;
		case 1:
			return M_PI - small;
		case 2:
			return M_PI * random_fraction(random);
		default:
			return small;
	}
}

static double
geodesic_to_arc_at(Vertex point, const Vertex ends[2], double share)
{
	const Vector from = vector_of_degrees(ends[0]);
	const Vector to = vector_of_degrees(ends[1]);
	const double angle = share * vector_angle(from, to);
	const Vector along =
		vector_cross(vector_normalize(arc_normal(from, to)), from);

	return geodesic_length(
		point, degrees_of_vector(vector_add(vector_scale(from, cos(angle)),
											vector_scale(along, sin(angle)))));
}

/* Even samples, and a ternary search around each that is a local minimum. */
static double
sampled_distance(Vertex point, const Vertex ends[2])
{
	double samples[SAMPLES + 1];
	double least = INFINITY;

	for (int i = 0; i <= SAMPLES; i++)
		samples[i] = geodesic_to_arc_at(point, ends, (double) i / SAMPLES);
	for (int i = 0; i <= SAMPLES; i++)
	{
		double low = greater(i - 1, 0) / SAMPLES;
		double high = lesser(i + 1, SAMPLES) / SAMPLES;

		if ((i > 0 && samples[i - 1] < samples[i]) ||
			(i < SAMPLES && samples[i + 1] < samples[i]))
			continue;
		for (int step = 0; step < 70; step++)
		{
			const double third = (high - low) / 3;

			if (geodesic_to_arc_at(point, ends, low + third) <
				geodesic_to_arc_at(point, ends, high - third))
				high -= third;
			else
				low += third;
		}
		least = lesser(
			least, lesser(samples[i], geodesic_to_arc_at(point, ends, low)));
	}
	return least;
}

static bool
is_close(double found, double expected, double share)
{
	if (fabs(found - expected) <= share * expected + 2 * SPHERE_LEAST_SNAP)
		return true;
	printf("found %.17g m for %.17g m\n", found, expected);
	return false;
}

static bool
points_agree(Vertex a, Vertex b)
{
	const double expected = geodesic_length(a, b);
	const DistanceBounds bounds =
		ellipsoid_bounds(vector_of_degrees(a), vector_of_degrees(b));

	REQUIRE(bounds.least <= expected && expected <= bounds.greatest);
	REQUIRE(
		box_covers_vertex(sphere_box_expand(box_of_vertex(a), expected), b));
	return is_close(degrees_distance(a, b), expected, ELLIPSOID_ERROR / 2);
}

static bool
arc_agrees(Vertex point, const Vertex ends[2])
{
	const Vector from = vector_of_degrees(ends[0]);
	const Vector to = vector_of_degrees(ends[1]);
	const double found =
		ellipsoid_arc_distance(from, to, vector_of_degrees(point));
	DistanceBounds bounds;

	/* The circle through near antipodes is ill defined. */
	if (vector_angle(from, to) > 3.1)
		return true;
	REQUIRE(found ==
			ellipsoid_arc_distance(to, from, vector_of_degrees(point)));
	bounds = ellipsoid_arc_bounds(from, to, vector_of_degrees(point));
	REQUIRE(bounds.least <= found && found <= bounds.greatest);
	return is_close(found, sampled_distance(point, ends), ELLIPSOID_ERROR);
}

/* A line of many short edges across the attitude's x axis, at this angle. */
static Figure *
dense_line(Random *random, const Attitude *attitude, double angle,
		   double length)
{
	const int count = random_between(random, 2, 40);
	Figure *line = figure_new(FIGURE_LINE);

	for (int i = 0; i < count; i++)
	{
		const double at = angle + length / count * random_fraction(random);

		figure_add_position(line,
							attitude_apply(attitude, sin(at),
										   length * ((double) i / count - 0.5),
										   cos(at)));
	}
	return line;
}

static double
lower_over_all_pairs(const Figure *a, const Figure *b, double least)
{
	for (const Position *p = a->positions; p < a->positions + a->count; p++)
	{
		for (const Position *q = b->positions; q + 1 < b->positions + b->count;
			 q++)
			least = lesser(least, ellipsoid_arc_distance(
									  vector_of_degrees(normalize_degrees(
										  (Vertex){q[0].x, q[0].y})),
									  vector_of_degrees(normalize_degrees(
										  (Vertex){q[1].x, q[1].y})),
									  vector_of_degrees(normalize_degrees(
										  (Vertex){p->x, p->y}))));
	}
	return least;
}

/* The search prunes no pair that matters, to the last bit. */
static void
check_lines(Random *random, const Attitude *attitude)
{
	const double angle = greater(random_angle(random), 1e-6);
	const double length = angle / 4 * pow(10, -2 * random_fraction(random));
	const Pair pair = {dense_line(random, attitude, 0, length),
					   dense_line(random, attitude, angle, length)};
	Subject *a = subject_on_sphere(pair.a);
	Subject *b = subject_on_sphere(pair.b);
	TestHost work = test_host();
	const double least = lower_over_all_pairs(
		pair.a, pair.b, lower_over_all_pairs(pair.b, pair.a, INFINITY));
	const double less = nextafter(least, 0);

	REQUIRE(sphere_distance(&work.host, a->prepared, b->prepared, INFINITY) ==
			least);
	REQUIRE(sphere_distance(&work.host, b->prepared, a->prepared, least) ==
			least);
	REQUIRE(
		isinf(sphere_distance(&work.host, a->prepared, b->prepared, less)));
	REQUIRE(
		sphere_within_distance(&work.host, a->prepared, b->prepared, least));
	REQUIRE(
		!sphere_within_distance(&work.host, a->prepared, b->prepared, less));
	subject_free(a);
	subject_free(b);
	pair_free(pair);
}

static bool
trial(Random *random)
{
	const Attitude attitude = attitude_new(random);
	const double angle = random_angle(random);
	const Vertex point = vertex_around(random, &attitude, 0);
	const Vertex ends[2] = {vertex_around(random, &attitude, angle),
							vertex_around(random, &attitude,
										  random_one_in(random, 2)
											  ? angle
											  : random_angle(random))};

	if (random_one_in(random, 10))
		check_lines(random, &attitude);
	return points_agree(point, ends[0]) && arc_agrees(point, ends);
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 600, trial);
}
