/*
 * rounding.c
 *	  Overlays of rings that almost coincide are valid once they are repaired.
 */
#include "valid/rounding.h"

#include <stdio.h>

#include "prepared/point_locator.h"
#include "graph/derive.h"
#include "graph/overlay.h"
#include "valid/validate.h"
#include "support/check.h"
#include "support/subject.h"

#define CORNERS 5

static long repairs[CELL_EE];

/* Gains vertices along its edges, which rounding takes a little off them. */
static Subject *
densified_ring(Random *random, const Vertex corners[CORNERS])
{
	char wkt[2048];
	int length = sprintf(wkt, "POLYGON((");

	for (int i = 0; i < CORNERS; i++)
	{
		const Vertex from = corners[i];
		const Vertex to = corners[(i + 1) % CORNERS];

		for (int step = 0; step < 19; step += random_between(random, 4, 24))
			length += sprintf(wkt + length, "%.17g %.17g,",
							  from.x + step * (to.x - from.x) / 19,
							  from.y + step * (to.y - from.y) / 19);
	}
	sprintf(wkt + length, "%.17g %.17g))", corners[0].x, corners[0].y);
	return subject_read(wkt);
}

static bool
is_valid(Host *host, StoredShape stored)
{
	const Shape shape = stored_shape_view(stored);

	return validate_shape(host, &shape, NULL, 1).count == 0;
}

static void
check_cell(Host *host, Subject *const rings[2], Cell cell, Vertex centre)
{
	const StoredShape rounded =
		overlay_cells(host, rings[0]->prepared, rings[1]->prepared,
					  BOUNDARY_MOD2, CELL_BIT(cell));
	const Shape view = stored_shape_view(rounded);
	const StoredShape repaired = repair_rounding(host, &view);
	Prepared *result;

	REQUIRE((repaired.bytes == NULL) == is_valid(host, rounded));
	if (repaired.bytes == NULL)
		return;
	repairs[cell]++;
	REQUIRE(is_valid(host, repaired));
	result = prepare_stored(host, repaired);
	REQUIRE(result->dimension >= 0);
	REQUIRE((locate_vertex(host, result, centre).depth != 0) ==
			(cell == CELL_II));
}

static Figure *
ring_around(Vertex centre, const Position *offsets, int count)
{
	Figure *ring = figure_new(FIGURE_RING);

	for (int i = 0; i <= count; i++)
		figure_add_position(ring, (Position){centre.x + offsets[i % count].x,
											 centre.y + offsets[i % count].y});
	return ring;
}

/* An edge cuts a hole that is thinner than rounding, near its tip. */
static void
cut_thin_hole(Random *random, Host *host, Vertex centre)
{
	const double slope = random_fraction(random) / 2;
	const double x = -3 + random_fraction(random) / 64;
	const Position cutter[] = {{x, -20}, {x + 30, 0}, {x, 20}};
	const Position shell[] = {{-8, -8}, {8, -8}, {8, 8}, {-8, 8}};
	const Position hole[] = {{-3, 1}, {3, 1 + 6 * slope}, {-1, 1 + 2 * slope}};
	Figure *figures[] = {figure_new(FIGURE_POLYGON),
						 figure_new(FIGURE_POLYGON)};
	Subject *shapes[2];

	figure_add_part(figures[0], ring_around(centre, cutter, lengthof(cutter)));
	figure_add_part(figures[1], ring_around(centre, shell, lengthof(shell)));
	figure_add_part(figures[1], ring_around(centre, hole, lengthof(hole)));
	for (int i = 0; i < 2; i++)
		shapes[i] = subject_of(figures[i], "");
	check_cell(host, shapes, CELL_II, centre);
	for (int i = 0; i < 2; i++)
	{
		subject_free(shapes[i]);
		figure_free(figures[i]);
	}
}

static bool
trial(Random *random)
{
	const double offset = ldexp(1, random_below(random, 24));
	const Vertex centre = {offset, offset / 3};
	Vertex corners[CORNERS];
	Subject *rings[2];
	TestHost work = test_host();

	for (int i = 0; i < CORNERS; i++)
	{
		const double angle =
			(i + random_fraction(random) / 2) * 2 * M_PI / CORNERS;

		corners[i] =
			(Vertex){centre.x + 9 * cos(angle), centre.y + 9 * sin(angle)};
	}
	rings[0] = densified_ring(random, corners);
	if (random_one_in(random, 2))
		corners[0].x += 1;
	rings[1] = densified_ring(random, corners);

	check_cell(&work.host, rings, CELL_II, centre);
	check_cell(&work.host, rings, CELL_EI, centre);
	check_cell(&work.host, rings, CELL_BI, centre);
	cut_thin_hole(random, &work.host, centre);

	test_host_reclaim(&work);
	subject_free(rings[0]);
	subject_free(rings[1]);
	return true;
}

int
main(int argc, char **argv)
{
	const int status = run_trials(argc, argv, 500, trial);

	printf("%ld overlaps and %ld slivers needed repair\n", repairs[CELL_II],
		   repairs[CELL_EI]);
	REQUIRE(argc > 1 || (repairs[CELL_II] >= 10 && repairs[CELL_EI] >= 10));
	return status;
}
