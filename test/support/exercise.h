/*
 * exercise.h
 *	  Puts any shape through the product, with no oracle to judge the results.
 */
#ifndef TEST_EXERCISE_H
#define TEST_EXERCISE_H

#include "support/subject.h"

/* libFuzzer calls this with each input. */
extern int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Calls all of src/locate on two prepared shapes, and drops the results. */
extern void locate_everything(Host *host, Subject *a, Subject *b);

/* Does all that the product does with a shape, whatever the shape holds. */
extern void exercise_shape(const Shape *shape);

/* The same for a reader's result, which must also survive a trip as WKB. */
extern void exercise_stored(StoredShape stored);

#endif /* TEST_EXERCISE_H */
