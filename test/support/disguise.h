/*
 * disguise.h
 *	  Changes to a figure that change none of its relations.
 */
#ifndef TEST_DISGUISE_H
#define TEST_DISGUISE_H

#include "oracle/figure.h"
#include "support/random.h"

/*
 * Here and there reverses lines and rings, moves the starts of rings, repeats
 * vertices, changes the signs of zeros, and reorders holes and members.
 */
extern void disguise(Random *random, Figure *figure);

/* Three bits: to negate x, to negate y, and to swap them. */
#define SYMMETRIES 8

extern void apply_symmetry(int symmetry, Figure *figure);

#endif /* TEST_DISGUISE_H */
