/*
 * laws.c
 *	  What must hold of any pair, with no oracle to say what the matrix is.
 */
#include "support/agreement.h"
#include "support/check.h"
#include "support/disguise.h"

static const char *
find_disagreement_in(Random *random, Pair pair, BoundaryRule rule,
					 Matrix expected)
{
	Subject *a = subject_of(pair.a, random_one_in(random, 4) ? "Z" : "");
	Subject *b = subject_of(pair.b, random_one_in(random, 4) ? "ZM" : "");
	const char *complaint = find_disagreement(random, a, b, rule, expected);

	subject_free(a);
	subject_free(b);
	return complaint;
}

/* No region of a shape meets a different region of the same shape. */
static bool
equals_itself(Subject *subject, BoundaryRule rule)
{
	const Matrix diagonal =
		MATRIX_OF(CELL_II, 2) | MATRIX_OF(CELL_BB, 1) | MATRIX_OF(CELL_EE, 2);

	return (subject_relate(subject, subject, rule) & ~diagonal) == 0;
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, 50);
	const BoundaryRule rule =
		random_between(random, BOUNDARY_MOD2, BOUNDARY_MONOVALENT);
	Pair pair = scene_pair(&scene);
	Subject *a = subject_of(pair.a, "");
	Subject *b = subject_of(pair.b, "");
	const Matrix matrix = subject_relate(a, b, rule);
	const char *complaint = NULL;

	if (!equals_itself(a, rule))
		complaint = "a does not equal itself";
	for (int round = 0; complaint == NULL && round < 4; round++)
	{
		const int symmetry = random_below(random, SYMMETRIES);

		disguise(random, round % 2 == 0 ? pair.a : pair.b);
		apply_symmetry(symmetry, pair.a);
		apply_symmetry(symmetry, pair.b);
		if (round == 3)
		{
			pair.a = figure_add_part(figure_new(FIGURE_COLLECTION), pair.a);
			figure_add_part(pair.a, figure_new(FIGURE_POLYGON));
		}
		complaint = find_disagreement_in(random, pair, rule, matrix);
	}
	upholds(complaint, pair);
	subject_free(a);
	subject_free(b);
	pair_free(pair);
	return complaint == NULL;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 2000, trial);
}
