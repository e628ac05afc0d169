/*
 * nearest_first.c
 *	  Holds both orders of the nearest-first search to a scan of all the boxes.
 */
#include "index/nearest_first.h"
#include "support/check.h"
#include "support/test_host.h"

#define MAX_BOXES 700

static double
distance_from(void *context, Box box, uint32_t first, uint32_t last)
{
	const Vertex gap = box_gap(box, *(const Vertex *) context);

	return gap.x * gap.x + gap.y * gap.y;
}

/* On a small lattice, so that many tie. */
static Vertex
lattice_vertex(Random *random)
{
	return (Vertex){random_below(random, 30), random_below(random, 30)};
}

static void
distances_from(void *context, const BoxNode *node,
			   double distances[BOXTREE_FANOUT])
{
	for (uint32_t i = 0; i < BOXTREE_FANOUT; i++)
		distances[i] = distance_from(context, boxnode_get(node, i), 0, 0);
}

static bool
trial(Random *random)
{
	TestHost work = test_host();
	const uint32_t count = (uint32_t) random_below(random, MAX_BOXES);
	const double limit = random_below(random, 200);
	Vertex from = lattice_vertex(random);
	int visits[MAX_BOXES] = {0};
	double previous = 0;
	NearestBoxSearch search;
	NearestQueue queue = {0};
	BoxTree tree;
	uint32_t item;

	boxtree_start(&tree, host_allocate(&work.host, boxtree_size(count + 1)));
	for (uint32_t i = 0; i < count; i++)
		boxtree_add(&tree, box_of_vertex(lattice_vertex(random)));
	boxtree_finish(&tree);

	boxtree_nearest_search(&tree, &search);
	while (boxtree_nearest_next(&search, limit, distance_from, &from, &item))
		visits[item]++;

	/* The queue stops at the limit, and then goes on past it. */
	nearest_queue_start(&work.host, &tree, distances_from, &from, &queue);
	for (int is_past = 0; is_past < 2; is_past++)
	{
		while (nearest_queue_next(&work.host, &queue,
								  is_past ? INFINITY : limit, &item))
		{
			const double distance =
				distance_from(&from, boxtree_item(&tree, item), item, item);

			REQUIRE(distance >= previous && (distance > limit) == is_past);
			REQUIRE(visits[item] == !is_past);
			visits[item] = 2;
			previous = distance;
		}
	}
	for (uint32_t i = 0; i < count; i++)
		REQUIRE(visits[i] == 2);
	test_host_reclaim(&work);
	return true;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 300, trial);
}
