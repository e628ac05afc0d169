/*
 * double_double.h
 *	  Numbers of about 106 bits, as the sum of two doubles, after Dekker.
 *
 * An overflow gives a NaN.  Near underflow, an operation may also be off by a
 * few of the least subnormal.
 */
#ifndef DE9IM_DOUBLE_DOUBLE_H
#define DE9IM_DOUBLE_DOUBLE_H

#include <math.h>
#include <stdbool.h>

/*
 * More than the error of any operation here, as a share of the product, the
 * quotient, or the sum of the sizes of what is added.
 */
#define DOUBLE_DOUBLE_ERROR 0x1p-100

typedef struct DoubleDouble
{
	double high; /* the nearest double */
	double low;
} DoubleDouble;

static inline DoubleDouble
two_sum(double a, double b)
{
	const double sum = a + b;
	const double b_part = sum - a;

	return (DoubleDouble){sum, (a - (sum - b_part)) + (b - b_part)};
}

static inline DoubleDouble
two_product(double a, double b)
{
	const double product = a * b;

	return (DoubleDouble){product, fma(a, b, -product)};
}

static inline DoubleDouble
dd_add(DoubleDouble a, DoubleDouble b)
{
	const DoubleDouble sum = two_sum(a.high, b.high);

	return two_sum(sum.high, sum.low + (a.low + b.low));
}

static inline DoubleDouble
dd_subtract(DoubleDouble a, DoubleDouble b)
{
	return dd_add(a, (DoubleDouble){-b.high, -b.low});
}

static inline DoubleDouble
dd_multiply(DoubleDouble a, DoubleDouble b)
{
	const DoubleDouble product = two_product(a.high, b.high);

	return two_sum(product.high,
				   product.low + (a.high * b.low + a.low * b.high));
}

static inline DoubleDouble
dd_divide(DoubleDouble a, DoubleDouble b)
{
	const double first = a.high / b.high;
	const DoubleDouble rest =
		dd_subtract(a, dd_multiply(b, (DoubleDouble){first, 0}));

	return two_sum(first, rest.high / b.high);
}

/* Whether all within the error of the value rounds to value.high. */
static inline bool
dd_rounds_surely(DoubleDouble value, double error)
{
	return value.high + (value.low + error) == value.high &&
		   value.high + (value.low - error) == value.high;
}

#endif /* DE9IM_DOUBLE_DOUBLE_H */
