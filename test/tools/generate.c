/*
 * generate.c
 *	  Usage: generate cases|shapes COUNT
 *
 * Prints a file of random cases, with the oracle's matrices; or small shapes
 * on an integer grid, of which many are invalid, with the oracle's verdict.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "oracle/oracle.h"
#include "support/agreement.h"

static void
print_figure(const Figure *figure)
{
	char *wkt = figure_write(figure, "");

	printf("\t%s", wkt);
	free(wkt);
}

static void
print_case(Random *random)
{
	Scene scene = scene_new(random, 40);
	const Pair pair = scene_pair(&scene);
	const Verdict verdict = oracle_relate(pair.a, pair.b);
	const Matrix matrix = matrix_of_text(verdict.matrix[0]);

	print_figure(pair.a);
	print_figure(pair.b);
	printf("\t%d\t%d\t%s\n", matrix_dimension_a(matrix),
		   matrix_dimension_b(matrix), verdict.matrix[0]);
	pair_free(pair);
}

static void
print_shape(Random *random)
{
	Scene scene = scene_new(random, NEVER_LARGE);
	Figure *figure;

	scene.lattice = lattice_new(random, LATTICE_INTEGER, scene.lattice.side);
	scene.allows_invalid = true;
	figure = scene_figure(&scene);
	print_figure(figure);
	printf("\t%s\n", oracle_is_valid(figure) ? "true" : "false");
	figure_free(figure);
}

int
main(int argc, char **argv)
{
	const bool wants_cases = argc == 3 && strcmp(argv[1], "cases") == 0;
	Random random = {0};

	if (!wants_cases && (argc != 3 || strcmp(argv[1], "shapes") != 0))
	{
		fprintf(stderr, "usage: %s cases|shapes COUNT\n", argv[0]);
		return EXIT_FAILURE;
	}
	puts(wants_cases ? "id\twkt_a\twkt_b\tdim_a\tdim_b\tmatrix"
					 : "id\twkt\tis_valid");
	for (long id = 1; id <= strtol(argv[2], NULL, 10); id++)
	{
		printf("%ld", id);
		(wants_cases ? print_case : print_shape)(&random);
	}
	return EXIT_SUCCESS;
}
