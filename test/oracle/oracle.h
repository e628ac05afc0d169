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

/* Writes 'I', 'B' or 'E' for each point of a multipoint, under rule 1. */
extern void oracle_locate(const Figure *figure, const Figure *multipoint,
						  char *places);

/* Whether the OGC's rules call it valid. */
extern bool oracle_is_valid(const Figure *figure);

/* Whether it has a true matrix: it is valid but for lines of no length. */
extern bool oracle_is_fit(const Figure *figure);

#endif /* TEST_ORACLE_H */
