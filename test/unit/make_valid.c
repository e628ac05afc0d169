/*
 * make_valid.c
 *	  Multipolygons of random rings are made valid, in the plane and on the
 *	  sphere, and cover the sampled points that the definition says they do.
 */
#include <stdio.h>

#include "sphere/proximity.h"
#include "oracle/distance.h"
#include "oracle/oracle.h"
#include "support/check.h"
#include "support/globe.h"
#include "support/mending.h"

#define SIDE 6
#define SAMPLES 40

static long sampled_inside;
static long stray_holes;

/* A lattice on the sphere, by an inverse gnomonic projection. */
typedef struct Patch
{
	Attitude attitude;
	double step;
} Patch;

static Figure *
random_ring(Random *random)
{
	const int reach = random_between(random, 1, SIDE);
	const int x = random_below(random, SIDE - reach + 1);
	const int y = random_below(random, SIDE - reach + 1);
	Figure *ring = figure_new(FIGURE_RING);

	for (int i = random_between(random, 1, 8); i > 0; i--)
		figure_add_position(ring,
							(Position){x + random_below(random, reach + 1),
									   y + random_below(random, reach + 1)});
	if (!random_one_in(random, 8))
		figure_add_position(ring, ring->positions[0]);
	return ring;
}

static Figure *
random_multipolygon(Random *random)
{
	Figure *parts = figure_new(FIGURE_MULTIPOLYGON);

	for (int i = random_between(random, 1, 3); i > 0; i--)
	{
		Figure *polygon = figure_new(FIGURE_POLYGON);

		for (int j = random_between(random, 1, 3); j > 0; j--)
			figure_add_part(polygon, random_ring(random));
		figure_add_part(parts, polygon);
	}
	return parts;
}

/* By the sum of the angles that its edges subtend. */
static bool
winds_around(const Figure *ring, Spot spot)
{
	Length turn = 0;

	for (size_t i = 0; i < ring->count; i++)
	{
		const Position a = ring->positions[i];
		const Position b = ring->positions[(i + 1) % ring->count];

		turn += atan2l(
			(a.x - spot.x) * (b.y - spot.y) - (a.y - spot.y) * (b.x - spot.x),
			(a.x - spot.x) * (b.x - spot.x) + (a.y - spot.y) * (b.y - spot.y));
	}
	return fabsl(turn) > M_PI;
}

/*
 * Two rings that overlap do so beside an edge of one of them.  So this looks
 * on both sides of each edge, just past each place where another cuts it.
 */
static bool
overlaps_beside_edges(const Figure *ring, const Figure *other)
{
	for (size_t i = 0; i < ring->count; i++)
	{
		const Position a = ring->positions[i];
		const Position b = ring->positions[(i + 1) % ring->count];
		double cuts[64] = {0, 1};
		int count = 2;

		if (position_equal(a, b))
			continue;
		for (size_t j = 0; j < ring->count + other->count; j++)
		{
			const Figure *owner = j < ring->count ? ring : other;
			const Position c = owner->positions[j % owner->count];
			const Position d = owner->positions[(j + 1) % owner->count];
			const double cut =
				((c.x - a.x) * (d.y - c.y) - (c.y - a.y) * (d.x - c.x)) /
				((b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x));

			if (cut >= 0 && cut < 1)
				cuts[count++] = cut;
		}
		for (int j = 0; j < 2 * count; j++)
		{
			const double along = cuts[j / 2] + 1e-5;
			const double aside = j % 2 ? 1e-9 : -1e-9;
			const Spot spot = {a.x + along * (b.x - a.x) - aside * (b.y - a.y),
							   a.y + along * (b.y - a.y) +
								   aside * (b.x - a.x)};

			if (along < 1 && winds_around(ring, spot) &&
				winds_around(other, spot))
				return true;
		}
	}
	return false;
}

