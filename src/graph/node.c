/*
 * node.c
 *	  Cuts segments where they meet, and merges the pieces that are equal.
 *
 * Each event of the plane sweep is a node.  A crossing stays an ExactPoint, so
 * this cannot fail.  The sweep also gives the order of the edges around it.
 */
#include "graph/stages.h"

#include <assert.h>

typedef struct Noder
{
	Graph *graph;
	Sweep *sweep;

	/* What a chain's owner is the number of: one or the other. */
	ARRAY(EdgeSource) paths; /* of the inputs */
	const Graph *former;	 /* its edges */
} Noder;

static void
add_path(Noder *noder, uint32_t input, const Chain *chain,
		 const Vertex *vertices, size_t segments)
{
	sweep_add(noder->sweep, vertices, segments, 0,
			  (uint32_t) noder->paths.count);
	*ARRAY_PUSH(noder->graph->host, noder->paths) = (EdgeSource){
		input, (uint32_t) (chain - noder->graph->inputs[input]->chains)};
}

static void
add_segments_in_window(Noder *noder, uint32_t input)
{
	SegmentSearch search;
	Segment segment;
	bool found;

	segment_search(noder->graph->inputs[input], noder->graph->window, &search);
	for (found = segment_next(&search, &segment); found;)
	{
		const Segment first = segment;
		size_t count = 0;

		do
			host_poll_at(noder->graph->host, ++count);
		while ((found = segment_next(&search, &segment)) &&
			   segment.chain == first.chain &&
			   segment.ends == first.ends + count);
		add_path(noder, input, first.chain, first.ends, count);
	}
}

static void
add_input(Noder *noder, uint32_t input)
{
	const Prepared *shape = noder->graph->inputs[input];
	const Box window = noder->graph->window;
	const PointOrEndpoint *end = shape->points + shape->point_count;

	if (!box_covers(window, shape->box))
		add_segments_in_window(noder, input);
	else
	{
		for (uint32_t i = 0; i < shape->chain_count; i++)
		{
			host_poll_at(noder->graph->host, noder->paths.count);
			add_path(noder, input, &shape->chains[i],
					 shape->chains[i].vertices, shape->chains[i].segments);
		}
	}
	for (const PointOrEndpoint *point =
			 prepared_points_from(shape, window.xmin);
		 point < end && point->at.x <= window.xmax; point++)
	{
		if (box_covers_vertex(window, point->at))
			sweep_add(noder->sweep, &point->at, 0, 0, 0);
	}
}

/* Adds the sources of the chain's current segment to those of the graph. */
static void
add_sources(Noder *noder, const MonotoneChain *chain)
{
	Graph *graph = noder->graph;
	const EdgeSource *sources;
	uint32_t count;

	if (noder->former == NULL)
	{
		EdgeSource source;

		assert(noder->paths.items != NULL);
		source = noder->paths.items[chain->owner];
		source.segment =
			(uint32_t) (monotone_chain_segment(chain) -
						graph_source_chain(graph, &source)->vertices);
		source.is_forward = chain->step > 0;
		*ARRAY_PUSH(graph->host, graph->sources) = source;
		return;
	}
	sources = graph_sources(noder->former, 2 * chain->owner, &count);
	for (uint32_t i = 0; i < count; i++)
	{
		EdgeSource source = sources[i];

		source.is_forward ^= chain->step < 0;
		*ARRAY_PUSH(graph->host, graph->sources) = source;
	}
}

static int
compare_sources(const void *a, const void *b, void *context)
{
	const EdgeSource *first = a;
	const EdgeSource *second = b;

	if (first->input != second->input)
		return first->input < second->input ? -1 : 1;
	return vertex_compare((Vertex){first->chain, first->segment},
						  (Vertex){second->chain, second->segment});
}

