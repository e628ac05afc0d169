/*
 * orientation.h
 *	  Exact signs of cross products, and how two segments meet.
 */
#ifndef DE9IM_ORIENTATION_H
#define DE9IM_ORIENTATION_H

#include <float.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "geometry/box.h"

#if FLT_EVAL_METHOD != 0 || defined(__FAST_MATH__)
#error "de9im needs every operation rounded to double (on x86, -mfpmath=sse)"
#endif

extern int cross_sign_exactly(Vertex a0, Vertex a1, Vertex b0, Vertex b1);

/*
 * The sign of the cross product of a1 - a0 and b1 - b0: positive if the
 * second points to the left of the first.
 *
 * With u = 2^-53, each product below carries three roundings, so its error is
 * under 3.01u of its size; the last subtraction cannot change a sign.  The
 * bound allows 4u, and DBL_MIN for products that underflow.  After an
 * overflow the bound is infinite or NaN, and neither comparison holds.
 */
static inline int
cross_sign(Vertex a0, Vertex a1, Vertex b0, Vertex b1)
{
	const double left = (a1.x - a0.x) * (b1.y - b0.y);
	const double right = (a1.y - a0.y) * (b1.x - b0.x);
	const double estimate = left - right;
	const double bound = 0x1p-51 * (fabs(left) + fabs(right)) + DBL_MIN;

	if (fabs(estimate) > bound)
		return 2 * (estimate > 0) - 1;
	return cross_sign_exactly(a0, a1, b0, b1);
}

/* 1 if the point is left of the line, -1 if right of it, 0 if on it. */
static inline int
orient(Vertex from, Vertex to, Vertex point)
{
	return cross_sign(from, to, from, point);
}

/* Whether the direction's angle is above 180 degrees, and up to 360. */
static inline bool
points_lower(Vertex from, Vertex to)
{
	return (to.y < from.y) | ((to.y == from.y) & (to.x > from.x));
}

/*
 * How segments a and b meet: either they cross at a point inside both, or
 * some of their ends lie on the other segment.
 */
typedef enum IntersectionFlag
{
	INTERSECT_CROSSING = 1 << 0,
	INTERSECT_A_START = 1 << 1,
	INTERSECT_A_END = 1 << 2,
	INTERSECT_B_START = 1 << 3,
	INTERSECT_B_END = 1 << 4
} IntersectionFlag;

typedef unsigned Intersection; /* flags; 0 if the segments are apart */

static inline Intersection
segments_intersect_by_signs(const Vertex a[2], const Vertex b[2])
{
	const int b_start = orient(a[0], a[1], b[0]);
	const int b_end = orient(a[0], a[1], b[1]);
	int a_start = 0;
	int a_end = 0;
	Box a_box;
	Box b_box;

	if (b_start * b_end > 0)
		return 0;
	if (b_start != 0 || b_end != 0)
	{
		a_start = orient(b[0], b[1], a[0]);
		a_end = orient(b[0], b[1], a[1]);
		if (a_start * a_end > 0)
			return 0;
		if (a_start * a_end * b_start * b_end != 0)
			return INTERSECT_CROSSING;
	}
	a_box = box_of_segment(a[0], a[1]);
	b_box = box_of_segment(b[0], b[1]);
	return (a_start == 0 && box_covers_vertex(b_box, a[0]) ? INTERSECT_A_START
														   : 0) |
		   (a_end == 0 && box_covers_vertex(b_box, a[1]) ? INTERSECT_A_END
														 : 0) |
		   (b_start == 0 && box_covers_vertex(a_box, b[0]) ? INTERSECT_B_START
														   : 0) |
		   (b_end == 0 && box_covers_vertex(a_box, b[1]) ? INTERSECT_B_END
														 : 0);
}

/* Sets bit 2 i + j if a's end i is b's end j. */
static inline unsigned
segments_equal_ends(const Vertex a[2], const Vertex b[2])
{
	unsigned equal_ends = 0;

#pragma GCC unroll 2
	for (int i = 0; i < 2; i++)
	{
#ifdef __SSE2__
		const __m128d in_x =
			_mm_cmpeq_pd(_mm_set1_pd(a[i].x), _mm_set_pd(b[1].x, b[0].x));
		const __m128d in_y =
			_mm_cmpeq_pd(_mm_set1_pd(a[i].y), _mm_set_pd(b[1].y, b[0].y));

		equal_ends |= (unsigned) _mm_movemask_pd(_mm_and_pd(in_x, in_y))
					  << 2 * i;
#else
		equal_ends |= ((unsigned) vertex_equal(a[i], b[0]) |
					   (unsigned) vertex_equal(a[i], b[1]) << 1)
					  << 2 * i;
#endif
	}
	return equal_ends;
}

/* Neighbours in real data share vertices, which spares most of the signs. */
static inline Intersection
segments_intersect(const Vertex a[2], const Vertex b[2])
{
	const unsigned equal_ends = segments_equal_ends(a, b);

	if (equal_ends & (equal_ends - 1))
		return INTERSECT_A_START | INTERSECT_A_END | INTERSECT_B_START |
			   INTERSECT_B_END;
	if (equal_ends != 0 && cross_sign(a[0], a[1], b[0], b[1]) != 0)
	{
		const int pair = __builtin_ctz(equal_ends);

		return (unsigned) INTERSECT_A_START << pair / 2 |
			   (unsigned) INTERSECT_B_START << pair % 2;
	}
	return segments_intersect_by_signs(a, b);
}

/*
 * What segments share when they meet without crossing: a stretch, in
 * vertex_compare order, whose ends are equal if it is a single point.
 */
extern void segments_common(const Vertex a[2], const Vertex b[2],
							Intersection intersection, Vertex common[2]);

#endif /* DE9IM_ORIENTATION_H */
