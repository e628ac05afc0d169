/*
 * defects.h
 *	  Holds the product's validation to the oracle's.
 */
#ifndef TEST_DEFECTS_H
#define TEST_DEFECTS_H

#include "oracle/figure.h"

/* The figure must be finite.  If this returns false, it has said why. */
extern bool validates_like_oracle(const Figure *figure);

#endif /* TEST_DEFECTS_H */
