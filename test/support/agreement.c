/*
 * agreement.c
 *	  Holds every way of asking the engine to one expected matrix.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "oracle/oracle.h"
#include "support/agreement.h"
#include "support/check.h"

#define RANDOM_RELATIONS 6
#define MAX_TERMS 3
#define RELATION_TEXT_SIZE (MAX_TERMS * (MATRIX_CELLS + 1))

static char complaint_text[200];

Matrix
matrix_of_text(const char *text)
{
	Matrix matrix;
	const char *stop;

	REQUIRE(matrix_read((Span){text, strlen(text)}, &matrix, &stop));
	return matrix;
}

/* Loosens a matrix to a pattern, and half the time spoils one of its cells. */
static void
write_near_pattern(Random *random, const char *matrix, char *pattern)
{
	const int kept_in_four = random_between(random, 0, 3);

	for (int i = 0; i < MATRIX_CELLS; i++)
	{
		pattern[i] = matrix[i];
		if (random_below(random, 4) >= kept_in_four)
			pattern[i] = '*';
		else if (matrix[i] != 'F' && random_one_in(random, 2))
			pattern[i] = 'T';
	}
	for (int spoilt = random_between(random, 0, 2); spoilt > 0; spoilt--)
	{
		const int cell = random_below(random, MATRIX_CELLS);

		pattern[cell] = "FT012"[random_below(random, 5)];
	}
}

static void
write_near_relation(Random *random, const char *matrix, char *text)
{
	const int terms =
		random_one_in(random, 4) ? random_between(random, 2, MAX_TERMS) : 1;

	for (int i = 1; i <= terms; i++, text += MATRIX_CELLS + 1)
	{
		write_near_pattern(random, matrix, text);
		text[MATRIX_CELLS] = i < terms ? '+' : '\0';
	}
}

static bool
one_order_agrees(Random *random, Subject *a, Subject *b, BoundaryRule rule,
				 Matrix expected, const char *order)
{
	char wanted[MATRIX_CELLS + 1];
	char found[MATRIX_CELLS + 1];

	matrix_write(expected, wanted);
	matrix_write(subject_relate(a, b, rule), found);
	if (strcmp(found, wanted) != 0)
	{
		snprintf(complaint_text, sizeof(complaint_text),
				 "rule %d: the matrix of %s is %s, not %s", rule, order,
				 wanted, found);
		return false;
	}

	for (int i = 0; i < PREDICATE_COUNT + RANDOM_RELATIONS; i++)
	{
		char near[RELATION_TEXT_SIZE];
		const char *name = i < PREDICATE_COUNT ? definitions[i].name : near;
		PatternSet relation;
		Span term;

		if (name == near)
			write_near_relation(random, wanted, near);
		REQUIRE(relation_read((Span){name, strlen(name)}, &relation, &term) ==
				RELATION_OK);
		if (subject_holds(a, b, rule, &relation) !=
			relation_evaluate(&relation, expected, a->prepared->dimension,
							  b->prepared->dimension))
		{
			snprintf(complaint_text, sizeof(complaint_text),
					 "rule %d: %s of %s contradicts the matrix %s", rule, name,
					 order, wanted);
			return false;
		}
	}
	return true;
}

const char *
find_disagreement(Random *random, Subject *a, Subject *b, BoundaryRule rule,
				  Matrix expected)
{
	if (one_order_agrees(random, a, b, rule, expected, "(a, b)") &&
		one_order_agrees(random, b, a, rule, matrix_transpose(expected),
						 "(b, a)"))
		return NULL;
	return complaint_text;
}

const char *
find_inconsistency(Random *random, Subject *a, Subject *b)
{
	return find_disagreement(random, a, b, BOUNDARY_MOD2,
							 subject_relate(a, b, BOUNDARY_MOD2));
}

bool
upholds(const char *complaint, Pair pair)
{
	char *a;
	char *b;

	if (complaint == NULL)
		return true;
	a = figure_write(pair.a, "");
	b = figure_write(pair.b, "");
	printf("%s\t%s\t%s\n", complaint, a, b);
	free(a);
	free(b);
	return false;
}

/* The generator is a copy, so that a smaller pair meets the same questions. */
static const char *
ask_oracle(Random random, Pair pair)
{
	static const char *const tags[] = {"", "", "", "", "", "Z", "M", "ZM"};
	const Verdict verdict = oracle_relate(pair.a, pair.b);
	const Matrix truth = matrix_of_text(verdict.matrix[0]);
	Subject *a = subject_of(pair.a, RANDOM_ITEM(&random, tags));
	Subject *b = subject_of(pair.b, RANDOM_ITEM(&random, tags));
	const char *complaint = NULL;

	if (a->prepared->dimension != matrix_dimension_a(truth) ||
		b->prepared->dimension != matrix_dimension_b(truth))
		complaint = "the engine finds other dimensions";
	for (int i = 0; complaint == NULL && i < ORACLE_RULES; i++)
		complaint = find_disagreement(&random, a, b, BOUNDARY_MOD2 + i,
									  matrix_of_text(verdict.matrix[i]));
	subject_free(a);
	subject_free(b);
	return complaint;
}

/* Tries the pair without each part and inner vertex of one of its figures. */
static bool
shrink(Random random, Pair pair, Figure *figure)
{
	const size_t ends = figure_is_leaf(figure) ? 1 : 0;
	bool has_shrunk = false;

	for (size_t i = figure->count; i-- > ends;)
	{
		Figure *spare;

		if (i + ends >= figure->count)
			continue;
		spare = figure_copy(figure);
		figure_remove(figure, i);
		if (oracle_is_fit(pair.a) && oracle_is_fit(pair.b) &&
			ask_oracle(random, pair) != NULL)
			has_shrunk = true;
		else
		{
			const Figure reduced = *figure;

			*figure = *spare;
			*spare = reduced;
			if (!figure_is_leaf(figure))
				has_shrunk |= shrink(random, pair, figure->parts[i]);
		}
		figure_free(spare);
	}
	return has_shrunk;
}

bool
agrees_with_oracle(Random *random, Pair pair)
{
	if (ask_oracle(*random, pair) == NULL)
		return true;
	while (shrink(*random, pair, pair.a) || shrink(*random, pair, pair.b))
		;
	return upholds(ask_oracle(*random, pair), pair);
}
