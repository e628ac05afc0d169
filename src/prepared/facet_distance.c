/*
 * facet_distance.c
 *	  Finds the vertices of one shape that are near the facets of another.
 *
 * The search for pairs descends both trees together, the nearest boxes first,
 * as JTS's IndexedFacetDistance does.  Segments that do not cross are nearest
 * at a vertex of one, so pairs of a vertex and a facet are all that is needed.
 */
#include "prepared/facet_distance.h"

#include "index/nearest_first.h"

/* Steps for each run of both shapes, past which boxes are of no use. */
#define STEPS_PER_RUN 200

/* Runs of the other shape that one run meets, past which it is crowded. */
#define CROWD_RUNS 32

/* Steps for one vertex, past which it is worth remembering. */
#define LONG_SEARCH_STEPS 64

typedef struct NearPairSearch
{
	Host *host;
	FacetVisitor *visitor;
	const FacetTree *sides[2];
	Box extents[2];
	size_t steps;
	size_t step_limit;

	/* A hash table, which may forget, of vertices whose searches were long. */
	Vertex *searched;
	size_t searched_size;
} NearPairSearch;

/* A bit for each of the run's vertices that is in the box. */
static inline unsigned
run_vertices_in(const Run *run, Box box)
{
	unsigned inside = 0;

	for (uint32_t i = 0; i <= run->segments; i++)
		inside |= (unsigned) box_intersects_branchless(
					  box, box_of_vertex(run->vertices[i]))
				  << i;
	return inside;
}

/*
 * Whether the vertex is an end of the facet, and so needs no snapping to it.
 * False for a segment no longer than the distance, whose ends must merge.
 */
static inline bool
is_shared_end(Vertex from, Vertex to, Vertex vertex, double distance)
{
	const bool is_start = vertex_equal(vertex, from);
	const bool is_end = vertex_equal(vertex, to);

	return is_start != is_end ? !vertices_within_distance(from, to, distance)
							  : is_start;
}

/*
 * Visits the chosen vertices with the facets of a run.  Returns a bit for each
 * vertex whose search the visitor stopped.
 */
static inline __attribute__((always_inline)) unsigned
visit_run(FacetVisitor *visitor, const Vertex *vertices, unsigned chosen,
		  const FacetTree *facets, uint32_t item, bool per_vertex)
{
	const Run *run = &facets->runs[item];
	const uint32_t count = run_facet_count(run);
	const uint32_t step = run->segments > 0;
	unsigned ended = 0;
	BoxNode boxes;

	for (uint32_t i = 0; i < BOXTREE_FANOUT; i++)
	{
		const Vertex *ends = &run->vertices[i < count ? i : 0];

		boxnode_set(&boxes, i, box_of_segment(ends[0], ends[step]));
	}
	for (; chosen != 0 && (per_vertex || ended == 0); chosen &= chosen - 1)
	{
		const Vertex vertex = vertices[__builtin_ctz(chosen)];

		/* Rounding keeps order, so this misses no box within the distance. */
		const double margin = visitor->distance;
		const Box window = {vertex.x - margin, vertex.y - margin,
							vertex.x + margin, vertex.y + margin};

		for (unsigned near =
				 boxnode_intersects(&boxes, window) & ((1U << count) - 1);
			 near != 0; near &= near - 1)
		{
			const uint32_t place = (uint32_t) __builtin_ctz(near);
			const Vertex *ends = &run->vertices[place];
			Facet facet;

			if ((per_vertex && is_shared_end(ends[0], ends[step], vertex,
											 visitor->distance)) ||
				!segment_within_distance(ends[0], ends[step], vertex,
										 visitor->distance))
				continue;
			facet = facet_tree_get(facets, item, place);
			if (!visitor->visit(visitor, vertex, &facet))
			{
				ended |= chosen & -chosen;
				break;
			}
		}
	}
	return ended;
}

