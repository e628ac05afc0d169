/*
 * within.h
 *	  Whether two figures are within a distance, in exact rational arithmetic.
 */
#ifndef TEST_WITHIN_H
#define TEST_WITHIN_H

#include "oracle/figure.h"

/*
 * Whether a vertex of either is within the finite distance of a point, line or
 * ring of the other.  That decides it for figures that do not intersect.
 */
extern bool oracle_outlines_within(const Figure *a, const Figure *b,
								   double distance);

#endif /* TEST_WITHIN_H */
