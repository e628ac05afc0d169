/*
 * lattice.c
 *	  A square grid of positions, on which random figures often coincide.
 */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "support/lattice.h"

static int
double_compare(const void *a, const void *b)
{
	const double first = *(const double *) a;
	const double second = *(const double *) b;

	return (first > second) - (first < second);
}

static double
any_magnitude(Random *random)
{
	static const double extremes[] = {0,	   DBL_TRUE_MIN, DBL_MIN, 1,
									  FLT_MAX, FLT_MIN,		 DBL_MAX};
	const double sign = random_one_in(random, 2) ? 1 : -1;
	const int exponent = random_between(random, -1074, 1023);

	if (random_one_in(random, 4))
		return sign * RANDOM_ITEM(random, extremes);
	return sign * ldexp(1 + random_fraction(random), exponent);
}

static double
choose_step(Random *random, LatticeKind kind, int side)
{
	static const double decimal[] = {0.1, 0.01, 0.3, 1.1, 1e-7, 1.0 / 3};
	const double huge[] = {1e38,  1e153,	0x1p511,
						   1e200, 0x1p1000, DBL_MAX / (side + 1) * 2};
	static const double tiny[] = {1e-45,  1e-155,  0x1p-537,	1e-200,
								  1e-310, DBL_MIN, DBL_TRUE_MIN};

	switch (kind)
	{
		case LATTICE_DIVISIBLE:
			return 27.0 * 25 * 7 * 11 * 13 * 17 * 19 * 23 * 29;
		case LATTICE_DECIMAL:
			return RANDOM_ITEM(random, decimal);
		case LATTICE_HUGE:
			return RANDOM_ITEM(random, huge);
		case LATTICE_TINY:
			return RANDOM_ITEM(random, tiny);
		default:
			return 1;
	}
}

static void
place_lines(Random *random, LatticeKind kind, int side, double step,
			double *lines)
{
	static const double origins[] = {0, 0, 0.7, -57.26, 1024, 4.5e6};
	const double origin = RANDOM_ITEM(random, origins);
	const double centre = random_one_in(random, 2) ? side / 2.0 : 0;

	for (int i = 0; i <= side; i++)
	{
		if (kind == LATTICE_INTEGER || kind == LATTICE_DIVISIBLE)
			lines[i] = i * step;
		else if (kind == LATTICE_HUGE)
			lines[i] = (i - side / 2.0) * step;
		else if (kind == LATTICE_TINY)
			lines[i] = (i - floor(centre)) * step;
		else if (kind == LATTICE_ADJACENT)
			lines[i] = i == 0 ? origin : nextafter(lines[i - 1], INFINITY);
		else if (kind == LATTICE_MIXED)
			lines[i] = any_magnitude(random);
		else
			lines[i] = origin + (i - centre) * step;
	}
	qsort(lines, (size_t) side + 1, sizeof(double), double_compare);

	/* Lines that came out equal are moved apart, away from the extremes. */
	for (int i = side / 2 + 1; i <= side; i++)
		lines[i] = fmax(lines[i], nextafter(lines[i - 1], DBL_MAX));
	for (int i = side / 2 - 1; i >= 0; i--)
		lines[i] = fmin(lines[i], nextafter(lines[i + 1], -DBL_MAX));
}

Lattice
lattice_new(Random *random, LatticeKind kind, int side)
{
	Lattice lattice = {.kind = kind, .side = side, .cosine = 1};
	double step = choose_step(random, kind, side);

	for (int axis = 0; axis < 2; axis++)
	{
		place_lines(random, kind, side, step, lattice.lines[axis]);
		if (random_one_in(random, 4))
			step = choose_step(random, kind, side);
	}
	if (kind == LATTICE_ROTATED)
	{
		lattice.cosine = random_between(random, -9, 9) / 10.0;
		lattice.sine = sqrt(1 - lattice.cosine * lattice.cosine);
	}
	return lattice;
}

Position
lattice_position(const Lattice *lattice, int column, int row)
{
	const double x = lattice->lines[0][column];
	const double y = lattice->lines[1][row];

	return (Position){x * lattice->cosine - y * lattice->sine,
					  x * lattice->sine + y * lattice->cosine};
}
