/*
 * exact.c
 *	  Sums and products of doubles, with no rounding, overflow or underflow.
 */
#include "geometry/exact.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

#define LIMBS_PER_WORD (64 / GMP_NUMB_BITS)
#define LEAST_EXPONENT (DBL_MIN_EXP - DBL_MANT_DIG) /* -1074 */

_Static_assert(GMP_NAIL_BITS == 0 && 64 % GMP_NUMB_BITS == 0,
			   "limbs are whole words");

static void
normalize(Exact *number)
{
	int zeros = 0;

	while (number->size > 0 && number->limbs[number->size - 1] == 0)
		number->size--;
	if (number->size == 0)
	{
		number->sign = 0;
		number->exponent = 0;
		return;
	}
	while (number->limbs[zeros] == 0)
		zeros++;
	if (zeros > 0)
	{
		number->size -= zeros;
		number->exponent += zeros;
		mpn_copyi(number->limbs, number->limbs + zeros, number->size);
	}
}

void
exact_set(Exact *result, double value)
{
	int exponent;
	const uint64_t mantissa =
		(uint64_t) (frexp(fabs(value), &exponent) * 0x1p53);
	const int unit = exponent - DBL_MANT_DIG;
	const unsigned shift = (unsigned) unit % GMP_NUMB_BITS;

	for (int i = 0; i < LIMBS_PER_WORD; i++)
		result->limbs[i] = (mp_limb_t) (mantissa >> (i * GMP_NUMB_BITS));
	result->limbs[LIMBS_PER_WORD] =
		shift == 0
			? 0
			: mpn_lshift(result->limbs, result->limbs, LIMBS_PER_WORD, shift);
	result->sign = value < 0 ? -1 : 1;
	result->size = LIMBS_PER_WORD + 1;
	result->exponent = (unit - (int) shift) / GMP_NUMB_BITS;
	normalize(result);
}

/* Writes the number's limbs into a field that begins at the exponent. */
static void
align(mp_limb_t *field, int size, int exponent, const Exact *number)
{
	memset(field, 0, (size_t) size * sizeof(mp_limb_t));
	if (number->sign != 0)
		mpn_copyi(field + (number->exponent - exponent), number->limbs,
				  number->size);
}

static void
combine(Exact *result, const Exact *a, const Exact *b, int b_sign)
{
	/* Zero has no limbs, and must not widen the field. */
	const Exact *first = a->sign != 0 ? a : b;
	const Exact *second = b->sign != 0 ? b : a;
	const int first_top = first->exponent + first->size;
	const int second_top = second->exponent + second->size;
	const int exponent = first->exponent < second->exponent ? first->exponent
															: second->exponent;
	const int size =
		(first_top > second_top ? first_top : second_top) - exponent + 1;
	mp_limb_t other[EXACT_LIMBS];

	align(result->limbs, size, exponent, a);
	align(other, size, exponent, b);
	result->size = size;
	result->exponent = exponent;
	result->sign = a->sign;
	if (a->sign == b_sign)
		mpn_add_n(result->limbs, result->limbs, other, size);
	else if (mpn_cmp(result->limbs, other, size) >= 0)
		mpn_sub_n(result->limbs, result->limbs, other, size);
	else
	{
		mpn_sub_n(result->limbs, other, result->limbs, size);
		result->sign = b_sign;
	}
	normalize(result);
}

void
exact_add(Exact *result, const Exact *a, const Exact *b)
{
	combine(result, a, b, b->sign);
}

void
exact_subtract(Exact *result, const Exact *a, const Exact *b)
{
	combine(result, a, b, -b->sign);
}

void
exact_multiply(Exact *result, const Exact *a, const Exact *b)
{
	const Exact *longer = a->size >= b->size ? a : b;
	const Exact *shorter = a->size >= b->size ? b : a;

	result->sign = a->sign * b->sign;
	result->size = result->sign == 0 ? 0 : a->size + b->size;
	result->exponent = a->exponent + b->exponent;
	if (result->sign != 0)
		mpn_mul(result->limbs, longer->limbs, longer->size, shorter->limbs,
				shorter->size);
	normalize(result);
}

