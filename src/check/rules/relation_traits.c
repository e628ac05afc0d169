/*
 * relation_traits.c
 *	  Properties of a relation that let a check do less work.
 */
#include "postgres.h"

#include "check/rules/relation_traits.h"

bool
relation_confines(const PatternSet *relation)
{
	for (int i = 0; i < relation->count; i++)
	{
		if (relation->clauses[i].pattern.banned != MATRIX_A_OUTSIDE_B)
			return false;
	}
	return true;
}

bool
relation_is_coveredby(const PatternSet *relation)
{
	const Cell shared[] = {CELL_II, CELL_IB, CELL_BI, CELL_BB};

	/* It may require only that the shapes meet, in any cell. */
	for (size_t i = 0; i < lengthof(shared); i++)
	{
		for (int a = 0; a <= 2; a++)
		{
			if (!relation_evaluate(relation, MATRIX_OF(shared[i], 0), a, a))
				return false;
		}
	}
	return relation_confines(relation);
}

static bool
has_converse(const PatternSet *relation, Pattern pattern, int a, int b)
{
	for (int i = 0; i < relation->count; i++)
	{
		const Clause *clause = &relation->clauses[i];

		if (clause->pattern.needed == matrix_transpose(pattern.needed) &&
			clause->pattern.banned == matrix_transpose(pattern.banned) &&
			(clause->pairs & DIMENSION_PAIR(b, a)))
			return true;
	}
	return false;
}

bool
relation_is_symmetric(const PatternSet *relation)
{
	for (int i = 0; i < relation->count; i++)
	{
		const Clause *clause = &relation->clauses[i];

		for (int a = 0; a <= 2; a++)
		{
			for (int b = 0; b <= 2; b++)
			{
				if ((clause->pairs & DIMENSION_PAIR(a, b)) &&
					!has_converse(relation, clause->pattern, a, b))
					return false;
			}
		}
	}
	return true;
}
