/*
 * simplicity.c
 *	  Finds out that a shape is one line or ring that does not meet itself, as
 *	  JTS's IsSimpleOp does.
 */
#include "prepared/simplicity.h"

#include "prepared/segment_intersector.h"

/* Whether it goes steadily along either axis. */
static bool
line_is_monotone(const Chain *line)
{
	unsigned ways = 0xF;

	for (const Vertex *v = line->vertices; v < line->vertices + line->segments;
		 v++)
		ways &= (unsigned) (v[0].x < v[1].x) |
				(unsigned) (v[0].x > v[1].x) << 1 |
				(unsigned) (v[0].y < v[1].y) << 2 |
				(unsigned) (v[0].y > v[1].y) << 3;
	return ways != 0;
}

/* Whether it goes steadily, and once, round the middle of its box. */
static bool
ring_is_star_shaped(const Chain *ring)
{
	const Vertex middle = {ring->box.xmin / 2 + ring->box.xmax / 2,
						   ring->box.ymin / 2 + ring->box.ymax / 2};
	int passes = 0;

	for (const Vertex *v = ring->vertices; v < ring->vertices + ring->segments;
		 v++)
	{
		if (orient(middle, v[0], v[1]) != ring->winding)
			return false;
		passes += (v[0].y > middle.y) != (v[1].y > middle.y);
	}
	return passes == 2;
}

/* Most small shapes pass a test that is cheaper than searching themselves. */
static bool
is_plainly_simple(const Prepared *shape)
{
	return shape->short_chain != NULL &&
		   (shape->short_winding == 0 ? line_is_monotone(shape->chains)
									  : ring_is_star_shaped(shape->chains));
}

/* Only neighbours in the chain may meet, and only at their common vertex. */
static bool
note_meeting(void *context, Segment a, Segment b, Intersection intersection)
{
	bool *is_simple = context;

	*is_simple =
		b.ends == a.ends + 1
			? intersection == (INTERSECT_A_END | INTERSECT_B_START)
			: a.chain->winding != 0 &&
				  b.ends == a.ends + a.chain->segments - 1 &&
				  intersection == (INTERSECT_A_START | INTERSECT_B_END);
	return *is_simple;
}

void
simplicity_find(Host *host, Prepared *shape)
{
	bool is_simple = shape->chain_count == 1 && !shape->has_paths;

	if (is_simple && (shape->self_searches > 0 || !is_plainly_simple(shape)))
	{
		const SegmentIntersector intersector = {note_meeting, NULL,
												&is_simple};

		if (++shape->self_searches <= shape->tree.count)
			return;
		find_intersections(host, shape, NULL, shape->box, &intersector);
	}
	shape->simplicity = is_simple ? IS_SIMPLE : MAY_MEET_ITSELF;
}
