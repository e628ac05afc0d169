/*
 * extract.c
 *	  Traces the polygons that a set of faces fills, as JTS's MaximalEdgeRing
 *	  and PolygonBuilder do.
 *
 * Faces that share an edge are one polygon.  A walk that keeps them on its
 * left, and turns as sharply left as it can, follows one piece of its border.
 * Cut where it touches itself, it gives holes, and a shell if it is the outer
 * piece.
 */
#include "graph/extract.h"

#include <assert.h>

#include "geometry/order.h"

/* The mark of a chosen face, until it has the number of its polygon. */
#define UNJOINED GRAPH_NONE

typedef struct RingTracer
{
	const Graph *graph;
	GraphPolygons polygons;

	/* These three are the graph's marks. */
	uint32_t *polygon_of; /* by face: counted from 1, or 0 if not chosen */
	uint32_t *departures; /* by node: one more than its place in open, or 0 */
	uint32_t *is_walked;  /* by edge; at most one of its halves is a border */

	ARRAY(uint32_t) starts; /* the borders that a walk may begin with */
	ARRAY(uint32_t) open; /* half-edges of this walk that are in no ring yet */
	uint32_t *shells;	  /* by polygon: where its shell is in the path */
} RingTracer;

static inline bool
is_border(const RingTracer *tracer, uint32_t half_edge)
{
	return tracer->polygon_of[graph_right_face(tracer->graph, half_edge)] == 0;
}

static inline uint32_t
next_on_border(const RingTracer *tracer, uint32_t half_edge)
{
	uint32_t next = graph_next(tracer->graph, half_edge);

	while (!is_border(tracer, next))
		next = graph_clockwise(tracer->graph, next);
	return next;
}

/* A walk begins at its least node, where it turns back to the right. */
static void
note_start(RingTracer *tracer, uint32_t border)
{
	uint32_t next;

	if (border % 2 == 1 && (next = next_on_border(tracer, border)) % 2 == 0)
	{
		*ARRAY_PUSH(tracer->graph->host, tracer->starts) = border;
		*ARRAY_PUSH(tracer->graph->host, tracer->starts) = next;
	}
}

/* Gives a number to the face and those joined to it.  open is the stack. */
static void
join_faces(RingTracer *tracer, uint32_t first, uint32_t polygon)
{
	const Graph *graph = tracer->graph;
	size_t step = 0;

	tracer->polygon_of[first] = polygon;
	*ARRAY_PUSH(graph->host, tracer->open) = first;
	while (tracer->open.count > 0)
	{
		uint32_t count;
		const uint32_t *cycles = graph_cycles(
			graph, tracer->open.items[--tracer->open.count], &count);

		for (uint32_t i = 0; i < count; i++)
		{
			uint32_t half_edge = cycles[i];

			do
			{
				const uint32_t neighbour = graph_right_face(graph, half_edge);

				host_poll_at(graph->host, step++);
				if (is_border(tracer, half_edge))
					note_start(tracer, half_edge);
				else if (tracer->polygon_of[neighbour] == UNJOINED)
				{
					tracer->polygon_of[neighbour] = polygon;
					*ARRAY_PUSH(graph->host, tracer->open) = neighbour;
				}
			} while ((half_edge = graph_next(graph, half_edge)) != cycles[i]);
		}
	}
}

static uint32_t
polygon_beside(const RingTracer *tracer, uint32_t half_edge)
{
	return tracer->polygon_of[graph_left_face(tracer->graph, half_edge)] - 1;
}

/* Moves the open half-edges, from this place on, into a ring. */
static void
close_ring(RingTracer *tracer, uint32_t place)
{
	Host *host = tracer->graph->host;
	const HalfEdge *half_edges = tracer->graph->half_edges.items;
	const uint32_t *open = &tracer->open.items[place];
	GraphPolygons *polygons = &tracer->polygons;
	GraphRing ring = {(uint32_t) polygons->path.count,
					  (uint32_t) tracer->open.count - place};
	uint32_t start = 0;

	for (uint32_t i = 0; i < ring.length; i++)
	{
		tracer->departures[half_edges[open[i]].origin] = 0;
		if (half_edges[open[i]].origin < half_edges[open[start]].origin)
			start = i;
	}
	for (uint32_t i = start; i < start + ring.length; i++)
	{
		host_poll_at(host, i);
		*ARRAY_PUSH(host, polygons->path) =
			open[i < ring.length ? i : i - ring.length];
	}
	tracer->open.count = place;

	/* A shell leaves its least node by the lower of its two edges there. */
	ring.is_shell = open[start] < open[(start > 0 ? start : ring.length) - 1];
	if (ring.is_shell)
	{
		tracer->shells[polygon_beside(tracer, open[start])] = ring.first;
		polygons->shell_count++;
	}
	*ARRAY_PUSH(host, polygons->rings) = ring;
}

static void
walk_border(RingTracer *tracer, uint32_t half_edge)
{
	const Graph *graph = tracer->graph;

	for (; !tracer->is_walked[half_edge / 2];
		 half_edge = next_on_border(tracer, half_edge))
	{
		const uint32_t target = graph->half_edges.items[half_edge ^ 1].origin;

		host_poll_at(graph->host,
					 tracer->open.count + tracer->polygons.path.count);
		tracer->is_walked[half_edge / 2] = true;
		*ARRAY_PUSH(graph->host, tracer->open) = half_edge;
		tracer->departures[graph->half_edges.items[half_edge].origin] =
			(uint32_t) tracer->open.count;
		if (tracer->departures[target] != 0)
			close_ring(tracer, tracer->departures[target] - 1);
	}
	assert(tracer->open.count == 0);
}

