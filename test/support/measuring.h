/*
 * measuring.h
 *	  Holds shared areas and lengths to what docs/functions.md promises.
 */
#ifndef TEST_MEASURING_H
#define TEST_MEASURING_H

#include "measure/shared_edges.h"
#include "support/agreement.h"

/*
 * Of any two shapes that can be related, in their own metric.  Requires that
 * it is a number, not negative, and the same both ways round.
 */
extern double subject_measure(const Subject *a, const Subject *b,
							  SharedPart part, double snap);

/* Returns NULL, or how a measure of a fit pair differs from the oracle's. */
extern const char *find_wrong_measure(Pair pair);

#endif /* TEST_MEASURING_H */
