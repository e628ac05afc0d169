/*
 * shape_distance.c
 *	  The distance between two shapes, by branch and bound.
 *
 * Shapes that do not meet are nearest at a vertex of one.  A few vertices each
 * search the other shape; many are searched for in both trees together.
 */
#include "measure/shape_distance.h"

#include "index/nearest_first.h"
#include "prepared/facet_distance.h"
#include "relate/relate.h"

/* A shape with no more runs and points than these has few vertices. */
#define FEW_RUNS 2
#define FEW_POINTS 8

_Static_assert(RUN_SEGMENTS == BOXTREE_FANOUT, "a run serves as a node");

typedef struct VertexSearch
{
	const Prepared *shape;
	Vertex vertex;
} VertexSearch;

/* The tree has one more level here: the segments of each run. */
static inline unsigned
measure_from_vertex(void *context, const Subtree pair[2], int side,
					double squares[BOXTREE_FANOUT])
{
	const VertexSearch *search = context;
	const Subtree parent = {pair[0].height - 1, pair[0].index};
	const BoxNode *node;
	unsigned slots = 0;

	if (parent.height == 0)
	{
		const Run *run = &search->shape->runs[parent.index];

		for (uint32_t i = 0; i < run->segments; i++)
			squares[i] = segment_square_bound(
				run->vertices[i], run->vertices[i + 1], search->vertex);
		return (1U << run->segments) - 1;
	}
	node = boxtree_children(&search->shape->tree, parent);
	for (uint32_t i = 0; i < BOXTREE_FANOUT; i++)
	{
		const Box box = boxnode_get(node, i);
		const Vertex gap = box_gap(box, search->vertex);

		squares[i] = gap.x * gap.x + gap.y * gap.y;
		slots |= (unsigned) !box_is_empty(box) << i;
	}
	return slots;
}

/* The distance from the vertex to the shape's facets, if that is less. */
static double
lower_from_vertex(Host *host, Vertex vertex, const Prepared *shape,
				  double least)
{
	const BoxTree *tree = &shape->tree;
	NearestSearch segments;

	for (uint32_t i = 0;
		 !box_is_empty(shape->point_box) && i < shape->point_count; i++)
	{
		if (squared_distance(vertex, shape->points[i].at) <=
			squared_limit(least))
			least = lesser(least,
						   least_vertex_distance(vertex, shape->points[i].at));
	}
	if (tree->count == 0)
		return least;

	nearest_search_pair((Subtree){tree->count == 1 ? 1 : tree->levels + 1, 0},
						(Subtree){0, 0}, &segments);
	for (size_t step = 0; nearest_next_pair(&segments, squared_limit(least),
											measure_from_vertex, NULL,
											&(VertexSearch){shape, vertex});
		 step++)
	{
		const uint32_t number = segments.pair[0].index;
		const Vertex *ends = &shape->runs[number / RUN_SEGMENTS]
								  .vertices[number % RUN_SEGMENTS];

		host_poll_at(host, step);
		least =
			lesser(least, least_segment_distance(ends[0], ends[1], vertex));
	}
	return least;
}

static double
lower_from_vertices(Host *host, const Prepared *from, const Prepared *to,
					double least)
{
	for (uint32_t i = 0;
		 !box_is_empty(from->point_box) && i < from->point_count; i++)
		least = lower_from_vertex(host, from->points[i].at, to, least);
	for (const Chain *chain = from->chains;
		 chain < from->chains + from->chain_count; chain++)
	{
		const Vertex *v = chain->vertices;

		for (uint32_t i = vertex_equal(v[0], v[chain->segments]);
			 i <= chain->segments; i++)
			least = lower_from_vertex(host, v[i], to, least);
	}
	return least;
}

static inline bool
has_few_points(const Prepared *shape)
{
	return shape->point_count <= FEW_POINTS || box_is_empty(shape->point_box);
}

/* Of a distance once found, only what is strictly less is of interest. */
static bool
lower_distance(FacetVisitor *visitor, Vertex vertex, const Facet *facet)
{
	double *least = visitor->context;

	*least = least_segment_distance(facet->ends[0], facet->ends[1], vertex);
	visitor->distance = nextafter(*least, 0);
	return true;
}

static double
facet_distance(Host *host, Prepared *a, Prepared *b, double limit)
{
	double least = limit < INFINITY ? nextafter(limit, INFINITY) : limit;
	FacetVisitor visitor = {lower_distance, &least, lesser(limit, DBL_MAX)};

	if (!has_few_points(a) || !has_few_points(b))
		visit_near_pairs(host, a, b, &visitor);
	else if (a->dimension == 0)
		least = lower_from_vertices(host, a, b, least);
	else if (b->dimension == 0)
		least = lower_from_vertices(host, b, a, least);
	else if (a->tree.count <= FEW_RUNS && b->tree.count <= FEW_RUNS)
		least = lower_from_vertices(host, b, a,
									lower_from_vertices(host, a, b, least));
	else
		visit_near_pairs(host, a, b, &visitor);
	return least <= limit ? least : INFINITY;
}

double
shapes_distance(Host *host, Prepared *a, Prepared *b, double limit)
{
	if (box_intersects(a->box, b->box) && relate_intersects(host, a, b))
		return 0;
	return facet_distance(host, a, b, limit);
}