static bool
visit_run_pair(const NearPairSearch *search, const Subtree runs[2])
{
	FacetVisitor *visitor = search->visitor;

	for (int side = 0; side < 2; side++)
	{
		const Run *run = &search->sides[!side]->runs[runs[!side].index];
		const unsigned chosen = run_vertices_in(
			run, box_expand(
					 boxtree_item(search->sides[side]->tree, runs[side].index),
					 visitor->distance));

		visitor->facet_shape = side;
		if (chosen != 0 &&
			visit_run(visitor, run->vertices, chosen, search->sides[side],
					  runs[side].index, false) != 0)
			return false;
	}
	return true;
}

static inline double
squared_box_distance(Box a, Box b)
{
	const Vertex gap = boxes_gap(a, b);

	return gap.x * gap.x + gap.y * gap.y;
}

static inline Box
subtree_box(const NearPairSearch *search, int side, Subtree subtree)
{
	const BoxTree *tree = search->sides[side]->tree;

	if (subtree.height == tree->levels)
		return search->extents[side];
	return boxnode_get(
		boxtree_node(tree, subtree.height, subtree.index / BOXTREE_FANOUT),
		subtree.index % BOXTREE_FANOUT);
}

static inline double
half_perimeter(void *context, int side, Subtree subtree)
{
	const Box box = subtree_box(context, side, subtree);

	return (box.xmax - box.xmin) + (box.ymax - box.ymin);
}

/* Past the limit of steps it finds no child, which winds the search down. */
static inline unsigned
measure_children(void *context, const Subtree pair[2], int side,
				 double squares[BOXTREE_FANOUT])
{
	NearPairSearch *search = context;
	const BoxNode *node =
		boxtree_children(search->sides[side]->tree, pair[side]);
	const Box other = subtree_box(search, !side, pair[!side]);
	const unsigned slots =
		boxnode_intersects(node, box_expand(other, search->visitor->distance));

	host_poll_at(search->host, search->steps++);
	for (unsigned left = slots; left != 0; left &= left - 1)
		squares[__builtin_ctz(left)] = squared_box_distance(
			boxnode_get(node, (uint32_t) __builtin_ctz(left)), other);
	return search->steps <= search->step_limit ? slots : 0;
}

static Subtree
root_of(const BoxTree *tree)
{
	return (Subtree){tree->count == 1 ? 0 : tree->levels, 0};
}

/* False if the visitor stopped the search. */
static bool
visit_by_bsp(NearPairSearch *search, const FacetIndex *index, Vertex vertex,
			 bool per_vertex)
{
	FacetVisitor *visitor = search->visitor;
	BspSearch segments =
		bsp_search(index->shape->bsp, vertex, vertex, visitor->distance);
	const BspSegment *segment;

	host_poll_at(search->host, search->steps++);
	while ((segment = bsp_next(&segments)) != NULL)
	{
		const Facet facet =
			facet_of_bsp_segment(&index->trees[FACET_SEGMENTS], segment);

		host_poll_at(search->host, search->steps++);
		if (!(per_vertex && is_shared_end(facet.ends[0], facet.ends[1], vertex,
										  visitor->distance)) &&
			facet_within_distance(&facet, vertex, visitor->distance) &&
			!visitor->visit(visitor, vertex, &facet))
			return false;
	}
	return true;
}

/* Visits the vertices of one side with the facets of the other. */
static bool
search_each_vertex(NearPairSearch *search, int side, const FacetIndex *other)
{
	const FacetTree *own = search->sides[side];
	FacetVisitor *visitor = search->visitor;

	if (other->shape->bsp == NULL)
		bsp_build(search->host, other->shape);
	visitor->facet_shape = !side;
	for (const Run *run = own->runs; run < own->runs + own->tree->count; run++)
	{
		for (uint32_t i = 0; i <= run->segments; i++)
		{
			if (!visit_by_bsp(search, other, run->vertices[i], false))
				return false;
		}
	}
	return true;
}

