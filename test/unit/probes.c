/*
 * probes.c
 *	  One prepared area against thousands of points, during which it gains its
 *	  grid, and then against other figures.
 */
#include <stdio.h>

#include "oracle/oracle.h"
#include "prepared/depth_grid.h"
#include "support/agreement.h"
#include "support/check.h"

#define PROBES 3000
#define LATER_FIGURES 4
#define LATER_DASHES 12

static long grids_gained;

/* A lattice position, or a place about halfway between two. */
static Figure *
any_probe(Scene *scene)
{
	Figure *point = figure_new(FIGURE_POINT);
	const Position a = scene_position(scene);
	const Position b = scene_position(scene);
	const Position between = {a.x / 2 + b.x / 2, a.y / 2 + b.y / 2};

	figure_add_position(point, random_one_in(scene->random, 2) ? a : between);
	return point;
}

static bool
locates_points(Scene *scene, Figure *area, Subject *subject)
{
	Figure *points = figure_new(FIGURE_MULTIPOINT);
	char places[PROBES];
	bool is_right = true;

	for (int i = 0; i < PROBES; i++)
		figure_add_part(points, any_probe(scene));
	oracle_locate(area, points, places);
	for (int i = 0; is_right && i < PROBES; i++)
	{
		Subject *point = subject_of(points->parts[i], "");
		const Matrix matrix = subject_relate(point, subject, BOUNDARY_MOD2);
		PatternSet intersects;

		relation_from_definition(&definitions[PREDICATE_INTERSECTS],
								 &intersects);
		is_right = (matrix_cell(matrix, CELL_II) == 0) == (places[i] == 'I') &&
				   (matrix_cell(matrix, CELL_IB) == 0) == (places[i] == 'B') &&
				   (matrix_cell(matrix, CELL_IE) == 0) == (places[i] == 'E') &&
				   subject_holds(subject, point, BOUNDARY_MOD2, &intersects) ==
					   (places[i] != 'E');
		if (!is_right)
			upholds("wrong region", (Pair){points->parts[i], area});
		subject_free(point);
	}
	figure_free(points);
	return is_right;
}

/* A line so short that it often lies in clear cells of the grid. */
static Figure *
any_dash(Scene *scene)
{
	Figure *line = figure_new(FIGURE_LINE);
	const Position a = scene_position(scene);
	const Position b = scene_position(scene);

	for (int step = 15; step <= 16; step++)
		figure_add_position(
			line, (Position){a.x / 32 * step + b.x / 32 * (32 - step),
							 a.y / 32 * step + b.y / 32 * (32 - step)});
	return line;
}

/* Frees the figure. */
static bool
relates_to(Figure *figure, Scene *scene, Figure *area, Subject *subject)
{
	Subject *other = subject_of(figure, "");
	const Verdict verdict = oracle_relate(area, figure);
	const char *complaint =
		find_disagreement(scene->random, subject, other, BOUNDARY_MOD2,
						  matrix_of_text(verdict.matrix[0]));

	upholds(complaint, (Pair){area, figure});
	subject_free(other);
	figure_free(figure);
	return complaint == NULL;
}

static bool
trial(Random *random)
{
	Scene scene = scene_new(random, ALWAYS_LARGE);
	Figure *area = scene_area(&scene);
	Subject *subject = subject_of(area, "");
	bool is_right = locates_points(&scene, area, subject);

	grids_gained += subject->prepared->grid != NULL;
	for (int i = 0; is_right && i < LATER_FIGURES; i++)
		is_right = relates_to(scene_figure(&scene), &scene, area, subject);
	for (int i = 0; is_right && i < LATER_DASHES; i++)
		is_right = relates_to(any_dash(&scene), &scene, area, subject);
	subject_free(subject);
	figure_free(area);
	return is_right;
}

/* A cell holds a byte, which a deep stack of squares must not overflow. */
static void
counts_stacked_squares(int count, double inset)
{
	Figure *stack = figure_new(FIGURE_COLLECTION);
	TestHost work = test_host();
	Subject *subject;

	for (int i = 0; i < count; i++)
	{
		const double half = 1000 - i * inset;
		Figure *square = figure_new(FIGURE_POLYGON);
		Figure *ring = figure_new(FIGURE_RING);

		for (int corner = 0; corner <= 4; corner++)
			figure_add_position(ring,
								(Position){(corner + 1) & 2 ? half : -half,
										   corner & 2 ? half : -half});
		figure_add_part(square, ring);
		figure_add_part(stack, square);
	}
	subject = subject_of(stack, "");
	depth_grid_build(&work.host, subject->prepared);
	REQUIRE(subject->prepared->grid != NULL || (inset == 0 && count >= 64));
	for (int x = -999; subject->prepared->grid != NULL && x < 1000; x += 18)
	{
		const Vertex probe = {x, 0};
		int depth = 0;

		for (int i = 0; i < count; i++)
			depth += fabs(probe.x) < 1000 - i * inset;
		REQUIRE(depth_grid_locate(subject->prepared, probe).depth == depth);
	}
	subject_free(subject);
	figure_free(stack);
}

int
main(int argc, char **argv)
{
	const int status = run_trials(argc, argv, 10, trial);

	for (int count = 60; count <= 260; count += 4)
	{
		counts_stacked_squares(count, 0);
		counts_stacked_squares(count, 2);
	}
	printf("%ld shapes gained a grid\n", grids_gained);
	REQUIRE(grids_gained > 0 || argc > 1);
	return status;
}
