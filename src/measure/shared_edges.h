/*
 * shared_edges.h
 *	  Finds the edges of what two shapes share, without assembling it.
 */
#ifndef DE9IM_SHARED_EDGES_H
#define DE9IM_SHARED_EDGES_H

#include "prepared/prepared.h"

/* A part of what two shapes share; its value is its dimension. */
typedef enum SharedPart
{
	SHARED_LINES = 1, /* those that are not in or around the shared area */
	SHARED_AREA = 2
} SharedPart;

typedef void (*EdgeVisitor)(void *context, Vertex from, Vertex to);

/*
 * Visits each edge of the lines once, or each edge of the area's outline, with
 * the area on its left.  Which edges those are is decided exactly.  An end
 * that is a crossing is rounded to the nearest doubles, so an outline closes.
 * A shape's area is all that its rings wind around.
 */
extern void visit_shared_edges(Host *host, Prepared *a, Prepared *b,
							   SharedPart part, EdgeVisitor visit,
							   void *context);

/*
 * Puts two shapes in an order that depends only on what they are, so that a
 * sum over their edges is the same both ways round.  It is also the faster.
 */
extern void order_shapes(Prepared **a, Prepared **b);

#endif /* DE9IM_SHARED_EDGES_H */
