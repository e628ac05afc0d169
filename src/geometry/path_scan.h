/*
 * path_scan.h
 *	  The loops over all of a path's vertices, two coordinates at a time where
 *	  the processor can.
 */
#ifndef DE9IM_PATH_SCAN_H
#define DE9IM_PATH_SCAN_H

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "geometry/box.h"

/*
 * Finds the box of a path.  Returns false if a vertex is not finite, or
 * repeats the one before.  Inlined, so that path_box pays only for the box.
 */
static inline __attribute__((always_inline)) bool
path_scan(const Vertex *vertices, uint32_t segments, Box *box)
{
#ifdef __SSE2__
	__m128d last = _mm_loadu_pd(&vertices[0].x);
	__m128d low = last;
	__m128d high = last;

	/* Only a finite number times zero is not NaN. */
	__m128d nans = _mm_mul_pd(last, _mm_setzero_pd());
	__m128d repeats = _mm_setzero_pd();

	for (uint32_t i = 1; i <= segments; i++)
	{
		const __m128d next = _mm_loadu_pd(&vertices[i].x);
		const __m128d same = _mm_cmpeq_pd(next, last);

		low = _mm_min_pd(low, next);
		high = _mm_max_pd(high, next);
		nans = _mm_or_pd(nans, _mm_mul_pd(next, _mm_setzero_pd()));
		repeats = _mm_or_pd(repeats,
							_mm_and_pd(same, _mm_shuffle_pd(same, same, 1)));
		last = next;
	}
	*box = (Box){low[0], low[1], high[0], high[1]};
	return _mm_movemask_pd(_mm_or_pd(repeats, _mm_cmpunord_pd(nans, nans))) ==
		   0;
#else
	bool clean = vertex_is_finite(vertices[0]);

	*box = box_of_vertex(vertices[0]);
	for (uint32_t i = 1; i <= segments; i++)
	{
		clean &= vertex_is_finite(vertices[i]) &&
				 !vertex_equal(vertices[i], vertices[i - 1]);
		*box = box_union(*box, box_of_vertex(vertices[i]));
	}
	return clean;
#endif
}

static inline Box
path_box(const Vertex *vertices, uint32_t segments)
{
	Box box;

	path_scan(vertices, segments, &box);
	return box;
}

#endif /* DE9IM_PATH_SCAN_H */
