/*
 * reach.c
 *	  How far a part reaches, against dense sampling.
 */
#include "measure/reach.h"

#include <float.h>
#include <stdio.h>

#include "graph/overlay.h"
#include "oracle/distance.h"
#include "support/agreement.h"
#include "support/check.h"

static bool
is_near(const char *name, Length found, Range truth, Pair pair)
{
	const Length precision =
		figure_precision(pair.a) + figure_precision(pair.b);

	/* The true value may be too great for a double. */
	if (found >= 0.99 * truth.least - precision &&
		fminl(found, DBL_MAX / 2) <= truth.greatest + precision)
		return true;
	printf("%Lg, not between %Lg and %Lg, is the ", found, truth.least,
		   truth.greatest);
	return upholds(name, pair);
}

/* The oracle is given the part as it was rounded. */
static bool
measures_part(Host *host, Pair pair, Subject *a, Subject *b, CellSet cells)
{
	Subject *part =
		subject_adopt(host, overlay_cells(host, a->prepared, b->prepared,
										  BOUNDARY_MOD2, cells));
	Figure *figure = figure_of_shape(&part->shape);
	const bool is_outside = cells == CELLS_A_OUTSIDE_B;
	const bool is_right =
		part->prepared->dimension < 0 ||
		is_near(is_outside ? "reach outside" : "reach inside",
				directed_hausdorff(host, part->prepared, b->prepared),
				greatest_distance(figure, pair.b,
								  is_outside ? distance_to_figure
											 : distance_to_outline),
				(Pair){figure, pair.b});

	figure_free(figure);
	subject_free(part);
	return is_right;
}

static bool
measures_across(Host *host, Figure *figure, Subject *area)
{
	return is_near("half width",
				   inscribed_circle_diameter(host, area->prepared) / 2,
				   greatest_distance(figure, figure, distance_to_outline),
				   (Pair){figure, figure});
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, NEVER_LARGE);
	const Pair pair = scene_pair(&scene);
	Subject *a = subject_of(pair.a, "");
	Subject *b = subject_of(pair.b, "");
	TestHost work = test_host();
	bool is_right = true;

	if (a->prepared->dimension >= 0 && b->prepared->dimension >= 0)
		is_right = measures_part(&work.host, pair, a, b, CELLS_A_OUTSIDE_B);
	if (is_right && b->prepared->dimension == 2 && !b->prepared->needs_union)
		is_right = measures_part(&work.host, pair, a, b, CELL_BIT(CELL_II)) &&
				   measures_across(&work.host, pair.b, b);
	REQUIRE(work.block_count == 0);
	subject_free(a);
	subject_free(b);
	pair_free(pair);
	return is_right;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 200, trial);
}
