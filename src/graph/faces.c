/*
 * faces.c
 *	  Traces the polygons that some cells of an arrangement fill, as JTS's
 *	  MaximalEdgeRing and PolygonBuilder do.
 *
 * A walk that keeps the cells on its left, and turns as sharply left as it
 * can, follows one piece of one face's border.  Cut where it touches itself,
 * it gives holes, and a shell if it is the outer piece.
 */
#include "graph/faces.h"

#include "geometry/orientation.h"

#define UNWALKED (NO_RING - 1)

typedef struct RingBuilder
{
	const Arrangement *graph;
	CellSet cells;
	Faces faces;

	/* At most one half of an edge is a border.  NO_RING while it is open. */
	size_t *rings_of_edges;
	size_t *departures; /* by node: one more than its place in open, or 0 */
	ARRAY(size_t) open; /* half-edges of this walk that are in no ring yet */
} RingBuilder;

static bool
is_border(const RingBuilder *builder, size_t edge)
{
	return (builder->cells & CELL_BIT(builder->graph->edges[edge].left)) &&
		   !(builder->cells & CELL_BIT(builder->graph->edges[edge ^ 1].left));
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
		builder->rings_of_edges[edges[i] / 2] = faces->rings.count;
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

/* At a dead end, which only invalid shapes have, it is the half-edge itself.
 */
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

	for (; builder->rings_of_edges[edge / 2] == UNWALKED;
		 edge = next_on_border(builder, edge))
	{
		host_poll_at(graph->host,
					 builder->open.count + builder->faces.path.count);
		builder->rings_of_edges[edge / 2] = NO_RING;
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

/*
 * Edges are in the order of the sweep.  So the face above an edge is known by
 * the time that a hole's lowest edge, which lies in that face, is reached.
 */
static void
find_shells(RingBuilder *builder)
{
	const Arrangement *graph = builder->graph;
	Ring *rings = builder->faces.rings.items;
	size_t *shells_above =
		host_allocate(graph->host, graph->edge_count / 2 * sizeof(size_t));

	for (size_t i = 0; i < graph->edge_count / 2; i++)
	{
		const size_t ring = builder->rings_of_edges[i];
		const size_t shell_below = graph->below[i] != NO_EDGE
									   ? shells_above[graph->below[i]]
									   : NO_RING;

		host_poll_at(graph->host, i);
		shells_above[i] = shell_below;
		if (ring >= builder->faces.rings.count)
			continue;
		if (is_border(builder, 2 * i))
			shells_above[i] = rings[ring].shell;
		else if (rings[ring].shell == NO_RING)
			rings[ring].shell = shell_below;
	}
	host_release(graph->host, shells_above);
}

static void
link_holes(RingBuilder *builder)
{
	Ring *rings = builder->faces.rings.items;

	find_shells(builder);
	for (size_t i = builder->faces.rings.count; i-- > 0;)
	{
		Ring *hole = &rings[i];

		host_poll_at(builder->graph->host, i);
		if (!hole->is_shell && hole->shell != NO_RING)
		{
			hole->next_hole = rings[hole->shell].next_hole;
			rings[hole->shell].next_hole = i;
		}
	}
}

/* By their lesser nodes, and then by their greater. */
static int
compare_by_nodes(const void *a, const void *b, void *context)
{
	const HalfEdge *edges = context;
	const HalfEdge *first = &edges[*(const size_t *) a & ~(size_t) 1];
	const HalfEdge *second = &edges[*(const size_t *) b & ~(size_t) 1];
	const int end = first->origin == second->origin;

	return (first[end].origin > second[end].origin) -
		   (first[end].origin < second[end].origin);
}

/* The order of the walks is that of the parts, which exceptions depend on. */
static void
walk_borders(RingBuilder *builder)
{
	const Arrangement *graph = builder->graph;
	ARRAY(size_t) borders = {0};

	for (size_t edge = 0; edge < graph->edge_count; edge++)
	{
		host_poll_at(graph->host, edge);
		builder->rings_of_edges[edge / 2] = UNWALKED;
		if (is_border(builder, edge))
			*ARRAY_PUSH(graph->host, borders) = edge;
	}
	ARRAY_SORT(graph->host, borders, compare_by_nodes, graph->edges);
	for (size_t i = 0; i < borders.count; i++)
	{
		host_poll_at(graph->host, i);
		if (builder->rings_of_edges[borders.items[i] / 2] == UNWALKED)
			walk_border(builder, borders.items[i]);
	}
	host_release(graph->host, borders.items);
}

Faces
faces_trace(const Arrangement *graph, CellSet cells)
{
	Host *host = graph->host;
	RingBuilder builder = {.graph = graph,
						   .cells = cells,
						   .rings_of_edges = host_allocate(
							   host, graph->edge_count / 2 * sizeof(size_t)),
						   .departures = host_allocate_zeros(
							   host, graph->nodes.count * sizeof(size_t))};

	walk_borders(&builder);
	if (builder.faces.shell_count < builder.faces.rings.count)
		link_holes(&builder);

	host_release(host, builder.rings_of_edges);
	host_release(host, builder.departures);
	host_release(host, builder.open.items);
	return builder.faces;
}

void
faces_free(Host *host, Faces *faces)
{
	host_release(host, faces->path.items);
	host_release(host, faces->rings.items);
}
