/*
 * faces.c
 *	  Traces the polygons that some cells of an arrangement fill.
 *
 * A walk that keeps the cells on its left, and turns as sharply left as it
 * can, follows one piece of one face's border.  Cut where it touches itself,
 * it gives holes, and a shell if it is the outer piece.
 */
#include "overlay/faces.h"

#include <float.h>

#include "relate/orientation.h"

typedef struct Tracer
{
	const Arrangement *graph;
	CellSet cells;
	Faces faces;
	bool *walked;		 /* by arc */
	size_t *departures;	 /* by node: one more than its place in open, or 0 */
	ARRAY(size_t) open;	 /* arcs of this walk that are in no ring yet */
	ARRAY(size_t) found; /* shells that may hold a hole */
	BoxTree *edges;		 /* by ring, for the shells that were asked */
} Tracer;

static bool
is_border(const Tracer *tracer, size_t arc)
{
	return (tracer->cells & CELL_BIT(tracer->graph->arcs[arc].left)) &&
		   !(tracer->cells & CELL_BIT(tracer->graph->arcs[arc ^ 1].left));
}

static const HalfEdge *
first_arc(const Tracer *tracer, const Ring *ring)
{
	return &tracer->graph->arcs[ring_arc(&tracer->faces, ring, 0)];
}

/* Moves the open arcs, from this place on, into a ring. */
static void
close_ring(Tracer *tracer, size_t place)
{
	const Arrangement *graph = tracer->graph;
	const size_t *arcs = &tracer->open.items[place];
	Faces *faces = &tracer->faces;
	Ring ring = {.first = faces->path.count,
				 .length = tracer->open.count - place,
				 .box = EMPTY_BOX,
				 .shell = NO_RING,
				 .next_hole = NO_RING};
	const HalfEdge *arriving;
	const HalfEdge *leaving;

	for (size_t i = 0; i < ring.length; i++)
	{
		const size_t node = graph->arcs[arcs[i]].origin;

		host_poll_at(graph->host, i);
		*ARRAY_PUSH(graph->host, faces->path) = arcs[i];
		tracer->departures[node] = 0;
		ring.box = box_union(ring.box, graph->nodes.items[node].site.box);
		if (node < graph->arcs[arcs[ring.start]].origin)
			ring.start = i;
	}
	tracer->open.count = place;

	/* A simple ring turns its own way at its least node. */
	arriving =
		&graph->arcs[arcs[(ring.start > 0 ? ring.start : ring.length) - 1]];
	leaving = &graph->arcs[arcs[ring.start]];
	ring.is_shell = cross_sign(*arriving->from, *arriving->to, *leaving->from,
							   *leaving->to) > 0;
	faces->shell_count += ring.is_shell;
	*ARRAY_PUSH(graph->host, faces->rings) = ring;
}

/* Gives back the arc itself at a dead end, which only invalid shapes have. */
static size_t
next_on_border(const Tracer *tracer, size_t arc)
{
	for (size_t next = half_edge_clockwise(tracer->graph, arc ^ 1);
		 next != (arc ^ 1); next = half_edge_clockwise(tracer->graph, next))
	{
		if (is_border(tracer, next))
			return next;
	}
	return arc;
}

static void
walk_border(Tracer *tracer, size_t arc)
{
	const Arrangement *graph = tracer->graph;
	const size_t first_ring = tracer->faces.rings.count;
	size_t shell = NO_RING;

	for (; !tracer->walked[arc]; arc = next_on_border(tracer, arc))
	{
		host_poll_at(graph->host,
					 tracer->open.count + tracer->faces.path.count);
		tracer->walked[arc] = true;
		*ARRAY_PUSH(graph->host, tracer->open) = arc;
		tracer->departures[graph->arcs[arc].origin] = tracer->open.count;
		if (tracer->departures[half_edge_target(graph, arc)] != 0)
			close_ring(tracer,
					   tracer->departures[half_edge_target(graph, arc)] - 1);
	}
	while (tracer->open.count > 0)
		tracer->departures
			[graph->arcs[tracer->open.items[--tracer->open.count]].origin] = 0;

	for (size_t i = first_ring; i < tracer->faces.rings.count; i++)
	{
		if (tracer->faces.rings.items[i].is_shell)
			shell = i;
	}
	for (size_t i = first_ring; i < tracer->faces.rings.count; i++)
		tracer->faces.rings.items[i].shell = shell;
}

/* Of a pair of arcs, that which runs from the lesser node. */
static const HalfEdge *
ring_edge(const Tracer *tracer, const Ring *ring, size_t place)
{
	return &tracer->graph->arcs[tracer->faces.path.items[ring->first + place] &
								~(size_t) 1];
}

/* A long shore may have very many islands, so its edges get a tree. */
static const BoxTree *
index_edges(Tracer *tracer, size_t shell)
{
	Host *host = tracer->graph->host;
	const GraphNode *nodes = tracer->graph->nodes.items;
	const Ring *ring = &tracer->faces.rings.items[shell];
	BoxTree *tree = &tracer->edges[shell];

	if (tree->nodes != NULL)
		return tree;
	boxtree_start(tree, host_allocate(host, boxtree_size(ring->length)));
	for (size_t i = 0; i < ring->length; i++)
	{
		const HalfEdge *edge = ring_edge(tracer, ring, i);

		host_poll_at(host, i);
		boxtree_add(tree, box_union(nodes[edge[0].origin].site.box,
									nodes[edge[1].origin].site.box));
	}
	boxtree_finish(tree);
	return tree;
}