static bool
should_cover(const Figure *parts, Spot spot)
{
	for (size_t i = 0; i < parts->count; i++)
	{
		Figure *const *rings = parts->parts[i]->parts;
		bool is_covered = winds_around(rings[0], spot);

		for (size_t j = 1; j < parts->parts[i]->count; j++)
		{
			if (!winds_around(rings[j], spot))
				continue;
			if (!overlaps_beside_edges(rings[0], rings[j]) &&
				!overlaps_beside_edges(rings[j], rings[0]))
			{
				stray_holes++;
				return true;
			}
			is_covered = false;
		}
		if (is_covered)
			return true;
	}
	return false;
}

static Position
place(const Patch *patch, double x, double y)
{
	return attitude_apply(&patch->attitude, (x - SIDE / 2.0) * patch->step,
						  (y - SIDE / 2.0) * patch->step, 1);
}

static void
place_figure(const Patch *patch, Figure *figure)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure))
			figure->positions[i] =
				place(patch, figure->positions[i].x, figure->positions[i].y);
		else
			place_figure(patch, figure->parts[i]);
	}
}

static const char *
check_samples(Random *random, Host *host, const Figure *parts,
			  const Figure *found, const Patch *patch, const Shape *on_sphere)
{
	ShapeError fault;
	const Prepared *geodetic = prepare_any_shape(host, on_sphere, &fault);

	for (int i = 0; i < SAMPLES; i++)
	{
		const double x = random_fraction(random) * SIDE;
		const double y = random_fraction(random) * SIDE;
		const Position degrees = place(patch, x, y);
		const bool is_covered = should_cover(parts, (Spot){x, y});

		sampled_inside += is_covered;
		if ((distance_to_figure(found, (Spot){x, y}) == 0) != is_covered)
			return "a sampled point is on the wrong side";
		if ((geodetic->dimension == 2 &&
			 sphere_depth(host, geodetic->spherical,
						  vector_of_degrees((Vertex){degrees.x, degrees.y})) !=
				 0) != is_covered)
			return "a sampled point is on the wrong side on the sphere";
	}
	return NULL;
}

static bool
mends_random_rings(Random *random, Host *host)
{
	const Patch patch = {
		attitude_new(random),
		RANDOM_ITEM(random, ((double[]){1e-4, 1e-2, 0.1, 0.3}))};
	Pair pair = {random_multipolygon(random)};
	Subject *planar = subject_of(pair.a, random_one_in(random, 2) ? "ZM" : "");
	Subject *geodetic;
	Shape mended[2];
	const char *complaint = mend_and_check(host, &planar->shape, &mended[0]);
	bool is_right;

	pair.b = figure_copy(pair.a);
	place_figure(&patch, pair.b);
	geodetic = subject_on_sphere(pair.b);
	if (complaint == NULL)
		complaint = mend_and_check(host, &geodetic->shape, &mended[1]);
	if (complaint == NULL)
	{
		Figure *found = figure_of_shape(&mended[0]);

		complaint = !oracle_is_valid(found)
						? "the oracle calls the result invalid"
						: check_samples(random, host, pair.a, found, &patch,
										&mended[1]);
		figure_free(found);
	}
	is_right = upholds(complaint, pair);
	subject_free(planar);
	subject_free(geodetic);
	pair_free(pair);
	return is_right;
}

/* Of every type, and on lattices of every magnitude. */
static bool
mends_any_figure(Random *random, Host *host)
{
	Scene scene = scene_new(random, NEVER_LARGE);
	Figure *figure;
	Subject *subject;
	Shape mended;
	bool is_right;

	scene.allows_invalid = true;
	figure = scene_figure(&scene);
	subject = subject_of(figure, random_one_in(random, 2) ? "Z" : "");
	is_right = upholds(mend_and_check(host, &subject->shape, &mended),
					   (Pair){figure, figure});
	subject_free(subject);
	figure_free(figure);
	return is_right;
}

static bool
trial(Random *random)
{
	TestHost work = test_host();
	const bool is_right = mends_random_rings(random, &work.host) &&
						  mends_any_figure(random, &work.host);

	test_host_reclaim(&work);
	return is_right;
}

int
main(int argc, char **argv)
{
	const int status = run_trials(argc, argv, 500, trial);

	printf("%ld samples were inside, %ld of them in stray holes\n",
		   sampled_inside, stray_holes);
	REQUIRE(argc > 1 || stray_holes > 0);
	return status;
}
