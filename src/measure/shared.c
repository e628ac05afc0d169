/*
 * shared.c
 *	  The area, or the length of the lines, that two shapes in a plane share.
 *
 * Both are sums over the shared edges; the area by the shoelace formula.  They
 * are taken in twice the precision, and an area that nearly cancels, or is of
 * extreme size, exactly.  So only the rounding of crossings shows.
 */
#include "measure/shared.h"

#include <float.h>

#include "geometry/double_double.h"
#include "geometry/exact.h"
#include "snap/snap.h"

typedef struct AreaSum
{
	Vertex origin;

	/*
	 * Twice the area is the sum of these, but for the rounding of the second.
	 */
	double leading;
	double trailing;
	double magnitude; /* of all that was rounded */
} AreaSum;

/* A number whose difference from any in the range is exact (Sterbenz). */
static double
exact_origin(double low, double high)
{
	if (low > 0 && high <= 2 * low)
		return low;
	return high < 0 && low >= 2 * high ? high : 0;
}

static void
add_area(void *context, Vertex from, Vertex to)
{
	AreaSum *sum = context;
	const DoubleDouble left =
		two_product(from.x - sum->origin.x, to.y - sum->origin.y);
	const DoubleDouble right =
		two_product(from.y - sum->origin.y, to.x - sum->origin.x);
	const DoubleDouble term = two_sum(left.high, -right.high);
	const DoubleDouble total = two_sum(sum->leading, term.high);

	sum->leading = total.high;
	sum->trailing += (left.low - right.low) + (term.low + total.low);

	/* The last part is for products that underflow. */
	sum->magnitude += (fabs(left.low) + fabs(right.low)) +
					  (fabs(term.low) + fabs(total.low)) +
					  fabs(sum->trailing) + DBL_MIN / DBL_EPSILON;
}

/* A sum may not be its own operand, so two take turns. */
typedef struct ExactSum
{
	Exact totals[2];
	int current;
} ExactSum;

static void
add_area_exactly(void *context, Vertex from, Vertex to)
{
	const Vertex origin = {0, 0};
	ExactSum *sum = context;
	Exact term;

	exact_cross(&term, origin, from, origin, to);
	exact_add(&sum->totals[!sum->current], &sum->totals[sum->current], &term);
	sum->current = !sum->current;
}

static double
shared_area_exactly(Host *host, Prepared *a, Prepared *b)
{
	ExactSum sum = {.current = 0};
	Exact two;

	exact_set(&two, 2);
	exact_set(&sum.totals[0], 0);
	visit_shared_edges(host, a, b, SHARED_AREA, add_area_exactly, &sum);
	return exact_divide(&sum.totals[sum.current], &two).nearest;
}

static double
shared_area(Host *host, Prepared *a, Prepared *b)
{
	const Box common = box_intersection(a->box, b->box);
	AreaSum sum = {{exact_origin(common.xmin, common.xmax),
					exact_origin(common.ymin, common.ymax)}};
	DoubleDouble twice_area;

	visit_shared_edges(host, a, b, SHARED_AREA, add_area, &sum);
	twice_area = two_sum(sum.leading, sum.trailing);
	if (dd_rounds_surely(twice_area, 2 * DBL_EPSILON * sum.magnitude))
		return twice_area.high / 2;
	return shared_area_exactly(host, a, b);
}

static void
add_length(void *context, Vertex from, Vertex to)
{
	DoubleDouble *sum = context;
	const Vertex step = {to.x - from.x, to.y - from.y};
	const double square = step.x * step.x + step.y * step.y;

	/* hypot is slow, and needed only where a square is out of range. */
	const DoubleDouble total =
		two_sum(sum->high, square > 0x1p-900 && square < 0x1p900
							   ? sqrt(square)
							   : hypot(step.x, step.y));

	*sum = (DoubleDouble){total.high, sum->low + total.low};
}

static double
shared_length(Host *host, Prepared *a, Prepared *b)
{
	DoubleDouble sum = {0, 0};

	visit_shared_edges(host, a, b, SHARED_LINES, add_length, &sum);
	return isfinite(sum.low) ? sum.high + sum.low : INFINITY;
}

double
shared_measure(Host *host, Prepared *a, Prepared *b, SharedPart part,
			   double snap)
{
	Prepared *snapped[2];
	double measure;

	if (a->dimension < (int) part || b->dimension < (int) part)
		return 0;
	order_shapes(&a, &b);
	snap_pair_locally(host, a, b, snap, BOUNDARY_MOD2, snapped);
	measure = part == SHARED_AREA
				  ? shared_area(host, snapped[0], snapped[1])
				  : shared_length(host, snapped[0], snapped[1]);
	snapped_free(snapped[0], a);
	snapped_free(snapped[1], b);

	/* Rounding may turn a sliver inside out. */
	return greater(measure, 0);
}
