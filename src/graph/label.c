/*
 * label.c
 *	  Finds the inputs that cover each side of each edge, and the faces.
 *
 * Both go through the nodes in sweep order, so that all to the left and below
 * is known.  Across an edge, the depth of each of its sources changes by that
 * source's winding.
 */
#include "graph/stages.h"

#include "prepared/point_locator.h"

/* Ends the cover whose depths were just added, and returns its number. */
static uint32_t
finish_cover(Graph *graph)
{
	const size_t count = graph->cover_starts.count;

	if (count > 1 &&
		graph->cover_starts.items[count - 1] == graph->depths.count)
		return 0;
	*ARRAY_PUSH(graph->host, graph->cover_starts) = graph->depths.count;
	return (uint32_t) count - 1;
}

static void
add_depth(Graph *graph, InputDepth entry)
{
	if (entry.depth != 0)
		*ARRAY_PUSH(graph->host, graph->depths) = entry;
}

/* The cover on the left of a half-edge, from that on its right. */
static uint32_t
cover_across(Graph *graph, uint32_t half_edge, uint32_t right)
{
	uint32_t count;
	const EdgeSource *source = graph_sources(graph, half_edge, &count);
	const EdgeSource *last_source = source + count - 1;
	size_t next = graph->cover_starts.items[right];
	const size_t end = graph->cover_starts.items[right + 1];

	/* Both lists are in the order of the inputs. */
	while (next < end || source <= last_source)
	{
		InputDepth entry;

		if (next < end && (source > last_source ||
						   graph->depths.items[next].input <= source->input))
			entry = graph->depths.items[next++];
		else
			entry = (InputDepth){source->input, 0};
		for (; source <= last_source && source->input == entry.input; source++)
			entry.depth +=
				graph_source_chain(graph, source)->winding *
				(source->is_forward == (half_edge % 2 == 0) ? 1 : -1);
		add_depth(graph, entry);
	}
	return finish_cover(graph);
}

/* The cover just right of a node and above it, by casting rays. */
static uint32_t
cover_by_location(Graph *graph, const GraphNode *node)
{
	graph->host->poll(graph->host);
	for (uint32_t i = 0; i < graph->input_count; i++)
	{
		Prepared *shape = graph->inputs[i];

		if (shape->dimension < 2)
			continue;
		add_depth(
			graph,
			(InputDepth){
				i, node->crossing == GRAPH_NONE
					   ? locate_vertex(graph->host, shape, node->at).depth
					   : locate_exact_point(
							 shape, &graph->crossings.items[node->crossing])
							 .depth});
	}
	return finish_cover(graph);
}

static bool
is_in_window(const Graph *graph, const GraphNode *node)
{
	return node->crossing == GRAPH_NONE
			   ? box_covers_vertex(graph->window, node->at)
			   : box_covers(graph->window,
							graph->crossings.items[node->crossing].box);
}

/* Whether it comes from an earlier node, where it got its covers. */
static inline bool
is_labelled(const Graph *graph, uint32_t half_edge)
{
	return half_edge % 2 == 1 &&
		   is_in_window(graph, graph_origin(graph, half_edge ^ 1));
}

/* Whether the graph has every segment between the node and the edge below. */
static bool
sees_all_below(const Graph *graph, const GraphNode *node)
{
	if (node->below == GRAPH_NONE)
		return graph->window.ymin == -INFINITY;
	return is_in_window(graph, graph_origin(graph, 2 * node->below)) &&
		   is_in_window(graph, graph_origin(graph, 2 * node->below + 1));
}

/* Finds the cover on the right of some half-edge, and that one's rank. */
static uint32_t
find_first_cover(Graph *graph, const GraphNode *node, uint32_t *rank)
{
	uint32_t lowest_leaving = GRAPH_NONE;

	for (uint32_t i = 0; i < node->degree; i++)
	{
		const uint32_t half_edge = graph->around.items[node->first + i];

		if (is_labelled(graph, half_edge))
		{
			*rank = i;
			return graph->half_edges.items[half_edge ^ 1].cover;
		}
		if (half_edge % 2 == 0 && half_edge < lowest_leaving)
			lowest_leaving = half_edge;
	}
	*rank = 0;
	if (!sees_all_below(graph, node))
		return cover_by_location(graph, node);
	if (lowest_leaving != GRAPH_NONE)
		*rank = graph->half_edges.items[lowest_leaving].rank;
	return node->below == GRAPH_NONE
			   ? 0
			   : graph->half_edges.items[2 * (size_t) node->below].cover;
}