static bool
search_trees(NearPairSearch *search, const FacetIndex indexes[2])
{
	const FacetTree *const *sides = search->sides;
	const bool has_segments[2] = {sides[0]->chains != NULL,
								  sides[1]->chains != NULL};
	NearestSearch runs;

	search->steps = 0;
	search->step_limit =
		has_segments[0] || has_segments[1]
			? STEPS_PER_RUN *
				  ((size_t) sides[0]->tree->count + sides[1]->tree->count)
			: SIZE_MAX;
	nearest_search_pair(root_of(sides[0]->tree), root_of(sides[1]->tree),
						&runs);
	while (nearest_next_pair(&runs, squared_limit(search->visitor->distance),
							 measure_children, half_perimeter, search))
	{
		host_poll_at(search->host, search->steps++);
		if (!visit_run_pair(search, runs.pair))
			return false;
	}
	if (search->steps <= search->step_limit)
		return true;

	for (int side = 0; side < 2; side++)
	{
		if (has_segments[!side] &&
			!search_each_vertex(search, side, &indexes[!side]))
			return false;
	}
	return true;
}

bool
visit_near_pairs(Host *host, Prepared *a, Prepared *b, FacetVisitor *visitor)
{
	NearPairSearch search = {host, visitor, .extents = {a->box, b->box}};
	FacetIndex indexes[2];
	bool finished = true;

	facet_index_build(host, a, box_expand(b->box, visitor->distance),
					  &indexes[0]);
	facet_index_build(host, b, box_expand(a->box, visitor->distance),
					  &indexes[1]);
	for (int kinds = 0; kinds < FACET_KINDS * FACET_KINDS && finished; kinds++)
	{
		search.sides[0] = &indexes[0].trees[kinds / FACET_KINDS];
		search.sides[1] = &indexes[1].trees[kinds % FACET_KINDS];
		if (search.sides[0]->tree->count > 0 &&
			search.sides[1]->tree->count > 0)
			finished = search_trees(&search, indexes);
	}
	facet_index_free(host, &indexes[0]);
	facet_index_free(host, &indexes[1]);
	return finished;
}

/* By Fibonacci hashing. */
static Vertex *
searched_slot(const NearPairSearch *search, Vertex vertex)
{
	uint64_t words[2];
	uint64_t hash = 0;

	memcpy(words, &vertex, sizeof(words));
	for (int i = 0; i < 2; i++)
		hash = (hash ^ words[i] ^ words[i] >> 32) * 0x9E3779B97F4A7C15U;
	return &search->searched[(hash >> 32) * search->searched_size >> 32];
}

/* A track that keeps to a few places has many segments at each. */
static void
search_vertex_once(NearPairSearch *search, const FacetIndex *index,
				   Vertex vertex)
{
	const size_t steps_before = search->steps;

	if (search->searched != NULL &&
		vertex_equal(*searched_slot(search, vertex), vertex))
		return;
	visit_by_bsp(search, index, vertex, true);
	if (search->steps - steps_before <= LONG_SEARCH_STEPS)
		return;
	if (search->searched == NULL)
	{
		search->searched_size = 2 * (size_t) index->shape->tree.count;
		search->searched = host_allocate(search->host, search->searched_size *
														   sizeof(Vertex));
		for (size_t i = 0; i < search->searched_size; i++)
			search->searched[i] = (Vertex){NAN, NAN};
	}
	*searched_slot(search, vertex) = vertex;
}

/* Stops once all its vertices are dealt with, however dense the facets. */
static void
search_around_run(NearPairSearch *search, uint32_t item, Box window,
				  const FacetIndex *index)
{
	FacetVisitor *visitor = search->visitor;
	const Run *run = &search->sides[0]->runs[item];
	const FacetTree *facets = search->sides[1];
	const bool has_segments = facets->chains != NULL;
	const size_t steps_before = search->steps;
	unsigned pending = run_vertices_in(run, window);
	BoxSearch runs;
	uint32_t other;

	if (has_segments && index->shape->bsp != NULL)
	{
		for (; pending != 0; pending &= pending - 1)
			search_vertex_once(search, index,
							   run->vertices[__builtin_ctz(pending)]);
		return;
	}

	boxtree_search(facets->tree,
				   box_expand(boxtree_item(search->sides[0]->tree, item),
							  visitor->distance),
				   &runs);
	while (pending != 0 && boxtree_next(&runs, &other))
	{
		const Box reach =
			box_expand(boxtree_item(facets->tree, other), visitor->distance);
		const unsigned chosen = pending & run_vertices_in(run, reach);

		host_poll_at(search->host, search->steps++);
		if (chosen != 0)
			pending &= ~visit_run(visitor, run->vertices, chosen, facets,
								  other, true);
	}
	if (has_segments)
		bsp_note_misses(search->host, index->shape,
						search->steps - steps_before);
}

