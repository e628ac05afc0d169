/*
 * measure.c
 *	  The sizes of what two figures share.  An area is a sum of trapezoids in
 *	  rationals, and a length a sum of the roots of rationals.
 */
#include "oracle/measure.h"

#include <float.h>
#include <math.h>

typedef struct Tally
{
	int dimension;
	mpq_t twice_area;
	Length length;
	Length slack;
	bool needs_rounding;
} Tally;

static Length
rational_value(const mpq_t number)
{
	long exponent;
	double fraction;
	mpf_t wide;

	mpf_init2(wide, 128);
	mpf_set_q(wide, number);
	fraction = mpf_get_d_2exp(&exponent, wide);
	mpf_clear(wide);
	return ldexpl(fraction, (int) exponent);
}

static bool
is_rounded(const RationalPoint *point)
{
	RationalPoint near = exact_point(point->near);
	const bool differs = rational_point_compare(point, &near) != 0;

	rational_point_clear(&near);
	return differs;
}

/* The most that rounding moves a number between these two. */
static Length
half_ulp(double a, double b)
{
	return fmaxl(fmaxl(fabs(a), fabs(b)), DBL_MIN) * DBL_EPSILON / 2;
}

static void
tally_edge(void *context, SharedEdge edge)
{
	Tally *tally = context;
	const Position ends[2] = {edge.segment->from.near, edge.segment->to.near};
	const Spot move = {half_ulp(ends[0].x, ends[1].x),
					   half_ulp(ends[0].y, ends[1].y)};
	const int rounded_ends = is_rounded(edge.from) + is_rounded(edge.to);
	Spot step;
	mpq_t factor;
	mpq_t rise;

	if (edge.dimension != tally->dimension)
		return;
	mpq_inits(factor, rise, NULL);
	mpq_sub(factor, edge.to->x, edge.from->x);
	mpq_sub(rise, edge.to->y, edge.from->y);
	step = (Spot){fabsl(rational_value(factor)), fabsl(rational_value(rise))};
	mpq_add(factor, edge.to->x, edge.from->x);
	mpq_mul(factor, factor, rise);
	mpq_add(tally->twice_area, tally->twice_area, factor);
	mpq_clears(factor, rise, NULL);

	tally->length += hypotl(step.x, step.y);
	tally->needs_rounding |= rounded_ends > 0;
	if (edge.dimension == 1)
		tally->slack += rounded_ends * hypotl(move.x, move.y);
	else
		tally->slack +=
			step.x * move.y + step.y * move.x + rounded_ends * move.x * move.y;
}

Measure
oracle_measure(const Figure *a, const Figure *b, int dimension)
{
	Tally tally = {dimension};
	Measure measure;

	mpq_init(tally.twice_area);
	oracle_visit_shared(a, b, tally_edge, &tally);
	measure.value =
		dimension == 1 ? tally.length : rational_value(tally.twice_area) / 2;
	measure.slack = tally.needs_rounding ? tally.slack : 0;
	mpq_clear(tally.twice_area);
	return measure;
}
