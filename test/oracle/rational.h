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
typedef struct RationalPoint
{
	mpq_t x;
	mpq_t y;
	Position near;
} RationalPoint;

/* It runs upward, or rightward if it is level. */
typedef struct ExactSegment
{
	RationalPoint from;
	RationalPoint to;
	double left;
	double right;
} ExactSegment;

typedef struct ExactSegments
{
	ExactSegment *items;
	size_t count;
} ExactSegments;

extern RationalPoint exact_point(Position position);
extern RationalPoint exact_midpoint(const RationalPoint *a,
									const RationalPoint *b);
extern void rational_point_clear(RationalPoint *point);

/* By y, then by x: the order of the points along any segment. */
extern int rational_point_compare(const RationalPoint *a,
								  const RationalPoint *b);

/* Adds those segments of a line or ring that have a length. */
extern void exact_segments_add(ExactSegments *segments, const Figure *leaf);
extern void exact_segments_clear(ExactSegments *segments);

extern bool exact_segment_has(const ExactSegment *segment,
							  const RationalPoint *point);

/*
 * Whether it crosses a level ray that starts a hair above the point and runs
 * to the right.  A segment through the point does not.
 */
extern bool exact_segment_is_right_of(const ExactSegment *segment,
									  const RationalPoint *point);

/* Whether they cross away from their ends; if so, makes the point. */
extern bool exact_segments_cross(const ExactSegment *a, const ExactSegment *b,
								 RationalPoint *crossing);

#endif /* TEST_RATIONAL_H */
