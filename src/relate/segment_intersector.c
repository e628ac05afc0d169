/*
 * segment_intersector.c
 *	  Finds the pairs of segments that meet.
 */
#include "relate/segment_intersector.h"

_Static_assert(RUN_SEGMENTS <= BOXTREE_FANOUT, "a node can box a run");

typedef struct Walk
{
	Host *host;
	const Prepared *a;
	const Prepared *b;
	const SegmentIntersector *visitor;
	bool within_a;
	size_t steps;
} Walk;

static void
box_segments(const Run *run, BoxNode *boxes)
{
	for (uint32_t i = 0; i < BOXTREE_FANOUT; i++)
		boxnode_set(boxes, i,
					i < run->segments ? box_of_segment(run->vertices[i],
													   run->vertices[i + 1])
									  : EMPTY_BOX);
}

static bool
visit_run_pair(const Walk *walk, const Run *run, const BoxNode *boxes,
			   const Run *other)
{
	const Chain *chain = &walk->a->chains[run->chain];
	const Chain *other_chain = &walk->b->chains[other->chain];

	for (uint32_t j = 0; j < other->segments; j++)
	{
		const Segment b = {&other->vertices[j], other_chain};
		unsigned near =
			boxnode_intersects(boxes, box_of_segment(b.ends[0], b.ends[1]));

		if (walk->within_a && run == other)
			near &= (1U << j) - 1;
		for (; near != 0; near &= near - 1)
		{
			const Segment a = {&run->vertices[__builtin_ctz(near)], chain};
			const Intersection meeting = segments_intersect(a.ends, b.ends);

			if (meeting != 0 &&
				!walk->visitor->visit(walk->visitor->context, a, b, meeting))
				return false;
		}
	}
	return true;
}

static bool
visit_run(Walk *walk, uint32_t item)
{
	const Run *run = &walk->a->runs[item];
	BoxNode boxes;
	bool boxed = false;
	BoxSearch search;
	uint32_t other;

	boxtree_search(&walk->b->tree, boxtree_item(&walk->a->tree, item),
				   &search);
	while (boxtree_next(&search, &other))
	{
		if (walk->within_a && other < item)
			continue;
		if (!boxed)
			box_segments(run, &boxes);
		boxed = true;
		host_poll_at(walk->host, walk->steps++);
		if (!visit_run_pair(walk, run, &boxes, &walk->b->runs[other]))
			return false;
	}
	return true;
}

void
find_intersections(Host *host, const Prepared *a, const Prepared *b,
				   Box window, const SegmentIntersector *visitor)
{
	Walk walk = {host, a, b != NULL ? b : a, visitor, b == NULL, 0};
	BoxSearch search;
	uint32_t item;

	boxtree_search(&a->tree, window, &search);
	while (boxtree_next(&search, &item))
	{
		host_poll_at(host, walk.steps++);
		if (visitor->skip && visitor->skip(visitor->context, &a->runs[item]))
			continue;
		if (!visit_run(&walk, item))
			return;
	}
}
