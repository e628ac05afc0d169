/*
 * slivers.c
 *	  The reach of long, thin strips at any slope, and the work to find it.
 *
 * Sampling cannot see into these, but between parallel lines the answer is
 * plain.  A search that took them apart bit by bit would never end.
 */

#include <float.h>
#include <math.h>

#include "measure/reach.h"
#include "oracle/distance.h"
#include "support/agreement.h"
#include "support/check.h"

#define MAX_WORK 200000
#define RAILS 12
#define STATIONS 8

/* Parallel rails, with stations along them at whole coordinates. */
typedef struct Track
{
	Random *random;
	Position to_next_station;
	Position to_next_rail;
	bool wavers; /* each vertex is a little off its rail */
} Track;

typedef struct Measurement
{
	Subject *part;
	Subject *target;
	TestHost work;
	double reach;
} Measurement;

static double
rail_spacing(const Track *track)
{
	const Position along = track->to_next_station;
	const Position across = track->to_next_rail;

	return fabs(along.x * across.y - along.y * across.x) /
		   hypot(along.x, along.y);
}

static Track
random_track(Random *random)
{
	const double length = pow(10, random_between(random, 2, 10));
	Track track = {random, .wavers = random_one_in(random, 2)};

	do
	{
		track.to_next_station.x = length * random_between(random, -5, 5);
		track.to_next_station.y = length * random_between(random, -5, 5);
		track.to_next_rail.x = random_between(random, -3, 3);
		track.to_next_rail.y = random_between(random, -3, 3);
	} while (!(rail_spacing(&track) > 0));
	return track;
}

/* Adds the two stations, and some of those between. */
static void
follow_rail(const Track *track, Figure *leaf, int rail, int from, int to)
{
	const int step = from < to ? 1 : -1;

	for (int station = from; station != to + step; station += step)
	{
		const double offset =
			rail + (track->wavers ? random_fraction(track->random) / 2 : 0);

		if (station == from || station == to ||
			random_one_in(track->random, 4))
			figure_add_position(
				leaf, (Position){station * track->to_next_station.x +
									 offset * track->to_next_rail.x,
								 station * track->to_next_station.y +
									 offset * track->to_next_rail.y});
	}
}

/* Stops short of the track's ends, so that each rail runs past it. */
static Figure *
strip_between(const Track *track, int low, int high)
{
	const int from = random_between(track->random, 1, STATIONS - 2);
	const int to = random_between(track->random, from + 1, STATIONS - 1);
	Figure *ring = figure_new(FIGURE_RING);

	follow_rail(track, ring, low, from, to);
	follow_rail(track, ring, high, to, from);
	figure_add_position(ring, ring->positions[0]);
	return figure_add_part(figure_new(FIGURE_POLYGON), ring);
}

/* The farthest point is on a rail, or midway between two. */
static double
farthest_between(const bool is_target[RAILS], int low, int high)
{
	double farthest = 0;

	for (int half = 2 * low; half <= 2 * high; half++)
	{
		double nearest = INFINITY;

		for (int rail = 0; rail < RAILS; rail++)
		{
			if (is_target[rail])
				nearest = fmin(nearest, fabs(half / 2.0 - rail));
		}
		farthest = fmax(farthest, nearest);
	}
	return farthest;
}

static void
measure(void *context)
{
	Measurement *it = context;

	it->reach = directed_hausdorff(&it->work.host, it->part->prepared,
								   it->target->prepared);
}

static const char *
find_complaint(Pair pair, Range truth)
{
	const Length precision = figure_precision(pair.b);
	Measurement it = {subject_of(pair.a, ""), subject_of(pair.b, ""),
					  test_host()};
	const bool ends = finishes_before_fault(MAX_WORK, measure, &it);

	test_host_reclaim(&it.work);
	subject_free(it.part);
	subject_free(it.target);
	if (!ends)
		return "too much work";
	if (it.reach < 0.99 * truth.least - precision)
		return "too short a reach";
	return it.reach > truth.greatest + precision ? "too long a reach" : NULL;
}

static bool
trial(Random *random)
{
	const Track track = random_track(random);
	const double play = track.wavers ? 0.5 : 0;
	const int sure_rail = random_below(random, RAILS);
	const Pair pair = {figure_new(FIGURE_MULTIPOLYGON),
					   figure_new(FIGURE_MULTILINE)};
	bool is_target[RAILS];
	double farthest = 0;
	bool is_right;

	for (int rail = 0; rail < RAILS; rail++)
	{
		is_target[rail] = rail == sure_rail || random_one_in(random, 4);
		if (is_target[rail])
		{
			Figure *line = figure_new(FIGURE_LINE);

			follow_rail(&track, line, rail, 0, STATIONS);
			figure_add_part(pair.b, line);
		}
	}
	for (int low = random_below(random, RAILS - 1); low < RAILS - 1;)
	{
		const int high = random_between(random, low + 1, RAILS - 1);

		figure_add_part(pair.a, strip_between(&track, low, high));
		farthest = fmax(farthest, farthest_between(is_target, low, high));
		low = high + random_between(random, 1, 3);
	}

	is_right =
		upholds(find_complaint(
					pair, (Range){(farthest - play) * rail_spacing(&track),
								  (farthest + play) * rail_spacing(&track)}),
				pair);
	pair_free(pair);
	return is_right;
}

/* Thinner than the precision of its length, and its ends are skewed. */
static void
measure_hair(void)
{
	Figure *hair = figure_read("POLYGON((1 0,3 0,1 1e-100,-1 1e-100,1 0))");

	REQUIRE(find_complaint((Pair){hair, hair}, (Range){0, 1e-100}) == NULL);
	figure_free(hair);
}

/* Fixed cases, held to tighter bounds than the precision allows for. */
static void
measure_extremes(void)
{
	static const struct
	{
		const char *part;
		const char *target;
		double least;
		double greatest;
	} slivers[] = {
		{"POLYGON((0 0,1e12 0,1e12 6,0 6,0 0))",
		 "MULTILINESTRING((0 0,1e12 0),(0 2,1e12 2),(0 6,1e12 6))", 1.98, 2},
		{"POLYGON((1 0,3 0,1 1e-100,-1 1e-100,1 0))",
		 "POLYGON((1 0,3 0,1 1e-100,-1 1e-100,1 0))", 0, 3 * DBL_EPSILON}};

	for (int i = 0; i < lengthof(slivers); i++)
	{
		Subject *part = subject_read(slivers[i].part);
		Subject *target = subject_read(slivers[i].target);
		TestHost work = test_host();
		const double reach =
			directed_hausdorff(&work.host, part->prepared, target->prepared);

		REQUIRE(slivers[i].least <= reach && reach <= slivers[i].greatest);
		subject_free(part);
		subject_free(target);
	}
}

int
main(int argc, char **argv)
{
	measure_hair();
	measure_extremes();
	return run_trials(argc, argv, 500, trial);
}
