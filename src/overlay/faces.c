/*
 * faces.c
 *	  Traces the polygons that some cells of an arrangement fill, as JTS's
 *	  MaximalEdgeRing and PolygonBuilder do.
 *
 * A walk that keeps the cells on its left, and turns as sharply left as it
 * can, follows one piece of one face's border.  Cut where it touches itself,
 * it gives holes, and a shell if it is the outer piece.
 */
#include "overlay/faces.h"

#include <float.h>

#include "relate/orientation.h"

typedef struct RingBuilder
{
	const Arrangement *graph;
	CellSet cells;
	Faces faces;
	bool *walked;		 /* by half-edge */
	size_t *departures;	 /* by node: one more than its place in open, or 0 */
	ARRAY(size_t) open;	 /* half-edges of this walk that are in no ring yet */
	ARRAY(size_t) found; /* shells that may hold a hole */
	BoxTree *trees;		 /* by ring, for the shells that were asked */
} RingBuilder;

static bool
is_border(const RingBuilder *builder, size_t edge)
{
	return (builder->cells & CELL_BIT(builder->graph->edges[edge].left)) &&
		   !(builder->cells & CELL_BIT(builder->graph->edges[edge ^ 1].left));
}

static const HalfEdge *
first_half_edge(const RingBuilder *builder, const Ring *ring)
{
	return &builder->graph->edges[ring_half_edge(&builder->faces, ring, 0)];
}

/* Moves the open half-edges, from this place on, into a ring. */
static void
close_ring(RingBuilder *builder, size_t place)
{
	const Arrangement *graph = builder->graph;
	const size_t *edges = &builder->open.items[place];
	Faces *faces = &builder->faces;
	Ring ring = {.first = faces->path.count,
				 .length = builder->open.count - place,
				 .box = EMPTY_BOX,
				 .shell = NO_RING,
				 .next_hole = NO_RING};
	const HalfEdge *arriving;
	const HalfEdge *leaving;

	for (size_t i = 0; i < ring.length; i++)
	{
		const size_t node = graph->edges[edges[i]].origin;

		host_poll_at(graph->host, i);
		*ARRAY_PUSH(graph->host, faces->path) = edges[i];
		builder->departures[node] = 0;
		ring.box = box_union(ring.box, graph->nodes.items[node].point.box);
		if (node < graph->edges[edges[ring.start]].origin)
			ring.start = i;
	}
	builder->open.count = place;

	/* A simple ring turns its own way at its least node. */
	arriving =
		&graph->edges[edges[(ring.start > 0 ? ring.start : ring.length) - 1]];
	leaving = &graph->edges[edges[ring.start]];
	ring.is_shell = cross_sign(*arriving->from, *arriving->to, *leaving->from,
							   *leaving->to) > 0;
	faces->shell_count += ring.is_shell;
	*ARRAY_PUSH(graph->host, faces->rings) = ring;
}

/* Gives back the half-edge itself at a dead end, which only invalid shapes
 * have. */
static size_t
next_on_border(const RingBuilder *builder, size_t edge)
{
	for (size_t next = half_edge_clockwise(builder->graph, edge ^ 1);
		 next != (edge ^ 1); next = half_edge_clockwise(builder->graph, next))
	{
		if (is_border(builder, next))
			return next;
	}
	return edge;
}

static void
walk_border(RingBuilder *builder, size_t edge)
{
	const Arrangement *graph = builder->graph;
	const size_t first_ring = builder->faces.rings.count;
	size_t shell = NO_RING;

	for (; !builder->walked[edge]; edge = next_on_border(builder, edge))
	{
		host_poll_at(graph->host,
					 builder->open.count + builder->faces.path.count);
		builder->walked[edge] = true;
		*ARRAY_PUSH(graph->host, builder->open) = edge;
		builder->departures[graph->edges[edge].origin] = builder->open.count;
		if (builder->departures[half_edge_target(graph, edge)] != 0)
			close_ring(builder,
					   builder->departures[half_edge_target(graph, edge)] - 1);
	}
	while (builder->open.count > 0)
		builder->departures
			[graph->edges[builder->open.items[--builder->open.count]].origin] =
			0;

	for (size_t i = first_ring; i < builder->faces.rings.count; i++)
	{
		if (builder->faces.rings.items[i].is_shell)
			shell = i;
	}
	for (size_t i = first_ring; i < builder->faces.rings.count; i++)
		builder->faces.rings.items[i].shell = shell;
}

/* Of a pair of half-edges, that which runs from the lesser node. */
static const HalfEdge *
ring_edge(const RingBuilder *builder, const Ring *ring, size_t place)
{
	return &builder->graph
				->edges[builder->faces.path.items[ring->first + place] &
						~(size_t) 1];
}

/* A long shore may have very many islands, so its edges get a tree. */
static const BoxTree *
index_edges(RingBuilder *builder, size_t shell)
{
	Host *host = builder->graph->host;
	const GraphNode *nodes = builder->graph->nodes.items;
	const Ring *ring = &builder->faces.rings.items[shell];
	BoxTree *tree = &builder->trees[shell];

	if (tree->nodes != NULL)
		return tree;
	boxtree_start(tree, host_allocate(host, boxtree_size(ring->length)));
	for (size_t i = 0; i < ring->length; i++)
	{
		const HalfEdge *edge = ring_edge(builder, ring, i);

		host_poll_at(host, i);
		boxtree_add(tree, box_union(nodes[edge[0].origin].point.box,
									nodes[edge[1].origin].point.box));
	}
	boxtree_finish(tree);
	return tree;
}

