/*
 * within.c
 *	  Tries every vertex against every segment, at the foot of its
 *	  perpendicular.
 */
#include "oracle/within.h"

#include <gmp.h>

static void
set_difference(mpq_t result[2], Position to, Position from)
{
	const double ordinates[2][2] = {{to.x, from.x}, {to.y, from.y}};
	mpq_t subtrahend;

	mpq_inits(result[0], result[1], subtrahend, NULL);
	for (int i = 0; i < 2; i++)
	{
		mpq_set_d(result[i], ordinates[i][0]);
		mpq_set_d(subtrahend, ordinates[i][1]);
		mpq_sub(result[i], result[i], subtrahend);
	}
	mpq_clear(subtrahend);
}

static void
set_dot(mpq_t result, mpq_t a[2], mpq_t b[2])
{
	mpq_t term;

	mpq_init(term);
	mpq_mul(result, a[0], b[0]);
	mpq_mul(term, a[1], b[1]);
	mpq_add(result, result, term);
	mpq_clear(term);
}

static bool
segment_is_within(Position from, Position to, Position point, double distance)
{
	mpq_t along[2];
	mpq_t offset[2];
	mpq_t fraction;
	mpq_t square;
	bool within;

	mpq_inits(fraction, square, NULL);
	set_difference(along, to, from);
	set_difference(offset, point, from);
	set_dot(fraction, along, offset);
	set_dot(square, along, along);
	if (mpq_sgn(fraction) <= 0)
		mpq_set_ui(fraction, 0, 1);
	else if (mpq_cmp(fraction, square) >= 0)
		mpq_set_ui(fraction, 1, 1);
	else
		mpq_div(fraction, fraction, square);
	for (int i = 0; i < 2; i++)
	{
		mpq_mul(along[i], along[i], fraction);
		mpq_sub(offset[i], offset[i], along[i]);
	}
	set_dot(square, offset, offset);
	mpq_set_d(fraction, distance);
	mpq_mul(fraction, fraction, fraction);
	within = mpq_cmp(square, fraction) <= 0;
	mpq_clears(along[0], along[1], offset[0], offset[1], fraction, square,
			   NULL);
	return within;
}

static bool
outline_is_within(const Figure *figure, Position point, double distance)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure)
				? segment_is_within(figure->positions[i > 0 ? i - 1 : 0],
									figure->positions[i], point, distance)
				: outline_is_within(figure->parts[i], point, distance))
			return true;
	}
	return false;
}

static bool
some_vertex_is_within(const Figure *figure, const Figure *other,
					  double distance)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure)
				? outline_is_within(other, figure->positions[i], distance)
				: some_vertex_is_within(figure->parts[i], other, distance))
			return true;
	}
	return false;
}

bool
oracle_outlines_within(const Figure *a, const Figure *b, double distance)
{
	return some_vertex_is_within(a, b, distance) ||
		   some_vertex_is_within(b, a, distance);
}