/* Leaving chains that overlap become one edge, whose number is their label. */
static void
add_leaving_edges(Noder *noder, MonotoneChainList leaving)
{
	Graph *graph = noder->graph;
	Host *host = graph->host;

	for (size_t i = 0; i < leaving.count;)
	{
		GraphEdge edge = {monotone_chain_segment(leaving.items[i]),
						  (uint32_t) graph->sources.count};

		do
		{
			leaving.items[i]->label = graph->edges.count;
			add_sources(noder, leaving.items[i++]);
		} while (i < leaving.count && leaving.items[i]->overlaps_previous);

		edge.source_count =
			(uint32_t) graph->sources.count - edge.first_source;
		if (edge.source_count > 1)
			host->sort(&graph->sources.items[edge.first_source],
					   edge.source_count, sizeof(EdgeSource), compare_sources,
					   NULL);
		*ARRAY_PUSH(host, graph->edges) = edge;
	}
}

/* Gives the newest node its next half-edge. */
static void
attach(Graph *graph, size_t half_edge)
{
	const uint32_t node = (uint32_t) graph->nodes.count - 1;

	graph->half_edges.items[half_edge] =
		(HalfEdge){node, graph->nodes.items[node].degree++, GRAPH_NONE};
	*ARRAY_PUSH(graph->host, graph->around) = (uint32_t) half_edge;
}

static inline bool
rises(const MonotoneChain *chain)
{
	return monotone_chain_high(chain)->y > chain->low->y;
}

/*
 * The half-edges go anticlockwise from the x axis: the leaving ones that rise,
 * the arriving ones, and the other leaving ones.
 */
static void
attach_edges(Graph *graph, const SweepEvent *event)
{
	const MonotoneChainList arriving = event->arriving;
	const MonotoneChainList leaving = event->leaving;
	size_t first_rising = graph->edges.count;
	size_t end = first_rising;

	for (size_t i = 0; i < leaving.count; i++)
	{
		if (leaving.items[i]->overlaps_previous)
			continue;
		first_rising += !rises(leaving.items[i]);
		end++;
		for (int half = 0; half < 2; half++)
			*ARRAY_PUSH(graph->host, graph->half_edges) = (HalfEdge){0};
	}
	for (size_t edge = first_rising; edge < end; edge++)
		attach(graph, 2 * edge);
	for (size_t i = arriving.count; i-- > 0;)
	{
		if (i == 0 || arriving.items[i]->label != arriving.items[i - 1]->label)
			attach(graph, 2 * arriving.items[i]->label + 1);
	}
	for (size_t edge = graph->edges.count; edge < first_rising; edge++)
		attach(graph, 2 * edge);
}

/* A chain's label is the number of the edge that it is on. */
static void
add_node(Noder *noder, const SweepEvent *event)
{
	Graph *graph = noder->graph;
	GraphNode *node = ARRAY_PUSH(graph->host, graph->nodes);

	*node = (GraphNode){.at = event->at.rounded,
						.crossing = GRAPH_NONE,
						.first = (uint32_t) graph->around.count,
						.below = event->below != NULL
									 ? (uint32_t) event->below->label
									 : GRAPH_NONE};
	if (event->at.first != NULL)
	{
		node->crossing = (uint32_t) graph->crossings.count;
		*ARRAY_PUSH(graph->host, graph->crossings) = event->at;
	}
	attach_edges(graph, event);
	add_leaving_edges(noder, event->leaving);
	node->is_mid_edge = node->degree == 2 &&
						event->passing == event->arriving.count &&
						event->passing == event->leaving.count;

	/* Long before the numbers run out, have the host say that memory has. */
	if (graph->sources.count + graph->nodes.count > GRAPH_NONE / 4)
		host_allocate(graph->host, SIZE_MAX);
}

static void
node_sweep(Noder *noder)
{
	const SweepEvent *event;

	while ((event = sweep_next(noder->sweep)) != NULL)
		add_node(noder, event);
	sweep_free(noder->sweep);
}

void
graph_node_inputs(Graph *graph)
{
	Sweep sweep = {graph->host};
	Noder noder = {graph, &sweep};

	for (uint32_t i = 0; i < graph->input_count; i++)
		add_input(&noder, i);
	node_sweep(&noder);
	host_release(graph->host, noder.paths.items);
}

void
graph_node_routes(Graph *graph, Sweep *routes, const Graph *former)
{
	node_sweep(&(Noder){graph, routes, .former = former});
}
