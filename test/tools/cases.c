/*
 * cases.c
 *	  Usage: cases FILE...
 *
 * Holds both the engine and the oracle to files of cases.  docs/testing.md
 * describes the two kinds of file.
 */
#include <stdlib.h>

#include "oracle/oracle.h"
#include "support/agreement.h"
#include "support/check.h"
#include "support/defects.h"
#include "support/table.h"

enum
{
	ID,
	WKT_A,
	WKT_B,
	DIMENSION_A,
	DIMENSION_B,
	MATRIX
};

static const char *
check_valid_case(Random *random, const Row *row, Pair pair, Subject *a,
				 Subject *b)
{
	const Verdict verdict = oracle_relate(pair.a, pair.b);

	if (strcmp(verdict.matrix[0], row->fields[MATRIX]) != 0)
		return "the oracle finds another matrix";
	if (a->prepared == NULL || b->prepared == NULL)
		return "the engine refuses it";
	if (a->prepared->dimension != strtol(row->fields[DIMENSION_A], NULL, 10) ||
		b->prepared->dimension != strtol(row->fields[DIMENSION_B], NULL, 10))
		return "the engine finds other dimensions";
	return find_disagreement(random, a, b, BOUNDARY_MOD2,
							 matrix_of_text(row->fields[MATRIX]));
}

static const char *
check_invalid_case(Random *random, Pair pair, Subject *a, Subject *b)
{
	if (oracle_is_valid(pair.a) && oracle_is_valid(pair.b))
		return "the oracle finds no defect";
	if (a->prepared == NULL || b->prepared == NULL)
		return NULL;
	return find_inconsistency(random, a, b);
}

static bool
check_case(Random *random, const Row *row, bool has_matrix)
{
	const Pair pair = {figure_read(row->fields[WKT_A]),
					   figure_read(row->fields[WKT_B])};
	Subject *a = subject_read(row->fields[WKT_A]);
	Subject *b = subject_read(row->fields[WKT_B]);
	const char *complaint;

	if (pair.a == NULL || pair.b == NULL || a == NULL || b == NULL)
	{
		printf("%s: unreadable\n", row->fields[ID]);
		exit(EXIT_FAILURE);
	}
	complaint = has_matrix ? check_valid_case(random, row, pair, a, b)
						   : check_invalid_case(random, pair, a, b);
	if (a->prepared != NULL && b->prepared != NULL &&
		!(validates_like_oracle(pair.a) && validates_like_oracle(pair.b)))
		complaint = "the oracle finds another validity";
	if (complaint != NULL)
		printf("%s: %s\n", row->fields[ID], complaint);
	subject_free(a);
	subject_free(b);
	pair_free(pair);
	return complaint == NULL;
}

int
main(int argc, char **argv)
{
	Random random = {0};
	Row row = {0};
	int count = 0;
	int wrong = 0;

	for (int i = 1; i < argc; i++)
	{
		FILE *file = fopen(argv[i], "r");
		bool has_matrix;

		REQUIRE(file != NULL && row_read(file, &row));
		has_matrix = strcmp(row.fields[MATRIX], "matrix") == 0;
		for (; row_read(file, &row); count++)
			wrong += !check_case(&random, &row, has_matrix);
		fclose(file);
	}
	free(row.line);
	printf("%d cases, %d wrong\n", count, wrong);
	return count > 0 && wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
