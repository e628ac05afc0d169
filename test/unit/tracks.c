/*
 * tracks.c
 *	  Holds the engine to the oracle on long tracks that keep to a few places,
 *	  and so run along each segment many times.
 */
#include "support/agreement.h"
#include "support/check.h"

#define PLACES 4

/* Among the first so many places, and perhaps once to the next. */
static Figure *
random_track(Random *random, const Position places[PLACES + 1], int used)
{
	const int count = random_between(random, 60, 90);
	const int stray = random_below(random, 2 * (int64_t) count);
	Figure *track = figure_new(FIGURE_LINE);

	for (int i = 0; i < count; i++)
		figure_add_position(track,
							places[i == stray ? used
								   : i < 2	  ? i
											  : random_below(random, used)]);
	return track;
}

static bool
trial(Random *random)
{
	Position places[PLACES + 1] = {{0, 0}, {2, 2}};
	Pair pair;
	bool agrees;

	for (int i = 2; i <= PLACES; i++)
		places[i] =
			(Position){random_below(random, 4), random_below(random, 4)};
	pair.a = random_track(random, places, random_between(random, 2, PLACES));
	pair.b = random_track(random, places, random_between(random, 2, PLACES));
	agrees = agrees_with_oracle(random, pair);
	pair_free(pair);
	return agrees;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 40, trial);
}
