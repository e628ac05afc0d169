/*
 * fuzz.h
 *	  What the fuzzers share.
 */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include "geometry/builder.h"

/* libFuzzer calls this with each input. */
extern int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Does all that the product does with a shape, whatever the shape holds. */
extern void exercise_shape(const Shape *shape);

/* The same for a reader's result, which must also survive a trip as WKB. */
extern void exercise_stored(StoredShape stored);

#endif /* TEST_FUZZ_H */
