/*
 * stages.h
 *	  The stages that build a graph.  Only this folder uses them.
 */
#ifndef DE9IM_STAGES_H
#define DE9IM_STAGES_H

#include "graph/graph.h"
#include "graph/sweep.h"

/* Gives an empty graph the nodes and merged edges of its inputs. */
extern void graph_node_inputs(Graph *graph);

/*
 * The same from a sweep of paths that stand for another graph's edges.  Each
 * path's owner is the number of its edge, and it runs the way of the even
 * half-edge.  The sweep is freed.
 */
extern void graph_node_routes(Graph *graph, Sweep *routes,
							  const Graph *former);

/* Replaces a noded graph by one that has no inexact crossing. */
extern void graph_round(Graph *graph);

/* Gives a noded graph its covers and faces. */
extern void graph_label(Graph *graph);

#endif /* DE9IM_STAGES_H */
