/*
 * invalid.c
 *	  Invalid polygons have no right matrix, but must always get the same one:
 *	  fresh or much used, in full or as a predicate.  And each equals itself.
 */
#include "support/agreement.h"
#include "support/check.h"
#include "support/exercise.h"

/* Enough points for a large shape to gain its grid. */
#define MANY_PROBES 1500

static void
probe(Scene *scene, Subject *subject)
{
	Figure *points = scene_points(scene, MANY_PROBES);
	Subject *used[MANY_PROBES];
	Matrix before[MANY_PROBES];

	for (int i = 0; i < MANY_PROBES; i++)
	{
		used[i] = subject_of(points->parts[i], "");
		before[i] = subject_relate(subject, used[i], BOUNDARY_MOD2);
	}
	for (int i = 0; i < MANY_PROBES; i++)
	{
		REQUIRE(subject_relate(subject, used[i], BOUNDARY_MOD2) == before[i]);
		subject_free(used[i]);
	}
	figure_free(points);
}

static const char *
find_inequality(Random *random, Subject *subject)
{
	Subject *copy = subject_view(&subject->shape);
	const Matrix matrix = subject_relate(subject, copy, BOUNDARY_MOD2);
	const Matrix diagonal =
		MATRIX_OF(CELL_II, 2) | MATRIX_OF(CELL_BB, 1) | MATRIX_OF(CELL_EE, 2);
	const char *complaint =
		find_disagreement(random, subject, copy, BOUNDARY_MOD2, matrix);

	if ((matrix & ~diagonal) != 0 || (subject->prepared->dimension >= 0) !=
										 (matrix_cell(matrix, CELL_II) >= 0))
		complaint = "a shape does not equal itself";
	subject_free(copy);
	return complaint;
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, 100);
	TestHost work = test_host();
	Pair pair;
	Subject *a;
	Subject *b;
	Matrix fresh;
	const char *complaint;

	scene.allows_invalid = true;
	pair = scene_pair(&scene);
	a = subject_of(pair.a, "");
	b = subject_of(pair.b, "");
	fresh = subject_relate(a, b, BOUNDARY_MOD2);
	if (scene.extent > SMALL_EXTENT || random_one_in(random, 200))
	{
		probe(&scene, a);
		probe(&scene, b);
	}
	complaint = find_disagreement(random, a, b, BOUNDARY_MOD2, fresh);
	if (!box_intersects(a->prepared->box, b->prepared->box) &&
		(fresh & MATRIX_CONTACT) != 0)
		complaint = "the shapes meet, and their boxes do not";
	for (int i = 0; i < 2 && complaint == NULL; i++)
		complaint = find_inequality(random, i == 0 ? a : b);
	upholds(complaint, pair);
	if (random_one_in(random, 10))
		locate_everything(&work.host, a, b);
	REQUIRE(work.block_count == 0);
	subject_free(a);
	subject_free(b);
	pair_free(pair);
	return complaint == NULL;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 4000, trial);
}
