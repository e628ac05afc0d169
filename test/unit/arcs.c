/*
 * arcs.c
 *	  The chords of arcs, against circles whose centre and radius are known.
 */
#include <float.h>
#include <stdio.h>

#include "geometry/arc.h"
#include "support/check.h"

/* The circle of this radius has 324 points with integer coordinates. */
#define RADIUS 32045
#define LATTICE_POINTS 324

static Vertex on_circle[LATTICE_POINTS]; /* anticlockwise */

static void
find_lattice_points(void)
{
	int count = 0;

	for (int x = RADIUS; x > 0; x--)
	{
		const double y = sqrt((double) RADIUS * RADIUS - (double) x * x);

		if (y == floor(y))
			on_circle[count++] = (Vertex){x, y};
	}
	REQUIRE(4 * count == LATTICE_POINTS);
	for (int i = count; i < LATTICE_POINTS; i++)
		on_circle[i] =
			(Vertex){-on_circle[i - count].y, on_circle[i - count].x};
}

typedef struct Chords
{
	int count;
	Vertex ends[ARC_MAX_CHORDS + 1];
	Box box;
} Chords;

/* Also requires that the box covers them, and not much more. */
static Chords
chords_of(Vertex from, Vertex middle, Vertex to)
{
	const Arc arc = arc_through(from, middle, to);
	Chords chords = {arc.chords, {from}};
	Box tight = EMPTY_BOX;
	double slack;

	REQUIRE(arc.chords >= 2 && arc.chords <= ARC_MAX_CHORDS);
	REQUIRE(arc_compute_box(&arc, &chords.box));
	arc_write_chords(&arc, &chords.ends[1]);
	for (int i = 0; i <= chords.count; i++)
		tight = box_union(tight, box_of_vertex(chords.ends[i]));
	slack = 4e-6 * ((tight.xmax - tight.xmin) + (tight.ymax - tight.ymin)) +
			8 * DBL_EPSILON * box_magnitude(tight) + 2 * DBL_MIN;
	REQUIRE(box_covers(chords.box, tight));
	REQUIRE(box_covers(arc_loose_box(from, middle, to), tight));
	REQUIRE(box_covers((Box){tight.xmin - slack, tight.ymin - slack,
							 tight.xmax + slack, tight.ymax + slack},
					   chords.box));
	return chords;
}

static void
require_reverse(const Chords *chords, Vertex from, Vertex middle, Vertex to)
{
	const Chords reverse = chords_of(from, middle, to);

	REQUIRE(reverse.count == chords->count);
	for (int i = 0; i <= chords->count; i++)
		REQUIRE(
			vertex_equal(reverse.ends[i], chords->ends[chords->count - i]));
}

static Vertex
place(Vertex centre, double scale, int index)
{
	const Vertex point = on_circle[index % LATTICE_POINTS];

	return (Vertex){centre.x + scale * point.x, centre.y + scale * point.y};
}

static long double
angle_of(int index)
{
	const Vertex point = on_circle[index % LATTICE_POINTS];

	return atan2l(point.y, point.x);
}

static void
try_known_circle(Random *random)
{
	const double scale = ldexp(1, random_between(random, -900, 900));
	const Vertex centre = {scale * random_between(random, -9999999, 9999999),
						   scale * random_between(random, -99999, 99999)};
	const int first = random_below(random, LATTICE_POINTS);
	const bool is_full = random_one_in(random, 20);
	const int steps = is_full ? LATTICE_POINTS
							  : random_between(random, 2, LATTICE_POINTS - 1);
	const Vertex from = place(centre, scale, first);
	const Vertex to = place(centre, scale, first + steps);
	Vertex middles[2];
	long double sweep = angle_of(first + steps) - angle_of(first);
	const long double radius = (long double) scale * RADIUS;
	Chords chords;

	for (int i = 0; i < 2; i++)
		middles[i] =
			place(centre, scale,
				  first + (is_full ? steps / 2
								   : random_between(random, 1, steps - 1)));
	if (sweep <= 0)
		sweep += 2 * M_PIl;
	chords = chords_of(from, middles[0], to);
	REQUIRE(chords.count == fmaxl(2, ceill(354 * sqrtl(sweep))));
	for (int i = 0; i <= chords.count; i++)
	{
		const long double angle = angle_of(first) + sweep * i / chords.count;

		REQUIRE(hypotl(centre.x + radius * cosl(angle) - chords.ends[i].x,
					   centre.y + radius * sinl(angle) - chords.ends[i].y) <=
				8 * DBL_EPSILON * (box_magnitude(chords.box) + radius));
	}
	for (int i = 0; i <= steps; i++)
		REQUIRE(
			box_covers_vertex(chords.box, place(centre, scale, first + i)));
	if (!is_full)
		require_reverse(&chords, to, middles[1], from);
}

/* Nearly straight, nearly closed, or anything between. */
static void
try_any_points(Random *random)
{
	const double offset = random_one_in(random, 2) ? 0 : 1e6;
	const double along = 3 * random_fraction(random) - 1;
	const double aside =
		ldexp(random_fraction(random) - 0.5, random_between(random, -70, 30));
	const Vertex from = {offset + random_fraction(random),
						 random_fraction(random)};
	const Vertex span = {random_fraction(random) - 0.5,
						 random_one_in(random, 4) ? 0
												  : random_fraction(random)};
	const Vertex to = {from.x + span.x, from.y + span.y};
	const Vertex middle = {from.x + along * span.x - aside * span.y,
						   from.y + along * span.y + aside * span.x};
	const Chords chords = chords_of(from, middle, to);

	REQUIRE(box_covers_vertex(chords.box, middle));
	require_reverse(&chords, to, middle, from);
}

static bool
trial(Random *random)
{
	try_known_circle(random);
	try_any_points(random);
	return true;
}

int
main(int argc, char **argv)
{
	find_lattice_points();
	return run_trials(argc, argv, 3000, trial);
}
