/*
 * relation.h
 *	  Relations: named predicates, patterns and their sums, in evaluable form.
 */
#ifndef DE9IM_RELATION_H
#define DE9IM_RELATION_H

#include "matrix/matrix.h"
#include "matrix/vocabulary.h"

#define RELATION_MAX_PATTERNS 128

/* A pattern that counts only for some pairs of dimensions. */
typedef struct Clause
{
	Pattern pattern;
	DimensionPairs pairs;
} Clause;

/* A relation holds when any of its clauses does. */
typedef struct PatternSet
{
	int count;
	Clause clauses[RELATION_MAX_PATTERNS];
} PatternSet;

typedef enum RelationStatus
{
	RELATION_OK,
	RELATION_MISSING_TERM,
	RELATION_BAD_PATTERN,
	RELATION_UNKNOWN_NAME,
	RELATION_TOO_LONG
} RelationStatus;

/* On failure *term is the term at fault. */
extern RelationStatus relation_read(Span text, PatternSet *relation,
									Span *term);
extern void relation_from_definition(const Definition *definition,
									 PatternSet *relation);

extern const PatternSet intersects_relation;

/* Whether it is that relation, as any of its names gives it. */
extern bool relation_is_intersects(const PatternSet *relation);

/* Whether only shapes that share a point can satisfy the relation. */
extern bool relation_implies_contact(const PatternSet *relation);

/* Dimensions run from -1 to 2. */
static inline bool
relation_evaluate(const PatternSet *relation, Matrix matrix, int dimension_a,
				  int dimension_b)
{
	const DimensionPairs pair = DIMENSION_PAIR(dimension_a, dimension_b);

	for (int i = 0; i < relation->count; i++)
	{
		const Clause *clause = &relation->clauses[i];

		if (pattern_fits(clause->pattern, matrix) && (clause->pairs & pair))
			return true;
	}
	return false;
}

/* The same, with the dimensions that the matrix itself shows. */
static inline bool
relation_matches(const PatternSet *relation, Matrix matrix)
{
	return relation_evaluate(relation, matrix, matrix_dimension_a(matrix),
							 matrix_dimension_b(matrix));
}

extern bool definition_matches(const Definition *definition, Matrix matrix);

/* The most specific name that holds, or NULL if the vocabulary has none. */
extern const Definition *vocabulary_classify(const Vocabulary *vocabulary,
											 Matrix matrix);

#endif /* DE9IM_RELATION_H */