/* Turns once around the node.  A cover is worked out only where it is new. */
static void
label_node(Graph *graph, GraphNode *node)
{
	HalfEdge *half_edges = graph->half_edges.items;
	uint32_t rank;
	uint32_t cover = node->cover = find_first_cover(graph, node, &rank);

	for (uint32_t left = node->degree; left-- > 0;)
	{
		const uint32_t half_edge = graph->around.items[node->first + rank];
		uint32_t next;

		rank = rank + 1 < node->degree ? rank + 1 : 0;
		next = graph->around.items[node->first + rank];
		if (!is_labelled(graph, half_edge))
		{
			half_edges[half_edge ^ 1].cover = cover;
			half_edges[half_edge].cover =
				left == 0 ? node->cover
				: is_labelled(graph, next)
					? half_edges[next ^ 1].cover
					: cover_across(graph, half_edge, cover);
		}
		cover = half_edges[half_edge].cover;
	}
}

/*
 * A cycle is first met at the lowest edge of its least node.  If it has the
 * underside of that edge, it is a hole in the face that is below.
 */
static uint32_t
face_of_new_cycle(Graph *graph, uint32_t half_edge)
{
	const uint32_t below = graph_origin(graph, half_edge & ~1U)->below;

	if (half_edge % 2 == 1)
		return below == GRAPH_NONE ? OUTER_FACE
								   : graph_left_face(graph, 2 * below);
	*ARRAY_PUSH(graph->host, graph->faces) = (GraphFace){0};
	return (uint32_t) graph->faces.count - 1;
}

static void
find_faces(Graph *graph)
{
	Host *host = graph->host;
	ARRAY(uint32_t) cycles = {0};
	uint32_t first = 0;
	size_t step = 0;

	*ARRAY_PUSH(host, graph->faces) = (GraphFace){0};
	for (uint32_t i = 0; i < graph->half_edges.count; i++)
	{
		const uint32_t start = i ^ 1; /* an edge's underside comes first */
		uint32_t face;

		if (graph_left_face(graph, start) != GRAPH_NONE)
			continue;
		face = face_of_new_cycle(graph, start);
		graph->faces.items[face].cycle_count++;
		*ARRAY_PUSH(host, cycles) = start;
		for (uint32_t half_edge = start;
			 graph_left_face(graph, half_edge) == GRAPH_NONE;
			 half_edge = graph_next(graph, half_edge))
		{
			host_poll_at(host, step++);
			graph->half_edges.items[half_edge].face = face;
		}
	}

	/* A counting sort by face, which fills each face's share from its end. */
	for (size_t i = 0; i < graph->faces.count; i++)
		graph->faces.items[i].first_cycle = first +=
			graph->faces.items[i].cycle_count;
	graph->cycles = host_allocate(host, cycles.count * sizeof(uint32_t));
	for (size_t i = cycles.count; i-- > 0;)
	{
		GraphFace *face =
			&graph->faces.items[graph_left_face(graph, cycles.items[i])];

		graph->cycles[--face->first_cycle] = cycles.items[i];
	}
	host_release(host, cycles.items);
}

void
graph_label(Graph *graph)
{
	/* Cover 0 is the empty one, and even that needs an address. */
	graph->depths.items = host_grow(graph->host, NULL, &graph->depths.capacity,
									sizeof(InputDepth));
	*ARRAY_PUSH(graph->host, graph->cover_starts) = 0;
	finish_cover(graph);

	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		host_poll_at(graph->host, i);
		if (is_in_window(graph, &graph->nodes.items[i]))
			label_node(graph, &graph->nodes.items[i]);
	}
	find_faces(graph);
}
