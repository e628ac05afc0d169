/*
 * measure.h
 *	  The area and the lines that two figures share, and their sizes.
 */
#ifndef TEST_MEASURE_H
#define TEST_MEASURE_H

#include "oracle/distance.h"
#include "oracle/rational.h"

typedef struct SharedEdge
{
	int dimension; /* 2 if the shared area is on its left alone; else 1 */
	const RationalPoint *from;
	const RationalPoint *to;
	const ExactSegment *segment; /* one that it is a piece of */
} SharedEdge;

/* Visits each once.  Both figures must be fit. */
extern void oracle_visit_shared(const Figure *a, const Figure *b,
								void (*visit)(void *context, SharedEdge edge),
								void *context);

typedef struct Measure
{
	Length value; /* 0 only if nothing is shared; right to a few ulps */
	Length slack; /* the most that rounding the crossings can change it */
} Measure;

/* The dimension is 1 for the length, or 2 for the area. */
extern Measure oracle_measure(const Figure *a, const Figure *b, int dimension);

#endif /* TEST_MEASURE_H */
