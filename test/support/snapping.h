/*
 * snapping.h
 *	  Holds snapping to what docs/snap.md promises of any pair.
 */
#ifndef TEST_SNAPPING_H
#define TEST_SNAPPING_H

#include "support/scene.h"

/* Returns NULL, or the first broken promise.  The pair may be invalid. */
extern const char *find_broken_promise(Random *random, Pair pair, double snap);

#endif /* TEST_SNAPPING_H */
