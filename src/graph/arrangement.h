/*
 * arrangement.h
 *	  The planar graph of two shapes' segments, labelled with matrix cells.
 */
#ifndef DE9IM_ARRANGEMENT_H
#define DE9IM_ARRANGEMENT_H

#include "relate/edge_star.h"

/* Nodes are numbered in exact_point_compare order. */
typedef struct GraphNode
{
	ExactPoint point;
	size_t first; /* of its half-edges in around, which go anticlockwise */
	uint32_t degree;

	/* Only one chain passes, so it is in the cell of its half-edges. */
	bool is_joint;

	/* For other nodes, as in a star. */
	Cell centre;
	Matrix evidence;
} GraphNode;

/* One direction of an edge.  The other direction is half-edge number ^ 1. */
typedef struct HalfEdge
{
	size_t origin;
	const Vertex *from; /* the ends of a segment that it runs along */
	const Vertex *to;
	uint32_t rank; /* its place around the origin */
	bool is_labelled;
	bool is_sure; /* its depths are right, though the window cuts the graph */
	uint8_t on;	  /* these two are cells */
	uint8_t left;
	int depths[2]; /* of each shape, on its left */
} HalfEdge;

#define NO_EDGE SIZE_MAX

typedef struct Arrangement
{
	Host *host;
	Box window;
	ARRAY(GraphNode) nodes;
	HalfEdge *edges; /* half-edges; the even ones run to a greater node */
	size_t edge_count;
	size_t *around;

	/*
	 * Edge i has the half-edges 2i and 2i + 1.  This is the earlier edge that
	 * passes just below its start, or NO_EDGE.
	 */
	size_t *below;
} Arrangement;

/*
 * The graph is complete inside the window.  So the labels are right for every
 * cell that lies wholly within it.
 */
extern Arrangement arrangement_build(Host *host, Prepared *const shapes[2],
									 BoundaryRule rule, Box window);
extern void arrangement_free(Arrangement *graph);

static inline size_t
half_edge_target(const Arrangement *graph, size_t edge)
{
	return graph->edges[edge ^ 1].origin;
}

/* The next half-edge clockwise around the same origin. */
static inline size_t
half_edge_clockwise(const Arrangement *graph, size_t edge)
{
	const GraphNode *node = &graph->nodes.items[graph->edges[edge].origin];
	const uint32_t rank = graph->edges[edge].rank;

	return graph->around[node->first + (rank > 0 ? rank : node->degree) - 1];
}

#endif /* DE9IM_ARRANGEMENT_H */
