/*
 * validity.c
 *	  The OGC's rules of validity, as they are worded.
 */
#include <math.h>
#include <stdlib.h>

#include "oracle/oracle.h"
#include "oracle/rational.h"

static bool
leaf_is_finite(const Figure *leaf)
{
	for (size_t i = 0; i < leaf->count; i++)
	{
		if (!isfinite(leaf->positions[i].x) || !isfinite(leaf->positions[i].y))
			return false;
	}
	return true;
}

static size_t
segments_through(const ExactSegments *segments, const RationalPoint *point)
{
	size_t count = 0;

	for (size_t i = 0; i < segments->count; i++)
		count += exact_segment_has(&segments->items[i], point);
	return count;
}

/* Closed, with no crossing, and with each vertex on just its two segments. */
static bool
ring_is_simple(const Figure *ring)
{
	ExactSegments segments = {0};
	bool is_simple;

	exact_segments_add(&segments, ring);
	is_simple =
		segments.count >= 3 &&
		position_equal(ring->positions[0], ring->positions[ring->count - 1]);
	for (size_t i = 0; is_simple && i < segments.count; i++)
	{
		const ExactSegment *segment = &segments.items[i];

		is_simple = segments_through(&segments, &segment->from) == 2 &&
					segments_through(&segments, &segment->to) == 2;
		for (size_t j = 0; is_simple && j < i; j++)
		{
			RationalPoint crossing;

			if (exact_segments_cross(segment, &segments.items[j], &crossing))
			{
				rational_point_clear(&crossing);
				is_simple = false;
			}
		}
	}
	exact_segments_clear(&segments);
	return is_simple;
}

/* Whether all of one ring is to the left of the other, or below it. */
static bool
ring_precedes(const Figure *a, const Figure *b)
{
	Position high = a->positions[0];
	Position low = b->positions[0];

	for (size_t i = 1; i < a->count; i++)
		high = (Position){fmax(high.x, a->positions[i].x),
						  fmax(high.y, a->positions[i].y)};
	for (size_t i = 1; i < b->count; i++)
		low = (Position){fmin(low.x, b->positions[i].x),
						 fmin(low.y, b->positions[i].y)};
	return high.x < low.x || high.y < low.y;
}

static bool
has_shell(const Figure *polygon)
{
	return polygon->count > 0 && polygon->parts[0]->count > 0;
}

/* Whether two polygons share at most some points. */
static bool
polygons_are_apart(const Figure *a, const Figure *b)
{
	Verdict verdict;

	if (!has_shell(a) || !has_shell(b) ||
		ring_precedes(a->parts[0], b->parts[0]) ||
		ring_precedes(b->parts[0], a->parts[0]))
		return true;
	verdict = oracle_relate(a, b);
	return verdict.matrix[0][0] == 'F' && verdict.matrix[0][4] != '1';
}

/* The polygon that one ring bounds.  It borrows the ring. */
static Figure
filled_ring(const Figure *polygon, size_t index)
{
	return (Figure){FIGURE_POLYGON, 1, NULL, &polygon->parts[index]};
}

static bool
holes_are_in_place(const Figure *polygon)
{
	for (size_t i = 1; i < polygon->count; i++)
	{
		const Figure shell = filled_ring(polygon, 0);
		const Figure hole = filled_ring(polygon, i);
		const Verdict verdict = oracle_relate(&hole, &shell);

		if (verdict.matrix[0][2] != 'F' || verdict.matrix[0][4] == '1')
			return false;
		for (size_t j = 1; j < i; j++)
		{
			const Figure other = filled_ring(polygon, j);

			if (!polygons_are_apart(&hole, &other))
				return false;
		}
	}
	return true;
}

typedef struct RingGroup
{
	ExactSegments segments;
	size_t parent; /* a ring that this one is joined to, or itself */
} RingGroup;

static size_t
group_of(const RingGroup *rings, size_t ring)
{
	while (rings[ring].parent != ring)
		ring = rings[ring].parent;
	return ring;
}

/* Joins the rings through a point; false if some were joined elsewhere. */
static bool
join_rings_at(RingGroup *rings, size_t count, size_t first, Position position)
{
	RationalPoint point = exact_point(position);
	bool is_new = true;

	for (size_t i = 0; is_new && i < count; i++)
	{
		if (i == first || segments_through(&rings[i].segments, &point) == 0)
			continue;
		is_new = group_of(rings, i) != group_of(rings, first);
		rings[group_of(rings, i)].parent = group_of(rings, first);
	}
	rational_point_clear(&point);
	return is_new;
}

static bool
occurs_earlier(const Figure *polygon, size_t ring, size_t vertex)
{
	const Position position = polygon->parts[ring]->positions[vertex];

	for (size_t i = 0; i <= ring; i++)
	{
		const size_t end = i < ring ? polygon->parts[i]->count : vertex;

		for (size_t j = 0; j < end; j++)
		{
			if (position_equal(polygon->parts[i]->positions[j], position))
				return true;
		}
	}
	return false;
}

/* Rings that touch each other in a loop cut the interior in two. */
static bool
interior_is_connected(const Figure *polygon)
{
	RingGroup *rings = NULL;
	bool is_connected = true;

	for (size_t i = 0; i < polygon->count; i++)
	{
		rings = room_for_next(rings, i, sizeof(RingGroup));
		rings[i] = (RingGroup){.parent = i};
		exact_segments_add(&rings[i].segments, polygon->parts[i]);
	}
	for (size_t i = 0; i < polygon->count; i++)
	{
		for (size_t j = 0; is_connected && j < polygon->parts[i]->count; j++)
			is_connected = occurs_earlier(polygon, i, j) ||
						   join_rings_at(rings, polygon->count, i,
										 polygon->parts[i]->positions[j]);
	}
	for (size_t i = 0; i < polygon->count; i++)
		exact_segments_clear(&rings[i].segments);
	free(rings);
	return is_connected;
}

static bool
figure_passes(const Figure *figure, bool lines_need_length)
{
	if (figure_is_leaf(figure) && !leaf_is_finite(figure))
		return false;
	if (figure->kind == FIGURE_POINT)
		return true;
	if (figure->kind == FIGURE_LINE)
		return !lines_need_length || figure->count == 0 ||
			   figure_has_length(figure);
	if (figure->kind == FIGURE_RING)
		return figure->count == 0 || ring_is_simple(figure);

	for (size_t i = 0; i < figure->count; i++)
	{
		if (!figure_passes(figure->parts[i], lines_need_length))
			return false;
		for (size_t j = 0; figure->kind == FIGURE_MULTIPOLYGON && j < i; j++)
		{
			if (!polygons_are_apart(figure->parts[i], figure->parts[j]))
				return false;
		}
	}
	return figure->kind != FIGURE_POLYGON || figure->count < 2 ||
		   (holes_are_in_place(figure) && interior_is_connected(figure));
}

bool
oracle_is_valid(const Figure *figure)
{
	return figure_passes(figure, true);
}

bool
oracle_is_fit(const Figure *figure)
{
	return figure_passes(figure, false);
}