/* Counts the shell's edges below the node; node numbers stand in for x. */
static bool
shell_encloses(Tracer *tracer, size_t shell, size_t node)
{
	const ExactPoint *site = &tracer->graph->nodes.items[node].site;
	Box below = site->box;
	bool inside = false;
	BoxSearch search;
	uint32_t item;

	below.ymin = -DBL_MAX;
	boxtree_search(index_edges(tracer, shell), below, &search);
	for (size_t step = 0; boxtree_next(&search, &item); step++)
	{
		const HalfEdge *edge =
			ring_edge(tracer, &tracer->faces.rings.items[shell], item);

		host_poll_at(tracer->graph->host, step);
		if (edge[0].origin <= node && node < edge[1].origin)
		{
			const Vertex line[] = {*edge->from, *edge->to};

			inside ^= exact_point_orient(line, site) > 0;
		}
	}
	return inside;
}

/* Of shells that nest, the inner one starts later, or else higher. */
static int
compare_inner_first(const void *a, const void *b, void *context)
{
	const Tracer *tracer = context;
	const Ring *rings = tracer->faces.rings.items;
	const HalfEdge *first = first_arc(tracer, &rings[*(const size_t *) a]);
	const HalfEdge *second = first_arc(tracer, &rings[*(const size_t *) b]);

	if (first->origin != second->origin)
		return first->origin > second->origin ? -1 : 1;
	return cross_sign(*first->from, *first->to, *second->from, *second->to);
}

/* The innermost shell around a hole that does not touch it. */
static size_t
find_shell(Tracer *tracer, const BoxTree *shells, const Ring *hole)
{
	Host *host = tracer->graph->host;
	const Ring *rings = tracer->faces.rings.items;
	const size_t node = first_arc(tracer, hole)->origin;
	const bool must_have_one = !(tracer->cells & CELL_BIT(CELL_EE));
	BoxSearch search;
	uint32_t item;

	tracer->found.count = 0;
	boxtree_search(shells, tracer->graph->nodes.items[node].site.box, &search);
	while (boxtree_next(&search, &item))
	{
		if (box_covers(rings[item].box, hole->box) &&
			first_arc(tracer, &rings[item])->origin < node)
			*ARRAY_PUSH(host, tracer->found) = item;
	}
	ARRAY_SORT(host, tracer->found, compare_inner_first, tracer);

	for (size_t i = 0; i < tracer->found.count; i++)
	{
		const size_t shell = tracer->found.items[i];

		if ((must_have_one && i + 1 == tracer->found.count) ||
			shell_encloses(tracer, shell, node))
			return shell;
	}
	return NO_RING;
}

static void
link_holes(Tracer *tracer)
{
	Host *host = tracer->graph->host;
	Ring *rings = tracer->faces.rings.items;
	const size_t count = tracer->faces.rings.count;
	BoxTree shells;

	boxtree_start(&shells, host_allocate(host, boxtree_size(count)));
	for (size_t i = 0; i < count; i++)
		boxtree_add(&shells, rings[i].is_shell ? rings[i].box : EMPTY_BOX);
	boxtree_finish(&shells);
	tracer->edges = host_allocate_zeros(host, count * sizeof(BoxTree));

	for (size_t i = count; i-- > 0;)
	{
		Ring *hole = &rings[i];

		if (hole->is_shell)
			continue;
		host->poll(host);
		if (hole->shell == NO_RING)
			hole->shell = find_shell(tracer, &shells, hole);
		if (hole->shell != NO_RING)
		{
			hole->next_hole = rings[hole->shell].next_hole;
			rings[hole->shell].next_hole = i;
		}
	}
	for (size_t i = 0; i < count; i++)
		host_release(host, tracer->edges[i].nodes);
	host_release(host, tracer->edges);
	host_release(host, shells.nodes);
}

Faces
faces_trace(const Arrangement *graph, CellSet cells)
{
	Host *host = graph->host;
	Tracer tracer = {
		.graph = graph,
		.cells = cells,
		.walked = host_allocate_zeros(host, graph->arc_count * sizeof(bool)),
		.departures =
			host_allocate_zeros(host, graph->nodes.count * sizeof(size_t))};

	for (size_t arc = 0; arc < graph->arc_count; arc++)
	{
		host_poll_at(host, arc);
		if (!tracer.walked[arc] && is_border(&tracer, arc))
			walk_border(&tracer, arc);
	}
	if (tracer.faces.shell_count < tracer.faces.rings.count)
		link_holes(&tracer);

	host_release(host, tracer.walked);
	host_release(host, tracer.departures);
	host_release(host, tracer.open.items);
	host_release(host, tracer.found.items);
	return tracer.faces;
}

void
faces_free(Host *host, Faces *faces)
{
	host_release(host, faces->path.items);
	host_release(host, faces->rings.items);
}
