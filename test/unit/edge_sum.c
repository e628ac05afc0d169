/*
 * edge_sum.c
 *	  The sum of many areas' edges, against counting the areas one by one.
 */
#include "graph/edge_sum.h"

#include <stdio.h>

#include "prepared/point_locator.h"
#include "support/check.h"
#include "support/subject.h"

#define MOST_AREAS 400
#define SAMPLES 100

/* A triangle or a rectangle, of either direction, on a coarse lattice. */
static Subject *
random_area(Random *random, int side)
{
	const int x0 = random_below(random, side);
	const int y0 = random_below(random, side);
	const int x1 = x0 + random_between(random, 1, 3);
	const int y1 = y0 + random_between(random, 1, 3) *
							(random_one_in(random, 2) ? 1 : -1);
	char corner[32] = "";
	char wkt[128];

	if (random_one_in(random, 2))
		snprintf(corner, sizeof(corner), "%d %d,", x0, y1);
	snprintf(wkt, sizeof(wkt), "POLYGON((%d %d,%d %d,%d %d,%s%d %d))", x0, y0,
			 x1, y0, x1, y1, corner, x0, y0);
	return subject_read(wkt);
}

static int
count_covering(Host *host, Subject *const *areas, int count, Vertex at)
{
	int covering = 0;

	for (int i = 0; i < count; i++)
		covering += locate_vertex(host, areas[i]->prepared, at).depth;
	return covering;
}

static bool
trial(Random *random)
{
	const int side = random_between(random, 1, 30);
	const int count = random_between(random, 0, MOST_AREAS);
	Subject *areas[MOST_AREAS];
	TestHost work = test_host();
	EdgeSum sum = {&work.host};
	Prepared *paths;

	for (int i = 0; i < count; i++)
	{
		areas[i] = random_area(random, side);
		edge_sum_add(&sum, areas[i]->prepared);
	}
	paths = edge_sum_finish(&sum);

	for (int i = 0; i < SAMPLES; i++)
	{
		const Vertex at = {random_fraction(random) * (side + 3),
						   random_fraction(random) * (side + 6) - 3};
		const int covering = count_covering(&work.host, areas, count, at);

		REQUIRE(locate_vertex(&work.host, paths, at).depth == covering);
	}

	edge_sum_free(&sum);
	REQUIRE(work.block_count == 0);
	for (int i = 0; i < count; i++)
		subject_free(areas[i]);
	return true;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 100, trial);
}
