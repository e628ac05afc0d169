/*
 * relation.c
 *	  A relation is refused at a place within its text, or else holds just when
 *	  one of its terms does.
 */
#include "matrix/relation.h"

#include "support/check.h"
#include "support/exercise.h"

#define MATRICES 4

static bool
some_term_matches(Span text, Matrix matrix)
{
	const char *plus = memchr(text.start, '+', text.length);
	const size_t length = plus ? (size_t) (plus - text.start) : text.length;
	PatternSet relation;
	Span term;

	REQUIRE(relation_read((Span){text.start, length}, &relation, &term) ==
			RELATION_OK);
	return relation_matches(&relation, matrix) ||
		   (plus != NULL &&
			some_term_matches((Span){plus + 1, text.length - length - 1},
							  matrix));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const Span text = {(const char *) data, size};
	Random random = {size};
	PatternSet relation;
	Span term;

	if (relation_read(text, &relation, &term) != RELATION_OK)
	{
		REQUIRE(term.start >= text.start &&
				term.start + term.length <= text.start + size);
		return 0;
	}
	for (int i = 0; i < MATRICES; i++)
	{
		Matrix matrix = 0;

		for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
		{
			if (random_one_in(&random, 2))
				matrix |= MATRIX_OF(cell, random_between(&random, 0, 2));
		}
		REQUIRE(relation_matches(&relation, matrix) ==
				some_term_matches(text, matrix));
		REQUIRE(!relation_implies_contact(&relation) ||
				!relation_matches(&relation, matrix & ~MATRIX_CONTACT));
	}
	return 0;
}
