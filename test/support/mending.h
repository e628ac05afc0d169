/*
 * mending.h
 *	  What making valid promises of any shape.
 */
#ifndef TEST_MENDING_H
#define TEST_MENDING_H

#include "metric/metric.h"

/*
 * Makes a shape that can be related valid, in the plane or on the sphere, and
 * gives the result.  Returns NULL, or the promise that is broken.
 */
extern const char *mend_and_check(Host *host, const Shape *shape,
								  Shape *mended);

#endif /* TEST_MENDING_H */