/* By their lesser nodes, and then by their greater. */
static int
compare_by_nodes(const void *a, const void *b, void *context)
{
	const HalfEdge *half_edges = context;
	const HalfEdge *first = &half_edges[*(const uint32_t *) a & ~1U];
	const HalfEdge *second = &half_edges[*(const uint32_t *) b & ~1U];
	const int end = first->origin == second->origin;

	return COMPARE(first[end].origin, second[end].origin);
}

/* Polygons, and the holes of each, stay in the order of their tracing. */
static int
compare_rings(const void *a, const void *b, void *context)
{
	const RingTracer *tracer = context;
	const GraphRing *rings[] = {a, b};
	Vertex keys[2];

	for (int i = 0; i < 2; i++)
		keys[i] = (Vertex){
			tracer->shells[polygon_beside(
				tracer, tracer->polygons.path.items[rings[i]->first])],
			rings[i]->is_shell ? -1.0 : rings[i]->first};
	return vertex_compare(keys[0], keys[1]);
}

static RingTracer
start_tracer(Graph *graph)
{
	const size_t faces = graph->faces.count;
	const size_t nodes = graph->nodes.count;

	if (graph->marks == NULL)
		graph->marks = host_allocate_zeros(
			graph->host,
			(faces + nodes + graph->edges.count) * sizeof(uint32_t));
	return (RingTracer){.graph = graph,
						.polygon_of = graph->marks,
						.departures = graph->marks + faces,
						.is_walked = graph->marks + faces + nodes};
}

GraphPolygons
graph_trace(Graph *graph, const uint32_t *faces, size_t count)
{
	Host *host = graph->host;
	RingTracer tracer = start_tracer(graph);
	uint32_t polygon_count = 0;

	for (size_t i = 0; i < count; i++)
		tracer.polygon_of[faces[i]] = UNJOINED;
	if (tracer.polygon_of[OUTER_FACE] == UNJOINED)
	{
		join_faces(&tracer, OUTER_FACE, UNJOINED - 1);
		tracer.starts.count = 0;
	}
	for (size_t i = 0; i < count; i++)
	{
		host_poll_at(host, i);
		if (tracer.polygon_of[faces[i]] == UNJOINED)
			join_faces(&tracer, faces[i], ++polygon_count);
	}

	/* The order of the walks is that of the parts, which exceptions hash. */
	tracer.shells = host_allocate(host, polygon_count * sizeof(uint32_t));
	ARRAY_SORT(host, tracer.starts, compare_by_nodes, graph->half_edges.items);
	for (size_t i = 0; i < tracer.starts.count; i++)
		walk_border(&tracer, tracer.starts.items[i]);
	assert(tracer.polygons.shell_count == polygon_count);
	if (tracer.polygons.rings.count > polygon_count)
		ARRAY_SORT(host, tracer.polygons.rings, compare_rings, &tracer);

	for (size_t i = 0; i < count; i++)
		tracer.polygon_of[faces[i]] = 0;
	for (size_t i = 0; i < tracer.polygons.path.count; i++)
		tracer.is_walked[tracer.polygons.path.items[i] / 2] = false;
	host_release(host, tracer.starts.items);
	host_release(host, tracer.open.items);
	host_release(host, tracer.shells);
	return tracer.polygons;
}

void
graph_polygons_free(Host *host, GraphPolygons *polygons)
{
	host_release(host, polygons->path.items);
	host_release(host, polygons->rings.items);
}

static void
write_ring(const Graph *graph, const uint32_t *path, uint32_t length,
		   Builder *builder)
{
	size_t count = 1;
	Vertex *vertex;

	for (uint32_t i = 0; i < length; i++)
		count += !graph_origin(graph, path[i])->is_mid_edge;
	vertex = (Vertex *) builder_add_vertices(builder, count);
	for (uint32_t i = 0; i <= length; i++)
	{
		const GraphNode *node = graph_origin(graph, path[i < length ? i : 0]);

		host_poll_at(graph->host, i);
		if (!node->is_mid_edge)
			*vertex++ = node->at;
	}
	builder_end_ring(builder, count);
}

void
graph_write_polygons(const Graph *graph, const GraphPolygons *polygons,
					 Builder *builder)
{
	const GraphRing *rings = polygons->rings.items;

	for (size_t i = 0; i < polygons->rings.count;)
	{
		const size_t element = builder_open(builder, SHAPE_POLYGON);
		const size_t shell = i;

		do
		{
			host_poll_at(graph->host, i);
			write_ring(graph, &polygons->path.items[rings[i].first],
					   rings[i].length, builder);
		} while (++i < polygons->rings.count && !rings[i].is_shell);
		builder_close(builder, element, i - shell);
	}
}

StoredShape
graph_extract(Graph *graph, const uint32_t *faces, size_t count, int32_t srid)
{
	GraphPolygons polygons = graph_trace(graph, faces, count);
	Builder builder = builder_start(graph->host, srid);

	if (polygons.shell_count != 1)
		builder_close(&builder, builder_open(&builder, SHAPE_MULTIPOLYGON),
					  polygons.shell_count);
	graph_write_polygons(graph, &polygons, &builder);
	graph_polygons_free(graph->host, &polygons);
	return builder_finish(&builder);
}
