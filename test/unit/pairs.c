/*
 * pairs.c
 *	  Random pairs against the oracle.
 */
#include "support/agreement.h"
#include "support/check.h"

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, 200);
	const Pair pair = scene_pair(&scene);
	const bool agrees = agrees_with_oracle(random, pair);

	pair_free(pair);
	return agrees;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 5000, trial);
}
