/*
 * oracle.h
 *	  Slow, simple answers in exact rational arithmetic.
 */
#ifndef TEST_ORACLE_H
#define TEST_ORACLE_H

#include "oracle/figure.h"

#define ORACLE_RULES 4

typedef struct Verdict
{
	char matrix[ORACLE_RULES][10]; /* by boundary rule, less one */
} Verdict;

/* Both figures must be fit. */
extern Verdict oracle_relate(const Figure *a, const Figure *b);

/* The matrices of the part of the plane in a third figure, and of the rest. */
typedef struct SplitVerdict
{
	Verdict in_window;
	Verdict elsewhere;
} SplitVerdict;

extern SplitVerdict oracle_relate_in(const Figure *a, const Figure *b,
									 const Figure *window);

/* Whether some of their segments cross at a point that no doubles can name. */
extern bool oracle_needs_rounding(const Figure *a, const Figure *b);

/* Writes 'I', 'B' or 'E' for each point of a multipoint, under rule 1. */
extern void oracle_locate(const Figure *figure, const Figure *multipoint,
						  char *places);

/* Whether the OGC's rules call it valid. */
extern bool oracle_is_valid(const Figure *figure);

/* Whether it has a true matrix: it is valid but for lines of no length. */
extern bool oracle_is_fit(const Figure *figure);

#endif /* TEST_ORACLE_H */
