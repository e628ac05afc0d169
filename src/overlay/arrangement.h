/*
 * arrangement.h
 *	  The planar graph of two shapes' segments, labelled with matrix cells.
 */
#ifndef DE9IM_ARRANGEMENT_H
#define DE9IM_ARRANGEMENT_H

#include "relate/edge_star.h"

/* Nodes are numbered in site_compare order. */
typedef struct GraphNode
{
	ExactPoint site;
	size_t first; /* its arcs are around[first], and so on, anticlockwise */
	uint32_t degree;

	/* Only one chain passes, so it is in the cell of its arcs. */
	bool is_joint;

	/* For other nodes, as in a star. */
	Cell centre;
	Matrix evidence;
} GraphNode;

/* One direction of an edge.  The other direction is arc number ^ 1. */
typedef struct HalfEdge
{
	size_t origin;
	const Vertex *from; /* the ends of a segment that it runs along */
	const Vertex *to;
	uint32_t rank; /* its place around the origin */
	bool is_labelled;
	bool is_sure; /* it got its labels along a path within the window */
	uint8_t on;	  /* these two are cells */
	uint8_t left;
	int depths[2]; /* of each shape, on its left */
} HalfEdge;

typedef struct Arrangement
{
	Host *host;
	Box window;
	ARRAY(GraphNode) nodes;
	HalfEdge *arcs; /* the even ones run to a greater node */
	size_t arc_count;
	size_t *around;
} Arrangement;

/*
 * The graph is complete inside the window.  So the labels are right for every
 * cell that lies wholly within it.
 */
extern Arrangement arrangement_build(Host *host, Prepared *const shapes[2],
									 BoundaryRule rule, Box window);
extern void arrangement_free(Arrangement *graph);

static inline size_t
half_edge_target(const Arrangement *graph, size_t arc)
{
	return graph->arcs[arc ^ 1].origin;
}

/* The next arc clockwise around the same origin. */
static inline size_t
half_edge_clockwise(const Arrangement *graph, size_t arc)
{
	const GraphNode *node = &graph->nodes.items[graph->arcs[arc].origin];
	const uint32_t rank = graph->arcs[arc].rank;

	return graph->around[node->first + (rank > 0 ? rank : node->degree) - 1];
}

#endif /* DE9IM_ARRANGEMENT_H */
