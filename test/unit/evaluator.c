/*
 * evaluator.c
 *	  The evaluator against a naive reading of the predicates' definitions, on
 *	  every matrix and every pair of dimensions.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "matrix/relation.h"
#include "support/check.h"

#define MATRIX_COUNT (1 << 2 * MATRIX_CELLS)

typedef bool (*NaivePredicate)(const char *matrix, int a, int b);

static bool
fits(const char *matrix, const char *pattern)
{
	for (int i = 0; i < MATRIX_CELLS; i++)
	{
		if (pattern[i] == 'T' ? matrix[i] == 'F'
							  : pattern[i] != '*' && pattern[i] != matrix[i])
			return false;
	}
	return true;
}

static void
transpose(const char *matrix, char *transposed)
{
	for (int i = 0; i < MATRIX_CELLS; i++)
		transposed[i] = matrix[i % 3 * 3 + i / 3];
}

static bool
disjoint(const char *matrix, int a, int b)
{
	return fits(matrix, "FF*FF****");
}

static bool
intersects(const char *matrix, int a, int b)
{
	return !disjoint(matrix, a, b);
}

static bool
touches(const char *matrix, int a, int b)
{
	return !(a == 0 && b == 0) &&
		   (fits(matrix, "FT*******") || fits(matrix, "F**T*****") ||
			fits(matrix, "F***T****"));
}

static bool
within(const char *matrix, int a, int b)
{
	return fits(matrix, "T*F**F***");
}

static bool
contains(const char *matrix, int a, int b)
{
	return fits(matrix, "T*****FF*");
}

static bool
covers(const char *matrix, int a, int b)
{
	return fits(matrix, "T*****FF*") || fits(matrix, "*T****FF*") ||
		   fits(matrix, "***T**FF*") || fits(matrix, "****T*FF*");
}

static bool
coveredby(const char *matrix, int a, int b)
{
	char transposed[MATRIX_CELLS];

	transpose(matrix, transposed);
	return covers(transposed, b, a);
}

static bool
containsproperly(const char *matrix, int a, int b)
{
	return fits(matrix, "T**FF*FF*");
}

static bool
overlaps(const char *matrix, int a, int b)
{
	return a == b && fits(matrix, a == 1 ? "1*T***T**" : "T*T***T**");
}

static bool
crosses(const char *matrix, int a, int b)
{
	if (a != b)
		return fits(matrix, a < b ? "T*T******" : "T*****T**");
	return a == 1 && fits(matrix, "0********");
}

static bool
equals(const char *matrix, int a, int b)
{
	return fits(matrix, "T*F**FFF*");
}

static const struct
{
	const char *name;
	NaivePredicate holds;
} predicates[] = {
	{"disjoint", disjoint},	  {"intersects", intersects},
	{"touches", touches},	  {"within", within},
	{"contains", contains},	  {"covers", covers},
	{"coveredby", coveredby}, {"containsproperly", containsproperly},
	{"overlaps", overlaps},	  {"crosses", crosses},
	{"equals", equals},
};

/* The greatest dimension in the first two rows. */
static int
first_dimension(const char *matrix)
{
	int dimension = -1;

	for (int i = 0; i < 6; i++)
	{
		if (matrix[i] != 'F' && matrix[i] - '0' > dimension)
			dimension = matrix[i] - '0';
	}
	return dimension;
}

static long
check_matrix(const char *text, const PatternSet *relations)
{
	char transposed[MATRIX_CELLS + 1] = "";
	char written[MATRIX_CELLS + 1];
	Matrix matrix;
	const char *stop;
	long evaluations = 0;

	transpose(text, transposed);
	REQUIRE(matrix_read((Span){text, MATRIX_CELLS}, &matrix, &stop));
	matrix_write(matrix_transpose(matrix), written);
	REQUIRE(strcmp(written, transposed) == 0);
	REQUIRE(matrix_dimension_a(matrix) == first_dimension(text));
	REQUIRE(matrix_dimension_b(matrix) == first_dimension(transposed));

	for (int i = 0; i < lengthof(predicates); i++)
	{
		for (int pair = 0; pair < 16; pair++, evaluations++)
		{
			const int a = pair / 4 - 1;
			const int b = pair % 4 - 1;

			if (relation_evaluate(&relations[i], matrix, a, b) !=
				predicates[i].holds(text, a, b))
			{
				printf("wrong: %s of %s with dimensions %d and %d\n",
					   predicates[i].name, text, a, b);
				exit(EXIT_FAILURE);
			}
		}
	}
	return evaluations;
}

int
main(void)
{
	static PatternSet relations[lengthof(predicates)];
	long evaluations = 0;

	REQUIRE(lengthof(predicates) == PREDICATE_COUNT);
	for (int i = 0; i < lengthof(predicates); i++)
	{
		const char *name = predicates[i].name;

		relation_from_definition(predicate_find((Span){name, strlen(name)}),
								 &relations[i]);
	}
	for (int number = 0; number < MATRIX_COUNT; number++)
	{
		char text[MATRIX_CELLS + 1] = "";

		for (int i = 0; i < MATRIX_CELLS; i++)
			text[i] = "F012"[number >> 2 * i & 3];
		evaluations += check_matrix(text, relations);
	}
	printf("%ld evaluations\n", evaluations);
	return EXIT_SUCCESS;
}
