/*
 * distance.h
 *	  Distances by brute force, in a type too wide for them to overflow.
 */
#ifndef TEST_DISTANCE_H
#define TEST_DISTANCE_H

#include "oracle/figure.h"

typedef long double Length;

typedef struct Spot
{
	Length x;
	Length y;
} Spot;

typedef struct Bounds
{
	Spot low;
	Spot high;
} Bounds;

extern Bounds figure_bounds(const Figure *figure);

/* How far rounding may move a point among the figure's coordinates. */
extern Length figure_precision(const Figure *figure);

/* To the nearest point, line or ring. */
extern Length distance_to_outline(const Figure *figure, Spot spot);

/* The same, but 0 within a polygon. */
extern Length distance_to_figure(const Figure *figure, Spot spot);

typedef struct Range
{
	Length least;
	Length greatest;
} Range;

/* Brackets the greatest distance from a point of the part to the target. */
extern Range greatest_distance(const Figure *part, const Figure *target,
							   Length (*distance)(const Figure *, Spot));

#endif /* TEST_DISTANCE_H */