void
visit_near_vertices(Host *host, const FacetIndex *a, const FacetIndex *b,
					Box window, FacetVisitor *visitor)
{
	NearPairSearch search = {host, visitor};

	for (int kinds = 0; kinds < FACET_KINDS * FACET_KINDS; kinds++)
	{
		BoxSearch runs;
		uint32_t item;

		search.sides[0] = &a->trees[kinds / FACET_KINDS];
		search.sides[1] = &b->trees[kinds % FACET_KINDS];
		if (search.sides[1]->tree->count == 0)
			continue;
		boxtree_search(search.sides[0]->tree, window, &runs);
		while (boxtree_next(&runs, &item))
		{
			host_poll_at(host, search.steps++);
			search_around_run(&search, item, window, b);
		}
	}
	host_release(host, search.searched);
}

/* Visits a run with those near it, both ways.  False if they are too many. */
static bool
search_both_ways(NearPairSearch *search, uint32_t item)
{
	FacetVisitor *visitor = search->visitor;
	const FacetTree *const *sides = search->sides;
	const Run *run = &sides[0]->runs[item];
	BoxSearch runs;
	uint32_t other;

	boxtree_search(
		sides[1]->tree,
		box_expand(boxtree_item(sides[0]->tree, item), visitor->distance),
		&runs);
	for (int count = 0; boxtree_next(&runs, &other); count++)
	{
		const Run *other_run = &sides[1]->runs[other];
		unsigned chosen = run_vertices_in(
			run, box_expand(boxtree_item(sides[1]->tree, other),
							visitor->distance));

		if (count == CROWD_RUNS)
			return false;
		if (chosen != 0)
			visit_run(visitor, run->vertices, chosen, sides[1], other, true);
		chosen = run_vertices_in(other_run, runs.window);
		if (chosen != 0)
			visit_run(visitor, other_run->vertices, chosen, sides[0], item,
					  true);
	}
	return true;
}

/* One walk of the smaller shape serves both, while neither is crowded. */
static bool
walk_both_ways(Host *host, const FacetIndex *small, const FacetIndex *large,
			   FacetVisitor *visitor)
{
	NearPairSearch search = {host, visitor};

	for (int kinds = 0; kinds < FACET_KINDS * FACET_KINDS; kinds++)
	{
		BoxSearch runs;
		uint32_t item;

		search.sides[0] = &small->trees[kinds / FACET_KINDS];
		search.sides[1] = &large->trees[kinds % FACET_KINDS];
		if (search.sides[0]->tree->count == 0 ||
			search.sides[1]->tree->count == 0)
			continue;
		boxtree_search(search.sides[0]->tree,
					   box_expand(large->shape->box, visitor->distance),
					   &runs);
		while (boxtree_next(&runs, &item))
		{
			host_poll_at(host, search.steps++);
			if (!search_both_ways(&search, item))
				return false;
		}
	}
	return true;
}

void
visit_near_vertices_of_both(Host *host, const FacetIndex indexes[2],
							FacetVisitor *visitor)
{
	const int small =
		indexes[1].shape->tree.count < indexes[0].shape->tree.count;

	if (walk_both_ways(host, &indexes[small], &indexes[!small], visitor))
		return;
	for (int i = 0; i < 2; i++)
		visit_near_vertices(
			host, &indexes[i], &indexes[!i],
			box_expand(indexes[!i].shape->box, visitor->distance), visitor);
}
