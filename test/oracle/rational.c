/*
 * rational.c
 *	  Points and segments with exact rational coordinates.
 */
#include <math.h>
#include <stdlib.h>

#include "oracle/rational.h"

RationalPoint
exact_point(Position position)
{
	RationalPoint point = {.near = position};

	mpq_inits(point.x, point.y, NULL);
	mpq_set_d(point.x, position.x);
	mpq_set_d(point.y, position.y);
	return point;
}

static void
interpolate(mpq_t result, const mpq_t from, const mpq_t to, const mpq_t share)
{
	mpq_init(result);
	mpq_sub(result, to, from);
	mpq_mul(result, result, share);
	mpq_add(result, result, from);
}

static RationalPoint
point_between(const RationalPoint *a, const RationalPoint *b,
			  const mpq_t share)
{
	RationalPoint point;

	interpolate(point.x, a->x, b->x, share);
	interpolate(point.y, a->y, b->y, share);
	point.near = (Position){mpq_get_d(point.x), mpq_get_d(point.y)};
	return point;
}

RationalPoint
exact_midpoint(const RationalPoint *a, const RationalPoint *b)
{
	RationalPoint point;
	mpq_t half;

	mpq_init(half);
	mpq_set_ui(half, 1, 2);
	point = point_between(a, b, half);
	mpq_clear(half);
	return point;
}

void
rational_point_clear(RationalPoint *point)
{
	mpq_clears(point->x, point->y, NULL);
}

int
rational_point_compare(const RationalPoint *a, const RationalPoint *b)
{
	const int by_y = mpq_cmp(a->y, b->y);

	return by_y != 0 ? by_y : mpq_cmp(a->x, b->x);
}

void
exact_segments_add(ExactSegments *segments, const Figure *leaf)
{
	for (size_t i = 1; i < leaf->count; i++)
	{
		const Position a = leaf->positions[i - 1];
		const Position b = leaf->positions[i];
		const bool in_order = a.y != b.y ? a.y < b.y : a.x < b.x;

		if (position_equal(a, b))
			continue;
		segments->items = room_for_next(segments->items, segments->count,
										sizeof(ExactSegment));
		segments->items[segments->count++] = (ExactSegment){
			exact_point(in_order ? a : b), exact_point(in_order ? b : a),
			fmin(a.x, b.x), fmax(a.x, b.x)};
	}
}

void
exact_segments_clear(ExactSegments *segments)
{
	for (size_t i = 0; i < segments->count; i++)
	{
		rational_point_clear(&segments->items[i].from);
		rational_point_clear(&segments->items[i].to);
	}
	free(segments->items);
}

/*
 * Twice the area of the triangle, positive if the point is on the left.  The
 * result lasts until the next call, which saves most of the allocation.
 */
static mpq_srcptr
signed_area(const ExactSegment *segment, const RationalPoint *point)
{
	static mpq_t area, subtrahend, factor;
	static bool ready = false;

	if (!ready)
		mpq_inits(area, subtrahend, factor, NULL);
	ready = true;

	mpq_sub(area, segment->to.x, segment->from.x);
	mpq_sub(factor, point->y, segment->from.y);
	mpq_mul(area, area, factor);
	mpq_sub(subtrahend, segment->to.y, segment->from.y);
	mpq_sub(factor, point->x, segment->from.x);
	mpq_mul(subtrahend, subtrahend, factor);
	mpq_sub(area, area, subtrahend);
	return area;
}

static int
side(const ExactSegment *segment, const RationalPoint *point)
{
	mpq_srcptr area = signed_area(segment, point);

	return mpq_sgn(area);
}

static bool
is_above_or_below(const ExactSegment *segment, const RationalPoint *point)
{
	return point->near.y < segment->from.near.y ||
		   point->near.y > segment->to.near.y;
}

bool
exact_segment_has(const ExactSegment *segment, const RationalPoint *point)
{
	if (is_above_or_below(segment, point) || point->near.x < segment->left ||
		point->near.x > segment->right)
		return false;
	return rational_point_compare(&segment->from, point) <= 0 &&
		   rational_point_compare(point, &segment->to) <= 0 &&
		   side(segment, point) == 0;
}

bool
exact_segment_is_right_of(const ExactSegment *segment,
						  const RationalPoint *point)
{
	if (is_above_or_below(segment, point) || point->near.x > segment->right)
		return false;
	return mpq_cmp(segment->from.y, point->y) <= 0 &&
		   mpq_cmp(point->y, segment->to.y) < 0 &&
		   (point->near.x < segment->left || side(segment, point) > 0);
}

bool
exact_segments_cross(const ExactSegment *a, const ExactSegment *b,
					 RationalPoint *crossing)
{
	mpq_t share, span;

	if (a->right <= b->left || b->right <= a->left ||
		a->to.near.y <= b->from.near.y || b->to.near.y <= a->from.near.y ||
		side(a, &b->from) * side(a, &b->to) >= 0 ||
		side(b, &a->from) * side(b, &a->to) >= 0)
		return false;

	/* The area falls linearly along a, and is zero at the crossing. */
	mpq_inits(share, span, NULL);
	mpq_set(share, signed_area(b, &a->from));
	mpq_sub(span, share, signed_area(b, &a->to));
	mpq_div(share, share, span);
	*crossing = point_between(&a->from, &a->to, share);
	mpq_clears(share, span, NULL);
	return true;
}