/* Counts the shell's edges below the node; node numbers stand in for x. */
static bool
shell_encloses(RingBuilder *builder, size_t shell, size_t node)
{
	const ExactPoint *point = &builder->graph->nodes.items[node].point;
	Box below = point->box;
	bool inside = false;
	BoxSearch search;
	uint32_t item;

	below.ymin = -DBL_MAX;
	boxtree_search(index_edges(builder, shell), below, &search);
	for (size_t step = 0; boxtree_next(&search, &item); step++)
	{
		const HalfEdge *edge =
			ring_edge(builder, &builder->faces.rings.items[shell], item);

		host_poll_at(builder->graph->host, step);
		if (edge[0].origin <= node && node < edge[1].origin)
		{
			const Vertex line[] = {*edge->from, *edge->to};

			inside ^= exact_point_orient(line, point) > 0;
		}
	}
	return inside;
}

/* Of shells that nest, the inner one starts later, or else higher. */
static int
compare_inner_first(const void *a, const void *b, void *context)
{
	const RingBuilder *builder = context;
	const Ring *rings = builder->faces.rings.items;
	const HalfEdge *first =
		first_half_edge(builder, &rings[*(const size_t *) a]);
	const HalfEdge *second =
		first_half_edge(builder, &rings[*(const size_t *) b]);

	if (first->origin != second->origin)
		return first->origin > second->origin ? -1 : 1;
	return cross_sign(*first->from, *first->to, *second->from, *second->to);
}

/* The innermost shell around a hole that does not touch it. */
static size_t
find_shell(RingBuilder *builder, const BoxTree *shells, const Ring *hole)
{
	Host *host = builder->graph->host;
	const Ring *rings = builder->faces.rings.items;
	const size_t node = first_half_edge(builder, hole)->origin;
	const bool must_have_one = !(builder->cells & CELL_BIT(CELL_EE));
	BoxSearch search;
	uint32_t item;

	builder->found.count = 0;
	boxtree_search(shells, builder->graph->nodes.items[node].point.box,
				   &search);
	while (boxtree_next(&search, &item))
	{
		if (box_covers(rings[item].box, hole->box) &&
			first_half_edge(builder, &rings[item])->origin < node)
			*ARRAY_PUSH(host, builder->found) = item;
	}
	ARRAY_SORT(host, builder->found, compare_inner_first, builder);

	for (size_t i = 0; i < builder->found.count; i++)
	{
		const size_t shell = builder->found.items[i];

		if ((must_have_one && i + 1 == builder->found.count) ||
			shell_encloses(builder, shell, node))
			return shell;
	}
	return NO_RING;
}

static void
link_holes(RingBuilder *builder)
{
	Host *host = builder->graph->host;
	Ring *rings = builder->faces.rings.items;
	const size_t count = builder->faces.rings.count;
	BoxTree shells;

	boxtree_start(&shells, host_allocate(host, boxtree_size(count)));
	for (size_t i = 0; i < count; i++)
		boxtree_add(&shells, rings[i].is_shell ? rings[i].box : EMPTY_BOX);
	boxtree_finish(&shells);
	builder->trees = host_allocate_zeros(host, count * sizeof(BoxTree));

	for (size_t i = count; i-- > 0;)
	{
		Ring *hole = &rings[i];

		if (hole->is_shell)
			continue;
		host->poll(host);
		if (hole->shell == NO_RING)
			hole->shell = find_shell(builder, &shells, hole);
		if (hole->shell != NO_RING)
		{
			hole->next_hole = rings[hole->shell].next_hole;
			rings[hole->shell].next_hole = i;
		}
	}
	for (size_t i = 0; i < count; i++)
		host_release(host, builder->trees[i].nodes);
	host_release(host, builder->trees);
	host_release(host, shells.nodes);
}

Faces
faces_trace(const Arrangement *graph, CellSet cells)
{
	Host *host = graph->host;
	RingBuilder builder = {
		.graph = graph,
		.cells = cells,
		.walked = host_allocate_zeros(host, graph->edge_count * sizeof(bool)),
		.departures =
			host_allocate_zeros(host, graph->nodes.count * sizeof(size_t))};

	for (size_t edge = 0; edge < graph->edge_count; edge++)
	{
		host_poll_at(host, edge);
		if (!builder.walked[edge] && is_border(&builder, edge))
			walk_border(&builder, edge);
	}
	if (builder.faces.shell_count < builder.faces.rings.count)
		link_holes(&builder);

	host_release(host, builder.walked);
	host_release(host, builder.departures);
	host_release(host, builder.open.items);
	host_release(host, builder.found.items);
	return builder.faces;
}

void
faces_free(Host *host, Faces *faces)
{
	host_release(host, faces->path.items);
	host_release(host, faces->rings.items);
}
