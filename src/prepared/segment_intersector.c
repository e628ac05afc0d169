/*
 * segment_intersector.c
 *	  Finds the pairs of segments that meet, by searching one shape's tree for
 *	  each run of the other, as JTS's MCIndexSegmentSetMutualIntersector does.
 */
#include "prepared/segment_intersector.h"

#include "geometry/order.h"
#include "prepared/run_filter.h"
#include "prepared/segment_bsp.h"

/* The bits of run_filter_pairs for which i is less than j. */
#define EARLIER_WITH_LATER UINT64_C(0x7F3F1F0F07030100)

/* Those for which i and j differ by at most one. */
#define SAME_OR_ADJACENT UINT64_C(0xC0E070381C0E0703)

typedef struct RunPairSearch
{
	Host *host;
	const Prepared *a;
	Prepared *b;
	const SegmentIntersector *intersector;
	bool within_a;
	bool skips_neighbours;
	size_t steps;
	size_t found;		  /* pairs of segments that meet */
	ARRAY(uint32_t) near; /* b's runs that meet the current one */
} RunPairSearch;

/* The pairs that are one segment, or that follow each other in a chain. */
static inline uint64_t
neighbouring_pairs(const Run *run, const Run *other)
{
	if (run->chain != other->chain)
		return 0;
	if (other == run + 1)
		return UINT64_C(1) << (RUN_SEGMENTS - 1);
	if (run == other + 1)
		return UINT64_C(1) << (RUN_SEGMENTS - 1) * RUN_SEGMENTS;
	return run == other ? SAME_OR_ADJACENT : 0;
}

static bool
visit_run_pair(RunPairSearch *pairs, const Run *run, const Run *other)
{
	const Chain *chain = &pairs->a->chains[run->chain];
	const Chain *other_chain = &pairs->b->chains[other->chain];
	uint64_t near = run_filter_pairs(run, other);

	host_poll_at(pairs->host, pairs->steps++);
	if (pairs->within_a && run == other)
		near &= EARLIER_WITH_LATER;
	if (pairs->skips_neighbours)
		near &= ~neighbouring_pairs(run, other);
	for (; near != 0; near &= near - 1)
	{
		const unsigned pair = (unsigned) __builtin_ctzll(near);
		const Segment a = {&run->vertices[pair % RUN_SEGMENTS], chain};
		const Segment b = {&other->vertices[pair / RUN_SEGMENTS], other_chain};
		const Intersection intersection = segments_intersect(a.ends, b.ends);

		pairs->found += intersection != 0;
		if (intersection != 0 &&
			!pairs->intersector->visit(pairs->intersector->context, a, b,
									   intersection))
			return false;
	}
	return true;
}

/* Searches b's box tree, and tells b how wasteful that was. */
static bool
visit_by_boxes(RunPairSearch *pairs, uint32_t item)
{
	const Run *run = &pairs->a->runs[item];
	BoxSearch search;
	uint32_t other;
	size_t misses = 0;

	boxtree_search(&pairs->b->tree, boxtree_item(&pairs->a->tree, item),
				   &search);
	while (boxtree_next(&search, &other))
	{
		const size_t found = pairs->found;

		if (pairs->within_a && other < item)
			continue;
		if (!visit_run_pair(pairs, run, &pairs->b->runs[other]))
			return false;
		misses += pairs->found == found;
	}
	bsp_note_misses(pairs->host, pairs->b, misses);
	return true;
}

/* Keeps the box tree's order, so that no result depends on the index. */
static bool
visit_by_bsp(RunPairSearch *pairs, uint32_t item)
{
	const Run *run = &pairs->a->runs[item];

	pairs->near.count = 0;
	for (const Vertex *v = run->vertices; v < run->vertices + run->segments;
		 v++)
	{
		BspSearch search = bsp_search(pairs->b->bsp, v[0], v[1], 0);
		const BspSegment *other;

		while ((other = bsp_next(&search)) != NULL)
		{
			host_poll_at(pairs->host, pairs->steps++);
			if ((!pairs->within_a || other->run >= item) &&
				segments_intersect(v, other->ends) != 0)
				*ARRAY_PUSH(pairs->host, pairs->near) = other->run;
		}
	}
	ARRAY_SORT_VALUES(pairs->host, pairs->near);

	for (size_t i = 0; i < pairs->near.count; i++)
	{
		const uint32_t other = pairs->near.items[i];

		if ((i == 0 || other != pairs->near.items[i - 1]) &&
			!visit_run_pair(pairs, run, &pairs->b->runs[other]))
			return false;
	}
	return true;
}

static inline bool
visit_run(RunPairSearch *pairs, uint32_t item)
{
	return pairs->b->bsp != NULL ? visit_by_bsp(pairs, item)
								 : visit_by_boxes(pairs, item);
}

void
find_run_intersections(Host *host, Prepared *a, uint32_t run, Prepared *b,
					   const SegmentIntersector *intersector)
{
	RunPairSearch pairs = {host, a, b != NULL ? b : a, intersector,
						   .skips_neighbours = b == NULL};

	visit_run(&pairs, run);
	host_release(host, pairs.near.items);
}

/* One search for a whole node of runs often spares one for each. */
static inline bool
is_clear_of_tree(const void *tree, Box box, uint32_t first, uint32_t last)
{
	BoxSearch search;
	uint32_t item;

	if (first == last)
		return false;
	boxtree_search(tree, box, &search);
	return !boxtree_next(&search, &item);
}

void
find_intersections(Host *host, Prepared *a, Prepared *b, Box window,
				   const SegmentIntersector *intersector)
{
	RunPairSearch pairs = {host, a, b != NULL ? b : a, intersector, b == NULL};
	BoxSearch search;
	uint32_t item;

	boxtree_search(&a->tree, window, &search);
	while (
		boxtree_next_pruned(&search, &item, is_clear_of_tree, &pairs.b->tree))
	{
		host_poll_at(host, pairs.steps++);
		if (intersector->skip &&
			intersector->skip(intersector->context, &a->runs[item]))
			continue;
		if (!visit_run(&pairs, item))
			break;
	}
	host_release(host, pairs.near.items);
}