void
exact_difference(Exact *result, double from, double to)
{
	Exact subtrahend;
	Exact minuend;

	exact_set(&subtrahend, from);
	exact_set(&minuend, to);
	exact_subtract(result, &minuend, &subtrahend);
}

/* (a1 - a0) * (b1 - b0) */
static void
multiply_differences(Exact *result, double a0, double a1, double b0, double b1)
{
	Exact a;
	Exact b;

	exact_difference(&a, a0, a1);
	exact_difference(&b, b0, b1);
	exact_multiply(result, &a, &b);
}

void
exact_dot(Exact *result, Vertex a0, Vertex a1, Vertex b0, Vertex b1)
{
	Exact x;
	Exact y;

	multiply_differences(&x, a0.x, a1.x, b0.x, b1.x);
	multiply_differences(&y, a0.y, a1.y, b0.y, b1.y);
	exact_add(result, &x, &y);
}

void
exact_cross(Exact *result, Vertex a0, Vertex a1, Vertex b0, Vertex b1)
{
	Exact left;
	Exact right;

	multiply_differences(&left, a0.x, a1.x, b0.y, b1.y);
	multiply_differences(&right, a0.y, a1.y, b0.x, b1.x);
	exact_subtract(result, &left, &right);
}

/*
 * Rounds integer * 2^exponent, which has more bits than a double holds, and
 * was itself cut short if truncated is set.
 */
static Bracket
round_magnitude(mpz_srcptr integer, int exponent, bool truncated)
{
	const int bits = (int) mpz_sizeinbase(integer, 2);
	const int ideal_unit = exponent + bits - DBL_MANT_DIG;
	const int unit = ideal_unit > LEAST_EXPONENT ? ideal_unit : LEAST_EXPONENT;
	const mp_bitcnt_t cut = (mp_bitcnt_t) (unit - exponent);
	const mp_size_t lowest = (mp_size_t) (cut / GMP_NUMB_BITS);
	const int shift = (int) (cut % GMP_NUMB_BITS);
	uint64_t mantissa = mpz_getlimbn(integer, lowest) >> shift;
	Bracket bracket;

	for (int i = 1; i * GMP_NUMB_BITS - shift < DBL_MANT_DIG; i++)
		mantissa |= (uint64_t) mpz_getlimbn(integer, lowest + i)
					<< (i * GMP_NUMB_BITS - shift);

	bracket.below = ldexp((double) mantissa, unit);
	bracket.above = truncated || mpz_scan1(integer, 0) < cut
						? ldexp((double) (mantissa + 1), unit)
						: bracket.below;
	bracket.nearest =
		mpz_tstbit(integer, cut - 1) ? bracket.above : bracket.below;
	return bracket;
}

Bracket
exact_divide(const Exact *dividend, const Exact *divisor)
{
	/* Widen the dividend until the quotient has at least 64 bits. */
	const int needed = divisor->size + LIMBS_PER_WORD + 1;
	const int size = dividend->size > needed ? dividend->size : needed;
	const int exponent = dividend->exponent - (size - dividend->size);
	mp_limb_t widened[EXACT_LIMBS];
	mp_limb_t quotient[EXACT_LIMBS];
	mp_limb_t remainder[EXACT_LIMBS];
	mpz_t view;
	Bracket magnitude;

	if (dividend->sign == 0)
		return (Bracket){0, 0, 0};

	align(widened, size, exponent, dividend);
	mpn_tdiv_qr(quotient, remainder, 0, widened, size, divisor->limbs,
				divisor->size);
	magnitude =
		round_magnitude(mpz_roinit_n(view, quotient, size - divisor->size + 1),
						(exponent - divisor->exponent) * GMP_NUMB_BITS,
						!mpn_zero_p(remainder, divisor->size));
	if (dividend->sign > 0)
		return magnitude;
	return (Bracket){-magnitude.above, -magnitude.nearest, -magnitude.below};
}
