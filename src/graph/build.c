/*
 * build.c
 *	  Runs the stages that build a graph, and asserts what they guarantee.
 */
#include "graph/graph.h"

#include <assert.h>

#include "geometry/orientation.h"
#include "graph/stages.h"

#define NO_WINDOW ((Box){-INFINITY, -INFINITY, INFINITY, INFINITY})

#ifndef NDEBUG
/* Euler's formula holds just if the edges around the nodes lie in a plane. */
static bool
is_planar(const Graph *graph)
{
	const GraphFace *last = &graph->faces.items[graph->faces.count - 1];
	const size_t cycles = last->first_cycle + last->cycle_count;
	size_t joined_nodes = 0;

	for (size_t i = 0; i < graph->nodes.count; i++)
		joined_nodes += graph->nodes.items[i].degree > 0;

	/* Each connected part has one cycle that is a hole. */
	return joined_nodes + cycles ==
		   graph->edges.count + 2 * (cycles - (graph->faces.count - 1));
}

/* Then the numbers of nodes, edges and faces follow from their places. */
static bool
is_in_sweep_order(const Graph *graph)
{
	for (size_t i = 1; i < graph->nodes.count; i++)
	{
		if (vertex_compare(graph->nodes.items[i - 1].at,
						   graph->nodes.items[i].at) >= 0)
			return false;
	}
	for (uint32_t i = 2; i < graph->half_edges.count; i += 2)
	{
		const GraphNode *from = graph_origin(graph, i);

		if (from < graph_origin(graph, i - 2) ||
			(from == graph_origin(graph, i - 2) &&
			 orient(from->at, graph_origin(graph, i - 1)->at,
					graph_origin(graph, i + 1)->at) <= 0))
			return false;
	}
	return true;
}

/* Whether each edge has a source, and the covers of the faces beside it. */
static bool
labels_agree(const Graph *graph)
{
	for (uint32_t i = 0; i < graph->half_edges.count; i++)
	{
		const GraphCover own =
			graph_cover(graph, graph->half_edges.items[i].cover);
		const GraphCover face =
			graph_face_cover(graph, graph_left_face(graph, i));

		if (graph->edges.items[i / 2].source_count == 0 ||
			own.count != face.count ||
			(own.count > 0 && memcmp(own.items, face.items,
									 own.count * sizeof(InputDepth)) != 0))
			return false;
	}
	return true;
}
#endif

Graph
graph_build(Host *host, Prepared *const *inputs, uint32_t count)
{
	Graph graph = {host, inputs, count, NO_WINDOW};

	graph_node_inputs(&graph);
	graph_round(&graph);
	graph_label(&graph);

	assert(graph.crossings.count == 0 && is_planar(&graph));
	assert(labels_agree(&graph));
	assert(is_in_sweep_order(&graph));
	return graph;
}

Graph
graph_build_exact(Host *host, Prepared *const *inputs, uint32_t count,
				  Box window)
{
	Graph graph = {host, inputs, count, NO_WINDOW};

	for (uint32_t i = 0; i < count; i++)
	{
		if (!box_covers(window, inputs[i]->box))
			graph.window = window;
	}
	if (!box_is_empty(window))
		graph_node_inputs(&graph);
	graph_label(&graph);

	assert(is_planar(&graph));
	return graph;
}

void
graph_free(Graph *graph)
{
	void *const blocks[] = {graph->nodes.items,
							graph->crossings.items,
							graph->edges.items,
							graph->half_edges.items,
							graph->around.items,
							graph->sources.items,
							graph->routes,
							graph->faces.items,
							graph->cycles,
							graph->depths.items,
							graph->cover_starts.items,
							graph->marks};

	for (size_t i = 0; i < sizeof(blocks) / sizeof(*blocks); i++)
		host_release(graph->host, blocks[i]);
}
