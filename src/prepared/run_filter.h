/*
 * run_filter.h
 *	  Compares the boxes of all pairs of segments of two runs.
 */
#ifndef DE9IM_RUN_FILTER_H
#define DE9IM_RUN_FILTER_H

#include "prepared/prepared.h"

_Static_assert(RUN_SEGMENTS == 8, "a word has a bit for each pair");

/*
 * Sets bit 8 j + i if the boxes of a's segment i and b's segment j meet.  It
 * may set it too if they nearly do.
 */
static inline uint64_t run_filter_pairs(const Run *a, const Run *b);

#ifdef __SSE2__

/*
 * Floats are compared four at a time.  Rounding never reverses an order, so
 * boxes that meet still do; measuring from a vertex nearby keeps them small.
 */
static inline __m128
vertex_as_floats(const Run *run, uint32_t place, __m128d origin)
{
	const Vertex *vertex =
		&run->vertices[place < run->segments ? place : run->segments];

	return _mm_cvtpd_ps(_mm_sub_pd(_mm_loadu_pd(&vertex->x), origin));
}

typedef struct FourBoxes
{
	__m128 xmin;
	__m128 ymin;
	__m128 xmax;
	__m128 ymax;
} FourBoxes;

/* Of the four segments from the first on. */
static inline FourBoxes
box_four_segments(const Run *run, uint32_t first, __m128d origin)
{
	__m128 v[5];
	__m128 x[2];
	__m128 y[2];

#pragma GCC unroll 5
	for (uint32_t i = 0; i < 5; i++)
		v[i] = vertex_as_floats(run, first + i, origin);
#pragma GCC unroll 2
	for (int end = 0; end < 2; end++)
	{
		const __m128 low = _mm_unpacklo_ps(v[end], v[end + 1]);
		const __m128 high = _mm_unpacklo_ps(v[end + 2], v[end + 3]);

		x[end] = _mm_movelh_ps(low, high);
		y[end] = _mm_movehl_ps(high, low);
	}
	return (FourBoxes){_mm_min_ps(x[0], x[1]), _mm_min_ps(y[0], y[1]),
					   _mm_max_ps(x[0], x[1]), _mm_max_ps(y[0], y[1])};
}

/* A bit for each box that meets the one with these corners. */
static inline unsigned
four_boxes_meet(FourBoxes boxes, __m128 low, __m128 high)
{
	const __m128 in_x =
		_mm_and_ps(_mm_cmple_ps(boxes.xmin, _mm_shuffle_ps(high, high, 0x00)),
				   _mm_cmple_ps(_mm_shuffle_ps(low, low, 0x00), boxes.xmax));
	const __m128 in_y =
		_mm_and_ps(_mm_cmple_ps(boxes.ymin, _mm_shuffle_ps(high, high, 0x55)),
				   _mm_cmple_ps(_mm_shuffle_ps(low, low, 0x55), boxes.ymax));

	return (unsigned) _mm_movemask_ps(_mm_and_ps(in_x, in_y));
}

static inline uint64_t
run_filter_pairs(const Run *a, const Run *b)
{
	const __m128d origin = _mm_loadu_pd(&a->vertices[0].x);
	const FourBoxes front = box_four_segments(a, 0, origin);
	const FourBoxes back = box_four_segments(a, 4, origin);
	__m128 end = vertex_as_floats(b, b->segments, origin);
	uint64_t pairs = 0;

	for (uint32_t j = b->segments; j-- > 0;)
	{
		const __m128 start = vertex_as_floats(b, j, origin);
		const __m128 low = _mm_min_ps(start, end);
		const __m128 high = _mm_max_ps(start, end);

		pairs = pairs << 8 | four_boxes_meet(back, low, high) << 4 |
				four_boxes_meet(front, low, high);
		end = start;
	}
	return pairs & UINT64_C(0x0101010101010101) * ((1U << a->segments) - 1);
}

#else

static inline uint64_t
run_filter_pairs(const Run *a, const Run *b)
{
	uint64_t pairs = 0;

	for (uint32_t j = 0; j < b->segments; j++)
	{
		const Box box = box_of_segment(b->vertices[j], b->vertices[j + 1]);

		for (uint32_t i = 0; i < a->segments; i++)
			pairs |=
				(uint64_t) box_intersects_branchless(
					box, box_of_segment(a->vertices[i], a->vertices[i + 1]))
				<< (8 * j + i);
	}
	return pairs;
}

#endif

#endif /* DE9IM_RUN_FILTER_H */
