/*
 * segment_intersector.c
 *	  Finds the pairs of segments that meet, by searching one shape's tree for
 *	  each run of the other, as JTS's MCIndexSegmentSetMutualIntersector does.
 */
#include "relate/segment_intersector.h"

_Static_assert(RUN_SEGMENTS <= BOXTREE_FANOUT, "a node can box a run");

typedef struct RunPairSearch
{
	Host *host;
	const Prepared *a;
	const Prepared *b;
	const SegmentIntersector *intersector;
	bool within_a;
	size_t steps;
} RunPairSearch;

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
visit_run_pair(const RunPairSearch *pairs, const Run *run,
			   const BoxNode *boxes, const Run *other)
{
	const Chain *chain = &pairs->a->chains[run->chain];
	const Chain *other_chain = &pairs->b->chains[other->chain];

	for (uint32_t j = 0; j < other->segments; j++)
	{
		const Segment b = {&other->vertices[j], other_chain};
		unsigned near =
			boxnode_intersects(boxes, box_of_segment(b.ends[0], b.ends[1]));

		if (pairs->within_a && run == other)
			near &= (1U << j) - 1;
		for (; near != 0; near &= near - 1)
		{
			const Segment a = {&run->vertices[__builtin_ctz(near)], chain};
			const Intersection intersection =
				segments_intersect(a.ends, b.ends);

			if (intersection != 0 &&
				!pairs->intersector->visit(pairs->intersector->context, a, b,
										   intersection))
				return false;
		}
	}
	return true;
}

static bool
visit_run(RunPairSearch *pairs, uint32_t item)
{
	const Run *run = &pairs->a->runs[item];
	BoxNode boxes;
	bool boxed = false;
	BoxSearch search;
	uint32_t other;

	boxtree_search(&pairs->b->tree, boxtree_item(&pairs->a->tree, item),
				   &search);
	while (boxtree_next(&search, &other))
	{
		if (pairs->within_a && other < item)
			continue;
		if (!boxed)
			box_segments(run, &boxes);
		boxed = true;
		host_poll_at(pairs->host, pairs->steps++);
		if (!visit_run_pair(pairs, run, &boxes, &pairs->b->runs[other]))
			return false;
	}
	return true;
}

void
find_intersections(Host *host, const Prepared *a, const Prepared *b,
				   Box window, const SegmentIntersector *intersector)
{
	RunPairSearch pairs = {host,		a,		   b != NULL ? b : a,
						   intersector, b == NULL, 0};
	BoxSearch search;
	uint32_t item;

	boxtree_search(&a->tree, window, &search);
	while (boxtree_next(&search, &item))
	{
		host_poll_at(host, pairs.steps++);
		if (intersector->skip &&
			intersector->skip(intersector->context, &a->runs[item]))
			continue;
		if (!visit_run(&pairs, item))
			return;
	}
}
