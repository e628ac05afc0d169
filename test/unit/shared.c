/*
 * shared.c
 *	  Shared areas and lengths in the plane: against the oracle, under a snap,
 *	  and as shares of a coverage.
 */
#include <float.h>

#include "geometry/crossing.h"
#include "geometry/exact_point.h"
#include "geometry/orientation.h"
#include "oracle/measure.h"
#include "prepared/simplicity.h"
#include "support/check.h"
#include "support/disguise.h"
#include "support/measuring.h"

#define CROSSING_TRIES 20

static bool
measures_as_oracle(Scene *scene)
{
	const Pair pair = scene_pair(scene);
	bool agrees;

	disguise(scene->random, pair.a);
	agrees = upholds(find_wrong_measure(pair), pair);
	pair_free(pair);
	return agrees;
}

static void
rounds_crossings_exactly(Scene *scene)
{
	for (int i = 0; i < CROSSING_TRIES; i++)
	{
		Vertex ends[4];

		for (int end = 0; end < 4; end++)
		{
			const Position at = scene_position(scene);

			ends[end] = (Vertex){at.x, at.y};
		}
		if (!vertex_equal(ends[0], ends[1]) &&
			!vertex_equal(ends[2], ends[3]) &&
			segments_intersect(ends, ends + 2) == INTERSECT_CROSSING)
			REQUIRE(
				vertex_equal(rounded_crossing(ends, ends + 2),
							 exact_point_of_crossing(ends, ends + 2).rounded));
	}
}

/* Equal positions move together, each by under a quarter of the snap. */
static void
shake(Figure *figure, uint64_t salt, double snap)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		Position *at;
		Random random;

		if (!figure_is_leaf(figure))
		{
			shake(figure->parts[i], salt, snap);
			continue;
		}
		at = &figure->positions[i];
		random.state = salt + (uint64_t) (at->x * 1009 + at->y);
		at->x += (random_fraction(&random) - 0.5) * snap / 3;
		at->y += (random_fraction(&random) - 0.5) * snap / 3;
	}
}

static bool
has_line_and_area(const Subject *line, const Subject *area)
{
	return !box_is_empty(line->prepared->line_box) &&
		   area->prepared->dimension == 2;
}

/*
 * A snap gives a shaken pair the measures that were meant.  But it acts only
 * near the other's outline, so a line that retraced itself may now be longer.
 */
static bool
measures_through_noise(Random *random)
{
	const double snap = 1e-9;
	const bool is_small = !random_one_in(random, 8);
	const int side = is_small ? random_between(random, 2, 6) : 12;
	Scene scene = {random, lattice_new(random, LATTICE_INTEGER, side),
				   is_small ? SMALL_EXTENT : side};
	const Pair pair = scene_lattice_pair(&scene);
	const Length meant[] = {oracle_measure(pair.a, pair.b, 1).value,
							oracle_measure(pair.a, pair.b, 2).value};
	bool agrees = true;
	Subject *a;
	Subject *b;

	shake(pair.a, random_bits(random), snap);
	shake(pair.b, random_bits(random), snap);
	a = subject_of(pair.a, "");
	b = subject_of(pair.b, "");
	for (SharedPart part = SHARED_LINES; part <= SHARED_AREA; part++)
	{
		const Length excess =
			subject_measure(a, b, part, snap) - meant[part - 1];
		const Length error = meant[part - 1] == 0 ? 0 : 1e4 * snap;
		const bool may_grow =
			part == SHARED_LINES && error > 0 &&
			(has_line_and_area(a, b) || has_line_and_area(b, a));

		agrees &= excess >= -error && (excess <= error || may_grow);
	}
	upholds(agrees ? NULL : "a snap does not restore the measures", pair);
	subject_free(a);
	subject_free(b);
	pair_free(pair);
	return agrees;
}

/* The triangles of a fan cover the lattice, and share out any area in it. */
static bool
shares_add_up(Random *random)
{
	static const Position corners[] = {{-1, -1},   {7.3, -2},  {14, -1},
									   {13.1, 14}, {-1, 13.7}, {-1, -1}};
	Scene scene = {random, lattice_new(random, LATTICE_INTEGER, 12), 12};
	const Position hub = {12 * random_fraction(random),
						  12 * random_fraction(random)};
	Figure *area = scene_area(&scene);
	Subject *subject = subject_of(area, "");
	const double whole = subject_measure(subject, subject, SHARED_AREA, 0);
	double rest = whole;
	bool agrees;

	for (int i = 1; i < lengthof(corners); i++)
	{
		Figure ring = {FIGURE_RING, 4,
					   (Position[]){hub, corners[i - 1], corners[i], hub}};
		const Figure triangle = {FIGURE_POLYGON, 1, NULL, (Figure *[]){&ring}};
		Subject *cell = subject_of(&triangle, "");

		rest -= subject_measure(subject, cell, SHARED_AREA, 0);
		subject_free(cell);
	}
	agrees = upholds(fabs(rest) <= 1e-12 ? NULL : "the shares do not add up",
					 (Pair){area, area});
	subject_free(subject);
	figure_free(area);
	return agrees;
}

/* What a shape has learned of itself changes no bit of a measure. */
static void
measures_alike_when_simple(Subject *a, Subject *b, SharedPart part)
{
	TestHost work = test_host();
	double searched;

	a->prepared->simplicity = b->prepared->simplicity = MAY_MEET_ITSELF;
	searched = subject_measure(a, b, part, 0);
	for (int i = 0; i < 2; i++)
	{
		Prepared *shape = (i == 0 ? a : b)->prepared;

		shape->simplicity = SIMPLICITY_UNKNOWN;
		while (shape->simplicity == SIMPLICITY_UNKNOWN)
			simplicity_find(&work.host, shape);
	}
	REQUIRE(subject_measure(a, b, part, 0) == searched);
}

/* An invalid pair has no true measure, but the laws hold. */
static void
measures_invalid_pair(Scene *scene)
{
	Pair pair;
	Subject *a;
	Subject *b;

	scene->allows_invalid = true;
	pair = scene_pair(scene);
	a = subject_of(pair.a, "");
	b = subject_of(pair.b, "");
	measures_alike_when_simple(a, b, SHARED_AREA);
	measures_alike_when_simple(a, b, SHARED_LINES);
	subject_free(a);
	subject_free(b);
	pair_free(pair);
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, 200);

	if (!measures_as_oracle(&scene))
		return false;
	rounds_crossings_exactly(&scene);
	measures_invalid_pair(&scene);
	return !random_one_in(random, 4) ||
		   (measures_through_noise(random) && shares_add_up(random));
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 1000, trial);
}
