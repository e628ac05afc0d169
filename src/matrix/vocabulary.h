/*
 * vocabulary.h
 *	  The names of relations, and what each means.
 */
#ifndef DE9IM_VOCABULARY_H
#define DE9IM_VOCABULARY_H

#include "matrix/matrix.h"

/* A set of pairs of dimensions, each from -1 to 2. */
typedef uint16_t DimensionPairs;

#define DIMENSION_PAIR(a, b) ((DimensionPairs) (1U << (4 * (a) + (b) + 5)))
#define ALL_PAIRS ((DimensionPairs) 0xFFFF)

typedef enum Predicate
{
	PREDICATE_EQUALS,
	PREDICATE_DISJOINT,
	PREDICATE_INTERSECTS,
	PREDICATE_TOUCHES,
	PREDICATE_CROSSES,
	PREDICATE_WITHIN,
	PREDICATE_CONTAINS,
	PREDICATE_OVERLAPS,
	PREDICATE_COVERS,
	PREDICATE_COVEREDBY,
	PREDICATE_CONTAINSPROPERLY,
	PREDICATE_COUNT
} Predicate;

typedef struct Alternative
{
	const char *pattern;
	DimensionPairs pairs;
} Alternative;

typedef struct Definition
{
	const char *name;
	const Alternative *alternatives; /* ends with a NULL pattern */
} Definition;

typedef struct Vocabulary
{
	const char *name;
	const char *const *ranking; /* most specific name first; ends with NULL */
} Vocabulary;

/* Begins with the predicates, indexed by Predicate; ends with a NULL name. */
extern const Definition definitions[];

/* These ignore letter case and surrounding space, and may return NULL. */
extern const Definition *definition_find(Span name);
extern const Definition *predicate_find(Span name);
extern const Vocabulary *vocabulary_find(Span name);

#endif /* DE9IM_VOCABULARY_H */
