/*
 * graph.c
 *	  The graph's guarantees, on figures of every type, and on up to hundreds
 *	  of areas whose edges almost coincide.
 */
#include <stdio.h>

#include "support/agreement.h"
#include "support/check.h"
#include "support/guarantees.h"

#define CORNERS 4

/* Moves it by up to so many units in its last place. */
static double
nudge(Random *random, double value, int units)
{
	return value + random_between(random, -units, units) *
					   (nextafter(fabs(value), INFINITY) - fabs(value));
}

/* Gains vertices along its edges, which rounding takes a little off them. */
static Figure *
near_copy(Random *random, const Position corners[CORNERS], int units)
{
	Figure *ring = figure_new(FIGURE_RING);

	for (int i = 0; i < CORNERS; i++)
	{
		const Position from = corners[i];
		const Position to = corners[(i + 1) % CORNERS];

		for (int step = 0; step < 19; step += random_between(random, 6, 60))
			figure_add_position(
				ring,
				(Position){
					nudge(random, from.x + step * (to.x - from.x) / 19, units),
					nudge(random, from.y + step * (to.y - from.y) / 19,
						  units)});
	}
	figure_add_position(ring, ring->positions[0]);
	return figure_add_part(figure_new(FIGURE_POLYGON), ring);
}

/*
 * Stacks of copies of the cells of a turned grid, which may hold the origin.
 */
static void
add_near_copies(Random *random, Figure *layer, int side, int copies)
{
	const double angle =
		random_one_in(random, 4) ? 0 : random_fraction(random);
	const double offset = random_one_in(random, 2)
							  ? -random_fraction(random)
							  : ldexp(1, random_below(random, 24)) - 1;
	const int units = RANDOM_ITEM(random, ((int[]){0, 1, 3, 20}));

	for (int i = 0; i < side * side * copies; i++)
	{
		Position corners[CORNERS];

		for (int corner = 0; corner < CORNERS; corner++)
		{
			const int x = i % side + (corner == 1 || corner == 2);
			const int y = i / side % side + corner / 2;

			corners[corner] =
				(Position){offset + x * cos(angle) - y * sin(angle),
						   offset + x * sin(angle) + y * cos(angle)};
		}
		figure_add_part(layer, near_copy(random, corners, units));
	}
}

static bool
trial(Random *random)
{
	Figure *layer = figure_new(FIGURE_COLLECTION);
	bool is_right;

	if (random_one_in(random, 60))
		add_near_copies(random, layer, random_between(random, 6, 10), 3);
	else if (random_one_in(random, 5))
		add_near_copies(random, layer, 1, random_between(random, 2, 16));
	else
	{
		Scene scene = scene_new(random, NEVER_LARGE);

		scene.allows_invalid = random_one_in(random, 4);
		for (int i = random_below(random, 7); i > 0; i--)
			figure_add_part(layer, random_one_in(random, 3)
									   ? scene_figure(&scene)
									   : scene_area(&scene));
	}
	is_right =
		upholds(find_broken_guarantee(random, layer), (Pair){layer, layer});
	figure_free(layer);
	return is_right;
}

int
main(int argc, char **argv)
{
	const int status = run_trials(argc, argv, 300, trial);

	printf(
		"%ld were rounded, %ld of them to a uniform grid; %ld areas were exact\n",
		graph_tally.rounded, graph_tally.with_moves, graph_tally.exact_inputs);
	REQUIRE(argc > 1 ||
			(graph_tally.rounded > 100 && graph_tally.exact_inputs > 50));
	return status;
}
