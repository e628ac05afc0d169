/*
 * oracle.c
 *	  Usage: oracle [BOUNDARY_RULE] < pairs.tsv
 *
 * Reads rows of id, WKT and WKT, and prints each id with the true matrix, or
 * with "invalid" or "unreadable".  Further columns are ignored.
 */
#include <stdlib.h>

#include "oracle/oracle.h"
#include "support/table.h"

static void
settle(const Row *row, long rule)
{
	Figure *a = figure_read(row->fields[1]);
	Figure *b = figure_read(row->fields[2]);

	if (a == NULL || b == NULL)
		printf("%s\tunreadable\n", row->fields[0]);
	else if (!oracle_is_fit(a) || !oracle_is_fit(b))
		printf("%s\tinvalid\n", row->fields[0]);
	else
	{
		const Verdict verdict = oracle_relate(a, b);

		printf("%s\t%s\n", row->fields[0], verdict.matrix[rule - 1]);
	}
	if (a != NULL)
		figure_free(a);
	if (b != NULL)
		figure_free(b);
}

int
main(int argc, char **argv)
{
	const long rule = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	Row row = {0};

	if (argc > 2 || rule < 1 || rule > ORACLE_RULES)
	{
		fprintf(stderr, "usage: %s [1|2|3|4] < pairs.tsv\n", argv[0]);
		return EXIT_FAILURE;
	}
	while (row_read(stdin, &row))
		settle(&row, rule);
	free(row.line);
	return EXIT_SUCCESS;
}
