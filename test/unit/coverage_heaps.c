/*
 * coverage_heaps.c
 *	  A repair is safe on any heap of areas: valid or not, at any magnitude.
 */
#include "support/check.h"
#include "support/repairing.h"
#include "support/scene.h"

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, NEVER_LARGE);
	Figure *heap = figure_new(FIGURE_COLLECTION);
	Bounds bounds;
	bool is_safe;

	scene.allows_invalid = random_one_in(random, 3);
	for (int left = random_between(random, 2, 5); left > 0; left--)
		figure_add_part(heap, scene_area(&scene));
	bounds = figure_bounds(heap);
	is_safe =
		repairs_safely(heap,
					   (Box){(double) bounds.low.x, (double) bounds.low.y,
							 (double) bounds.high.x, (double) bounds.high.y},
					   random);
	figure_free(heap);
	return is_safe;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 100, trial);
}
