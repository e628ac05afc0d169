/*
 * graph.h
 *	  The labelled planar graph of any number of shapes.
 *
 * It is built in stages, which the README explains: node, round, merge equal
 * edges, and label.  extract.h then takes shapes out of it.  It guarantees:
 *
 * 1. Edges meet only at nodes.  After rounding, every node is a pair of
 *	  doubles, and no edge crosses another.
 * 2. Each edge knows the input segments that it came from, and each face knows
 *	  the inputs that cover it.
 * 3. Nothing but the numbers in those labels depends on the order of the
 *	  inputs, or on a ring's direction or start.
 * 4. Any set of faces comes out as a valid shape, and the shapes of
 *	  neighbouring sets share their edges bit for bit.
 */
#ifndef DE9IM_GRAPH_H
#define DE9IM_GRAPH_H

#include "geometry/exact_point.h"
#include "prepared/prepared.h"

/* In place of the number of an edge, a ring or the like. */
#define GRAPH_NONE UINT32_MAX

/* The face that has no bounds. */
#define OUTER_FACE 0

/* A vertex or point of an input, or a crossing.  They are in sweep order. */
typedef struct GraphNode
{
	Vertex at;
	uint32_t crossing; /* in crossings if at is inexact, or GRAPH_NONE */
	uint32_t first;	   /* of its half-edges in around */
	uint32_t degree;
	uint32_t below; /* the nearest edge that passes below it, or GRAPH_NONE */
	uint32_t cover; /* around it, if it has no edge */
	bool is_mid_edge; /* only a point of an input cuts the edge here */
} GraphNode;

/*
 * One direction of an edge.  Edge i has the half-edges 2i, which runs to the
 * greater node, and 2i + 1.  So a half-edge's twin is its number ^ 1.
 */
typedef struct HalfEdge
{
	uint32_t origin;
	uint32_t rank;	/* its place around the origin */
	uint32_t face;	/* on its left */
	uint32_t cover; /* on its left */
} HalfEdge;

/* The segment from inputs[input]->chains[chain].vertices[segment] on. */
typedef struct EdgeSource
{
	uint32_t input;
	uint32_t chain;
	uint32_t segment;
	bool is_forward; /* it runs the way of the even half-edge */
} EdgeSource;

/* Edges are ordered by their lesser nodes, and then from the bottom up. */
typedef struct GraphEdge
{
	const Vertex *carrier; /* the two ends of a segment that it is part of */
	uint32_t first_source;
	uint32_t source_count;
} GraphEdge;

/*
 * A connected, open piece of the plane.  Its border is made of cycles, which
 * graph_next follows: the outer one, which OUTER_FACE lacks, and then one for
 * each hole.  A cycle may visit a node twice, or both sides of an edge.
 */
typedef struct GraphFace
{
	uint32_t first_cycle;
	uint32_t cycle_count;
} GraphFace;

/* How often an input winds around a place; 1 inside a valid polygon. */
typedef struct InputDepth
{
	uint32_t input;
	int32_t depth; /* never 0 */
} InputDepth;

/* The inputs that cover a place, in their order. */
typedef struct GraphCover
{
	const InputDepth *items;
	uint32_t count;
} GraphCover;

typedef struct Graph
{
	Host *host;
	Prepared *const *inputs;
	uint32_t input_count;
	Box window;

	ARRAY(GraphNode) nodes;
	ARRAY(ExactPoint) crossings;
	ARRAY(GraphEdge) edges;
	ARRAY(HalfEdge) half_edges;
	ARRAY(uint32_t) around; /* by node, anticlockwise from the x axis */
	ARRAY(EdgeSource) sources;
	Vertex *routes; /* what the carriers point into, after rounding */

	ARRAY(GraphFace) faces;
	uint32_t *cycles;			/* by face: one half-edge of each */
	ARRAY(InputDepth) depths;	/* by cover */
	ARRAY(size_t) cover_starts; /* in depths; cover 0 is empty */
	uint32_t *marks; /* for extract.c; all zeros between its calls */
} Graph;

/*
 * The rounded graph.  The inputs may be of any type, and valid or not.  They
 * and their array must outlive it.
 *
 * A crossing moves to the nearest doubles, and its edges bend to the nodes
 * that they pass within rounding of.  A vertex of an input stays as it is,
 * unless the crossings cannot be settled otherwise; see round.c.
 */
extern Graph graph_build(Host *host, Prepared *const *inputs, uint32_t count);

/*
 * The graph with exact crossings, of the segments and points that meet the
 * window.  Covers are right at the nodes in the window, and faces if they lie
 * wholly in it.  Extraction rounds each crossing by itself, so that guarantee
 * 4 holds only if there is none.
 */
extern Graph graph_build_exact(Host *host, Prepared *const *inputs,
							   uint32_t count, Box window);

extern void graph_free(Graph *graph);

static inline const GraphNode *
graph_origin(const Graph *graph, uint32_t half_edge)
{
	return &graph->nodes.items[graph->half_edges.items[half_edge].origin];
}

static inline uint32_t
graph_left_face(const Graph *graph, uint32_t half_edge)
{
	return graph->half_edges.items[half_edge].face;
}

/* The neighbour, across the half-edge, of the face on its left. */
static inline uint32_t
graph_right_face(const Graph *graph, uint32_t half_edge)
{
	return graph_left_face(graph, half_edge ^ 1);
}

/* The next half-edge clockwise around the same origin. */
static inline uint32_t
graph_clockwise(const Graph *graph, uint32_t half_edge)
{
	const GraphNode *node = graph_origin(graph, half_edge);
	const uint32_t rank = graph->half_edges.items[half_edge].rank;

	return graph->around
		.items[node->first + (rank > 0 ? rank : node->degree) - 1];
}

/* The half-edge that follows this one around the face on its left. */
static inline uint32_t
graph_next(const Graph *graph, uint32_t half_edge)
{
	return graph_clockwise(graph, half_edge ^ 1);
}

/* One half-edge of each of the face's cycles. */
static inline const uint32_t *
graph_cycles(const Graph *graph, uint32_t face, uint32_t *count)
{
	*count = graph->faces.items[face].cycle_count;
	return &graph->cycles[graph->faces.items[face].first_cycle];
}

/* The segments along the half-edge, either way, in order; at least one. */
static inline const EdgeSource *
graph_sources(const Graph *graph, uint32_t half_edge, uint32_t *count)
{
	const GraphEdge *edge = &graph->edges.items[half_edge / 2];

	*count = edge->source_count;
	return &graph->sources.items[edge->first_source];
}

static inline const Chain *
graph_source_chain(const Graph *graph, const EdgeSource *source)
{
	return &graph->inputs[source->input]->chains[source->chain];
}

/* The cover that a node or a half-edge has the number of. */
static inline GraphCover
graph_cover(const Graph *graph, uint32_t cover)
{
	const size_t *starts = &graph->cover_starts.items[cover];

	return (GraphCover){&graph->depths.items[starts[0]],
						(uint32_t) (starts[1] - starts[0])};
}

static inline GraphCover
graph_face_cover(const Graph *graph, uint32_t face)
{
	const uint32_t first = graph->faces.items[face].first_cycle;

	return graph_cover(
		graph, face == OUTER_FACE
				   ? 0
				   : graph->half_edges.items[graph->cycles[first]].cover);
}

#endif /* DE9IM_GRAPH_H */
