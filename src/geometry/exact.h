/*
 * exact.h
 *	  Sums and products of doubles, with no rounding, overflow or underflow.
 *
 * Numbers live in fixed buffers and use GMP's low level only, because GMP
 * aborts the process when it cannot allocate.
 */
#ifndef DE9IM_EXACT_H
#define DE9IM_EXACT_H

#include <gmp.h>

#include "geometry/box.h"

/*
 * All doubles are multiples of 2^-1074 below 2^1024, so a difference of two
 * spans at most 2,099 bits, which may straddle a limb at each end.  The
 * engine's polynomials have degree six or less in such differences.
 */
#define EXACT_MAX_DEGREE 6
#define EXACT_LIMBS (EXACT_MAX_DEGREE * (2099 / GMP_NUMB_BITS + 3))

/* The value is sign * limbs * 2^(exponent * GMP_NUMB_BITS). */
typedef struct Exact
{
	int sign;
	int size; /* the first and last limbs are not zero */
	int exponent;
	mp_limb_t limbs[EXACT_LIMBS];
} Exact;

/* No result may be one of the operands. */
extern void exact_set(Exact *result, double value);
extern void exact_add(Exact *result, const Exact *a, const Exact *b);
extern void exact_subtract(Exact *result, const Exact *a, const Exact *b);
extern void exact_multiply(Exact *result, const Exact *a, const Exact *b);

/* to - from */
extern void exact_difference(Exact *result, double from, double to);

/* The cross and dot products of a1 - a0 and b1 - b0. */
extern void exact_cross(Exact *result, Vertex a0, Vertex a1, Vertex b0,
						Vertex b1);
extern void exact_dot(Exact *result, Vertex a0, Vertex a1, Vertex b0,
					  Vertex b1);

/* The doubles next to a number; all three are equal if it is a double. */
typedef struct Bracket
{
	double below;
	double nearest;
	double above;
} Bracket;

/* The divisor is positive, and the quotient within the range of doubles. */
extern Bracket exact_divide(const Exact *dividend, const Exact *divisor);

#endif /* DE9IM_EXACT_H */
