/*
 * snap.c
 *	  Snapping keeps its promises however the snap compares with the detail:
 *	  among dense vertices, and with spikes and slivers that are thinner.
 */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "support/agreement.h"
#include "support/check.h"
#include "support/snapping.h"

#define TURN 6.283185307179586

/* Often just the distance between two positions, so that there are ties. */
static double
choose_snap(Scene *scene)
{
	static const double factors[] = {1e-12, 0.01, 0.1, 0.25, 0.3,
									 0.5,	0.7,  1,   1,	 2};
	const double *lines = scene->lattice.lines[0];
	const int line = random_below(scene->random, scene->lattice.side);

	return fmin((lines[line + 1] / 2 - lines[line] / 2) * 2 *
					RANDOM_ITEM(scene->random, factors),
				DBL_MAX);
}

/* Vertices in order of angle about a centre, so the ring is simple. */
static Figure *
star_ring(Random *random, Position centre, double radius, FigureKind kind)
{
	static const double roughnesses[] = {0, 0.01, 0.1, 0.9};
	const double roughness = RANDOM_ITEM(random, roughnesses);
	const double squeeze = random_one_in(random, 4) ? 0.02 : 1;
	const int count = random_between(random, 5, 100);
	Figure *ring = figure_new(kind);

	for (int i = 0; i < count; i++)
	{
		const double angle = TURN * (i + random_fraction(random)) / count;
		const double length =
			radius * (random_one_in(random, 20)
						  ? 2
						  : 1 - roughness * random_fraction(random));

		figure_add_position(
			ring, (Position){centre.x + length * cos(angle),
							 centre.y + length * sin(angle) * squeeze});
	}
	if (kind == FIGURE_RING)
		figure_add_position(ring, ring->positions[0]);
	return ring;
}

static Figure *
dense_figure(Random *random)
{
	static const double radii[] = {0.05, 0.3, 1, 1, 1};
	static const double offsets[] = {0, 0, 0.02, 1, 2};
	const double radius = RANDOM_ITEM(random, radii);
	const Position centre = {RANDOM_ITEM(random, offsets), 0};
	Figure *polygon;

	if (random_one_in(random, 4))
		return star_ring(random, centre, radius, FIGURE_LINE);
	polygon = figure_add_part(figure_new(FIGURE_POLYGON),
							  star_ring(random, centre, radius, FIGURE_RING));
	if (random_one_in(random, 4))
		figure_add_part(polygon,
						star_ring(random, centre, radius * 0.4, FIGURE_RING));
	return polygon;
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, 50);
	const bool is_dense = random_one_in(random, 6);
	const double snap =
		is_dense ? exp2(-8 * random_fraction(random)) : choose_snap(&scene);
	const char *complaint;
	Pair pair;

	scene.allows_invalid = random_one_in(random, 10);
	if (is_dense)
	{
		pair.a = dense_figure(random);
		pair.b = dense_figure(random);
	}
	else
		pair = scene_pair(&scene);
	complaint = find_broken_promise(random, pair, snap);
	if (!upholds(complaint, pair))
		printf("under a snap of %.17g\n", snap);
	pair_free(pair);
	return complaint == NULL;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 800, trial);
}
