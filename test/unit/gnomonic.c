/*
 * gnomonic.c
 *	  Figures on a small integer lattice, put anywhere on the sphere and at any
 *	  size by an inverse gnomonic projection, keep what the oracle says of
 *	  them.
 */
#include <math.h>

#include "oracle/oracle.h"
#include "metric/metric.h"
#include "support/check.h"
#include "support/globe.h"

typedef struct Placement
{
	Attitude attitude;
	double middle; /* of the lattice */
	double step;   /* between its lines, in radii */
	double noise;  /* the same */
	uint64_t salt;
} Placement;

/* Equal positions get equal noise. */
static Position
place_position(const Placement *placement, Position position)
{
	Random random = {placement->salt +
					 (uint64_t) (position.x * 1009 + position.y)};
	const double angle = 7 * random_fraction(&random);

	return attitude_apply(&placement->attitude,
						  (position.x - placement->middle) * placement->step +
							  placement->noise * cos(angle),
						  (position.y - placement->middle) * placement->step +
							  placement->noise * sin(angle),
						  1);
}

static void
place_figure(const Placement *placement, Figure *figure)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure))
			figure->positions[i] =
				place_position(placement, figure->positions[i]);
		else
			place_figure(placement, figure->parts[i]);
	}
}

static Figure *
placed_copy(Random *random, Placement placement, const Figure *figure)
{
	Figure *copy = figure_copy(figure);

	placement.salt = random_bits(random);
	place_figure(&placement, copy);
	return copy;
}

/* From some hundred metres across to most of a hemisphere. */
static Placement
placement_new(Random *random, int side)
{
	static const double widths[] = {1e-4, 1e-2, 0.3, 1, 3, 12};

	return (Placement){attitude_new(random), floor(side / 2.0),
					   RANDOM_ITEM(random, widths) / side};
}

static bool
relates_as_in_plane(Random *random, Scene *scene)
{
	const Pair pair = scene_lattice_pair(scene);
	const Verdict verdict = oracle_relate(pair.a, pair.b);
	const BoundaryRule rule = random_between(random, 1, ORACLE_RULES);
	Placement placement = placement_new(random, scene->lattice.side);
	const double snap = random_one_in(random, 2) ? 0 : 1e-3 * placement.step;
	const char *complaint;
	Pair placed;
	Subject *a;
	Subject *b;

	placement.noise = 0.249 * snap / EARTH_RADIUS;
	placed.a = placed_copy(random, placement, pair.a);
	placed.b = placed_copy(random, placement, pair.b);
	a = subject_on_sphere(placed.a);
	b = subject_on_sphere(placed.b);
	complaint = find_sphere_disagreement(
		random, a, b, rule, snap, matrix_of_text(verdict.matrix[rule - 1]));
	if (complaint == NULL && snap == 0)
		complaint = find_sphere_overlay_fault(
			a, b, snap, matrix_of_text(verdict.matrix[0]));
	upholds(complaint, pair);
	upholds(complaint, placed);
	subject_free(a);
	subject_free(b);
	pair_free(pair);
	pair_free(placed);
	return complaint == NULL;
}

static bool
validates_as_in_plane(Random *random, Scene *scene)
{
	const Pair pair = scene_lattice_pair(scene);
	Figure *placed = placed_copy(
		random, placement_new(random, scene->lattice.side), pair.a);
	Subject *subject = subject_on_sphere(placed);
	TestHost work = test_host();
	const ValidityFaultList faults =
		metric_of_shape(&subject->shape)
			->validate(&work.host, &subject->shape, NULL, SIZE_MAX);
	const bool agrees = upholds((faults.count == 0) == oracle_is_valid(pair.a)
									? NULL
									: "validity differs on the sphere",
								(Pair){pair.a, placed});

	host_release(&work.host, faults.items);
	REQUIRE(work.block_count == 0);
	subject_free(subject);
	figure_free(placed);
	pair_free(pair);
	return agrees;
}

static bool
trial(Random *random)
{
	const bool is_small = !random_one_in(random, 16);
	const int side = is_small ? random_between(random, 2, 6) : 12;
	Scene scene = {random, lattice_new(random, LATTICE_INTEGER, side),
				   is_small ? SMALL_EXTENT : side};

	if (!relates_as_in_plane(random, &scene))
		return false;
	scene.allows_invalid = true;
	return validates_as_in_plane(random, &scene);
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 400, trial);
}
