/*
 * noise.c
 *	  A snap undoes noise: figures on a small integer lattice, given more
 *	  vertices and then shaken, have the matrix that the oracle gave them
 *	  before.
 */
#include <math.h>

#include "oracle/oracle.h"
#include "snap/condition.h"
#include "support/agreement.h"
#include "support/check.h"

/* Far below the distance between any two things on a lattice of side 12. */
#define SNAP 1e-10

/* Equal positions get equal noise, of just under a quarter of the snap. */
static Position
shake(Position position, uint64_t salt)
{
	Random random = {salt + (uint64_t) (position.x * 8) * 1000003 +
					 (uint64_t) (position.y * 8) * 999999000001};
	const double angle = 7 * random_fraction(&random);
	const double length =
		0.249 * SNAP *
		(random_one_in(&random, 2) ? 1 : random_below(&random, 3) / 3.0);

	return (Position){position.x + length * cos(angle),
					  position.y + length * sin(angle)};
}

static Figure *
with_noise(Random *random, const Figure *figure, uint64_t salt)
{
	Figure *noisy = figure_new(figure->kind);

	for (size_t i = 0; i < figure->count; i++)
	{
		Position from;
		Position to;

		if (!figure_is_leaf(figure))
		{
			figure_add_part(noisy, with_noise(random, figure->parts[i], salt));
			continue;
		}
		from = figure->positions[i > 0 ? i - 1 : 0];
		to = figure->positions[i];
		for (int eighths = 1; i > 0 && eighths < 8; eighths++)
		{
			const Position between = {from.x + (to.x - from.x) * eighths / 8,
									  from.y + (to.y - from.y) * eighths / 8};

			if (random_one_in(random, 6))
				figure_add_position(noisy, shake(between, salt));
		}
		figure_add_position(noisy, shake(to, salt));
	}
	return noisy;
}

static bool
trial(Random *random)
{
	const int side =
		random_between(random, 2, random_one_in(random, 8) ? 12 : 6);
	Scene scene = {random, lattice_new(random, LATTICE_INTEGER, side),
				   SMALL_EXTENT};
	const Pair pair = scene_lattice_pair(&scene);
	const Verdict verdict = oracle_relate(pair.a, pair.b);
	const char *complaint = NULL;
	TestHost work = test_host();
	Pair noisy;
	Subject *a;
	Subject *b;

	noisy.a = with_noise(random, pair.a, random_bits(random));
	noisy.b = with_noise(random, pair.b, random_bits(random));
	a = subject_of(noisy.a, "");
	b = subject_of(noisy.b, "");
	for (int i = 0; i < ORACLE_RULES; i++)
	{
		if (snapped_matrix(&work.host, a->prepared, b->prepared, i + 1,
						   SNAP) != matrix_of_text(verdict.matrix[i]))
			complaint = "the noise changes the matrix";
	}
	upholds(complaint, pair);
	upholds(complaint, noisy);
	REQUIRE(work.block_count == 0);
	subject_free(a);
	subject_free(b);
	pair_free(pair);
	pair_free(noisy);
	return complaint == NULL;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 1500, trial);
}
