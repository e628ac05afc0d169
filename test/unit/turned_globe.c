/*
 * turned_globe.c
 *	  Turning the globe changes no matrix, and a distance only by the
 *	  flattening, even for shapes that fit in no hemisphere.  Random shapes are
 *	  well separated, apart from the vertices and edges that one is given from
 *	  the other.
 */
#include <math.h>

#include "sphere/proximity.h"
#include "sphere/relate.h"
#include "metric/metric.h"
#include "support/check.h"
#include "support/globe.h"

#define TURNS 3

/* Positions here are a longitude, and an angle from the pole, in radians. */
static Figure *
wavy_ring(Random *random, double least, double greatest)
{
	const int count =
		random_between(random, 5, random_one_in(random, 4) ? 150 : 12);
	Figure *ring = figure_new(FIGURE_RING);

	for (int i = 0; i < count; i++)
		figure_add_position(
			ring,
			(Position){2 * M_PI * (i + random_fraction(random) / 2) / count,
					   least + (greatest - least) * random_fraction(random)});
	figure_add_position(ring, ring->positions[0]);
	return ring;
}

static void
turn_figure(const Attitude *attitude, Figure *figure, bool from_degrees)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		Position at;

		if (!figure_is_leaf(figure))
		{
			turn_figure(attitude, figure->parts[i], from_degrees);
			continue;
		}
		at = figure->positions[i];
		if (from_degrees)
			at = (Position){at.x * M_PI / 180, (90 - at.y) * M_PI / 180};
		figure->positions[i] = attitude_apply(
			attitude, sin(at.y) * cos(at.x), sin(at.y) * sin(at.x), cos(at.y));
	}
}

/* Its shell winds once round an axis, so it is simple. */
static Figure *
random_polygon(Random *random)
{
	const Attitude attitude = attitude_new(random);
	const double least = 0.2 + random_fraction(random);
	Figure *polygon = figure_add_part(
		figure_new(FIGURE_POLYGON),
		wavy_ring(random, least, least + 1.8 * random_fraction(random)));

	turn_figure(&attitude, polygon, false);
	return polygon;
}

static Figure *
random_leaf(Random *random, FigureKind kind, const Figure *ring)
{
	const bool follows = random_one_in(random, 2);
	const int count = kind == FIGURE_POINT ? 1 : random_between(random, 2, 7);
	const int first = random_below(random, (int64_t) ring->count);
	Figure *leaf = figure_new(kind);

	REQUIRE(ring->count > 1);
	for (int i = 0; i < count; i++)
		figure_add_position(
			leaf,
			follows && !random_one_in(random, 5)
				? ring->positions[(size_t) (first + i) % (ring->count - 1)]
				: (Position){360 * random_fraction(random) - 180,
							 180 * random_fraction(random) - 90});
	return leaf;
}

/* Lines and points may follow the model, which is a polygon. */
static Figure *
random_figure(Random *random, const Figure *model, bool may_collect)
{
	Figure *collection;

	switch (random_below(random, may_collect ? 7 : 5))
	{
		case 0:
			return figure_copy(model);
		case 1:
			return random_leaf(random, FIGURE_POINT, model->parts[0]);
		case 2:
			return random_leaf(random, FIGURE_LINE, model->parts[0]);
		case 3:
		case 4:
			return random_polygon(random);
		default:
			collection = figure_new(FIGURE_COLLECTION);
			for (int i = random_between(random, 2, 6); i > 0; i--)
				figure_add_part(collection,
								random_figure(random, model, false));
			return collection;
	}
}

static bool
trial(Random *random)
{
	Figure *model = random_polygon(random);
	const Pair pair = {random_figure(random, model, true),
					   random_figure(random, model, true)};
	const double snap = random_one_in(random, 4) ? 1e-3 : 0;
	TestHost work = test_host();
	const char *complaint = NULL;
	Matrix matrix = 0;
	double distance = 0;

	for (int turn = 0; turn < TURNS && complaint == NULL; turn++)
	{
		const Attitude attitude = attitude_new(random);
		Subject *a = subject_on_sphere(pair.a);
		Subject *b = subject_on_sphere(pair.b);
		const double measured =
			sphere_distance(&work.host, a->prepared, b->prepared, INFINITY);

		if (turn == 0)
		{
			matrix = sphere_matrix(&work.host, a->prepared, b->prepared,
								   BOUNDARY_MOD2, snap);
			distance = measured;
		}
		complaint = fabs(measured - distance) > 0.011 * distance + 1e-5
						? "the distance has changed"
						: find_sphere_disagreement(random, a, b, BOUNDARY_MOD2,
												   snap, matrix);
		if (complaint == NULL && turn == 0)
			complaint = find_sphere_overlay_fault(a, b, snap, matrix);
		upholds(complaint, pair);
		subject_free(a);
		subject_free(b);
		turn_figure(&attitude, pair.a, true);
		turn_figure(&attitude, pair.b, true);
	}
	figure_free(model);
	pair_free(pair);
	return complaint == NULL;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 30, trial);
}
