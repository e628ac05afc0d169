/*
 * rational.h
 *	  Points and segments with exact rational coordinates.
 */
#ifndef TEST_RATIONAL_H
#define TEST_RATIONAL_H

#include <gmp.h>

#include "oracle/figure.h"

/*
 * "near" is the point truncated to doubles.  Truncation keeps order and moves
 * no double, so where near is outside a range of doubles the point is too.
 * That is the only use that the oracle has for floating point.
 */
typedef struct ExactPoint
{
	mpq_t x;
	mpq_t y;
	Position near;
} ExactPoint;

/* It runs upward, or rightward if it is level. */
typedef struct ExactSegment
{
	ExactPoint from;
	ExactPoint to;
	double left;
	double right;
} ExactSegment;

typedef struct ExactSegments
{
	ExactSegment *items;
	size_t count;
} ExactSegments;

extern ExactPoint exact_point(Position position);
extern ExactPoint exact_midpoint(const ExactPoint *a, const ExactPoint *b);
extern void exact_point_clear(ExactPoint *point);

/* By y, then by x: the order of the points along any segment. */
extern int exact_point_compare(const ExactPoint *a, const ExactPoint *b);

/* Adds those segments of a line or ring that have a length. */
extern void exact_segments_add(ExactSegments *segments, const Figure *leaf);
extern void exact_segments_clear(ExactSegments *segments);

extern bool exact_segment_has(const ExactSegment *segment,
							  const ExactPoint *point);

/* Whether it crosses a level ray that starts a hair above the point and runs
 * to the right.  A segment through the point does not. */
extern bool exact_segment_is_right_of(const ExactSegment *segment,
									  const ExactPoint *point);

/* Whether they cross away from their ends; if so, makes the point. */
extern bool exact_segments_cross(const ExactSegment *a, const ExactSegment *b,
								 ExactPoint *crossing);

#endif /* TEST_RATIONAL_H */
