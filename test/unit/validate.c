/*
 * validate.c
 *	  A shape has defects just when the oracle calls it invalid, and each is
 *	  placed on the shape.
 */
#include "support/defects.h"
#include "support/check.h"
#include "support/scene.h"

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, 100);
	Pair pair;
	bool is_right;

	scene.allows_invalid = true;
	pair = scene_pair(&scene);
	is_right = validates_like_oracle(pair.a) && validates_like_oracle(pair.b);
	pair_free(pair);
	return is_right;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 3000, trial);
}
