/*
 * orientation.c
 *	  The adaptive orientation test, after Shewchuk: decides the signs that the
 *	  floating-point filter cannot.
 */
#include "geometry/orientation.h"

#include "geometry/exact.h"

static inline int
sign_of_difference(double from, double to)
{
	return (to > from) - (to < from);
}

/*
 * Whether to - from is a double, of a size at which the product of two such
 * neither overflows nor loses its rounding error to underflow.
 */
static inline bool
subtract_safely(double from, double to, double *difference)
{
	/* Knuth's two-sum recovers the rounding error. */
	const double rounded = to - from;
	const double from_part = to - rounded;
	const double to_part = rounded + from_part;

	*difference = rounded;
	return (to - to_part) + (from_part - from) == 0 &&
		   fabs(rounded) > 0x1p-400 && fabs(rounded) < 0x1p400;
}

int
cross_sign_exactly(Vertex a0, Vertex a1, Vertex b0, Vertex b1)
{
	const int left_sign =
		sign_of_difference(a0.x, a1.x) * sign_of_difference(b0.y, b1.y);
	const int right_sign =
		sign_of_difference(a0.y, a1.y) * sign_of_difference(b0.x, b1.x);
	Vertex a;
	Vertex b;
	Exact cross;

	/* Shared vertices, shared edges and level edges need no arithmetic. */
	if (left_sign != right_sign || left_sign == 0)
		return sign_of_difference(right_sign, left_sign);
	if (vertex_equal(a0, b0) && vertex_equal(a1, b1))
		return 0;

	if (subtract_safely(a0.x, a1.x, &a.x) &&
		subtract_safely(a0.y, a1.y, &a.y) &&
		subtract_safely(b0.x, b1.x, &b.x) && subtract_safely(b0.y, b1.y, &b.y))
	{
		const double left = a.x * b.y;
		const double right = a.y * b.x;

		/* Rounding keeps order; in a tie, compare what was rounded off. */
		if (left != right)
			return sign_of_difference(right, left);
		return sign_of_difference(fma(a.y, b.x, -right), fma(a.x, b.y, -left));
	}

	exact_cross(&cross, a0, a1, b0, b1);
	return cross.sign;
}

void
segments_common(const Vertex a[2], const Vertex b[2],
				Intersection intersection, Vertex common[2])
{
	const Vertex ends[] = {a[0], a[1], b[0], b[1]};

	common[0] = (Vertex){INFINITY, INFINITY};
	common[1] = (Vertex){-INFINITY, -INFINITY};
	for (unsigned i = 0; i < 4; i++)
	{
		if ((intersection & (unsigned) INTERSECT_A_START << i) == 0)
			continue;
		if (vertex_compare(ends[i], common[0]) < 0)
			common[0] = ends[i];
		if (vertex_compare(ends[i], common[1]) > 0)
			common[1] = ends[i];
	}
}
