/*
 * arrangement.c
 *	  Builds the planar graph of two shapes' segments, with no rounding.
 *
 * As in JTS's OverlayNG, the segments are noded, joined into a half-edge
 *graph, and labelled around each node.  The noding is a plane sweep in which a
 * crossing stays an ExactPoint, so it cannot fail.
 */
#include "graph/arrangement.h"

#include "graph/sweep.h"

/* What runs between two nodes: a piece of one segment, or of several. */
typedef struct NodedEdge
{
	const Vertex *from; /* the ends of such a segment, the lesser first */
	const Vertex *to;
	size_t low;
	size_t high;
	size_t below;
	int depths[2]; /* above it, by the segments that were swept */
} NodedEdge;

typedef ARRAY(NodedEdge) NodedEdgeList;

/* Adds the segments and points that meet the window. */
static void
add_shape(Sweep *sweep, const Prepared *shape, uint32_t number, Box window)
{
	const PointOrEndpoint *end = shape->points + shape->point_count;
	SegmentSearch search;
	Segment segment;
	bool found;

	segment_search(shape, window, &search);
	for (found = segment_next(&search, &segment); found;)
	{
		const Segment first = segment;
		size_t count = 0;

		do
			host_poll_at(sweep->host, ++count);
		while ((found = segment_next(&search, &segment)) &&
			   segment.chain == first.chain &&
			   segment.ends == first.ends + count);
		sweep_add(sweep, first.ends, count, first.chain->winding, number);
	}
	for (const PointOrEndpoint *point =
			 prepared_points_from(shape, window.xmin);
		 point < end && point->at.x <= window.xmax; point++)
	{
		if (box_covers_vertex(window, point->at))
			sweep_add(sweep, &point->at, 0, 0, number);
	}
}

/* Whether the event is just a point of a shape, on an edge that runs on. */
static bool
cuts_nothing(const SweepEvent *event)
{
	const MonotoneChainList leaving = event->leaving;

	if (event->passing != event->arriving.count ||
		event->passing != leaving.count)
		return false;
	for (size_t i = 1; i < leaving.count; i++)
	{
		if (!leaving.items[i]->overlaps_previous)
			return false;
	}
	return true;
}

/* A chain's label is the number of the edge that it is on. */
static void
add_node(Arrangement *graph, NodedEdgeList *edges, const SweepEvent *event)
{
	const size_t node = graph->nodes.count;
	size_t below = event->below != NULL ? event->below->label : NO_EDGE;
	int depths[2] = {0, 0};

	*ARRAY_PUSH(graph->host, graph->nodes) = (GraphNode){
		.point = event->at,
		.is_joint = event->arriving.count + event->leaving.count == 2 &&
					event->passing == 0 && event->points.count == 0};
	if (cuts_nothing(event))
		return;
	for (size_t i = 0; i < event->arriving.count; i++)
		edges->items[event->arriving.items[i]->label].high = node;

	if (below != NO_EDGE)
		memcpy(depths, edges->items[below].depths, sizeof(depths));
	for (size_t i = 0; i < event->leaving.count; i++)
	{
		MonotoneChain *chain = event->leaving.items[i];

		if (!chain->overlaps_previous)
			*ARRAY_PUSH(graph->host, *edges) = (NodedEdge){
				chain->low, monotone_chain_high(chain), node, node, below};
		below = chain->label = edges->count - 1;
		depths[chain->owner] += chain->winding;
		memcpy(edges->items[chain->label].depths, depths, sizeof(depths));
	}
}

static int
compare_sizes(size_t a, size_t b)
{
	return (a > b) - (a < b);
}

static HalfEdge *
add_half_edge(Arrangement *graph, size_t origin, const Vertex *from,
			  const Vertex *to)
{
	graph->edges[graph->edge_count] =
		(HalfEdge){origin, from, to, graph->nodes.items[origin].degree++};
	return &graph->edges[graph->edge_count++];
}

static void
make_half_edges(Arrangement *graph, NodedEdgeList edges, bool depths_are_sure)
{
	size_t first = 0;

	graph->edges =
		host_allocate(graph->host, 2 * edges.count * sizeof(HalfEdge));
	graph->below = host_allocate(graph->host, edges.count * sizeof(size_t));
	for (size_t i = 0; i < edges.count; i++)
	{
		const NodedEdge *edge = &edges.items[i];
		HalfEdge *forward =
			add_half_edge(graph, edge->low, edge->from, edge->to);

		host_poll_at(graph->host, i);
		graph->below[i] = edge->below;
		forward->is_sure = depths_are_sure;
		memcpy(forward->depths, edge->depths, sizeof(edge->depths));
		add_half_edge(graph, edge->high, edge->to, edge->from);
	}

	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		GraphNode *node = &graph->nodes.items[i];

		host_poll_at(graph->host, i);
		node->first = first;
		node->is_joint &= node->degree == 2;
		first += node->degree;
	}
	graph->around = host_allocate(graph->host, first * sizeof(size_t));
	for (size_t i = 0; i < graph->edge_count; i++)
	{
		host_poll_at(graph->host, i);
		graph->around[graph->nodes.items[graph->edges[i].origin].first +
					  graph->edges[i].rank] = i;
	}
}

static bool
starts_in_window(const Arrangement *graph, const HalfEdge *edge)
{
	return box_covers(graph->window,
					  graph->nodes.items[edge->origin].point.box);
}

/* Labels the half-edge, and those that continue it through joints. */
static void
label_path(Arrangement *graph, size_t edge, const Ray *ray,
		   const int on_left[2], const int on_right[2])
{
	bool is_sure = starts_in_window(graph, &graph->edges[edge]);

	for (size_t step = 0; !graph->edges[edge].is_labelled; step++)
	{
		HalfEdge *forward = &graph->edges[edge];
		HalfEdge *backward = &graph->edges[edge ^ 1];

		host_poll_at(graph->host, step);
		is_sure &= starts_in_window(graph, backward);
		forward->is_labelled = backward->is_labelled = true;
		forward->is_sure = backward->is_sure = is_sure;
		forward->on = backward->on = (uint8_t) ray->on;
		forward->left = (uint8_t) ray->left;
		backward->left = (uint8_t) ray->right;
		memcpy(forward->depths, on_left, sizeof(forward->depths));
		memcpy(backward->depths, on_right, sizeof(backward->depths));
		if (graph->nodes.items[backward->origin].is_joint)
			edge = half_edge_clockwise(graph, edge ^ 1);
	}
}

static int
compare_ranks(const void *a, const void *b, void *context)
{
	const HalfEdge *edges = context;

	return compare_sizes(edges[*(const size_t *) a].rank,
						 edges[*(const size_t *) b].rank);
}

/* Sorts the node's half-edges as the rays are, and gives them their numbers.
 */
static void
rank_half_edges(Arrangement *graph, const GraphNode *node,
				const EdgeStar *star)
{
	size_t *around = &graph->around[node->first];

	for (uint32_t i = 0; i < node->degree; i++)
	{
		HalfEdge *edge = &graph->edges[around[i]];

		edge->rank = (uint32_t) (edge_star_find(star, edge->from, edge->to) -
								 star->rays);
	}
	if (node->degree > 1)
		graph->host->sort(around, node->degree, sizeof(size_t), compare_ranks,
						  graph->edges);
}

static void
label_node(Arrangement *graph, GraphNode *node, const EdgeStar *star)
{
	const size_t *around = &graph->around[node->first];
	int depths[] = {star->depths[0], star->depths[1]};
	const Ray *next = star->rays;

	node->centre = star->centre;
	node->evidence = star->evidence;
	rank_half_edges(graph, node, star);
	for (uint32_t i = 0; i < node->degree; i++)
	{
		const Ray *ray = &star->rays[graph->edges[around[i]].rank];
		int before[2];

		for (; next < ray; next++)
			depths[next->shape] += next->step;
		memcpy(before, depths, sizeof(before));
		for (;
			 next < star->rays + star->count && (next == ray || !next->leads);
			 next++)
			depths[next->shape] += next->step;
		graph->edges[around[i]].rank = i;
		label_path(graph, around[i], ray, depths, before);
	}
}

/* A half-edge whose depths are known spares a ray cast. */
static const LabelledDirection *
find_labelled_direction(const Arrangement *graph, const GraphNode *node,
						LabelledDirection *known)
{
	for (uint32_t i = 0; i < node->degree; i++)
	{
		const HalfEdge *edge = &graph->edges[graph->around[node->first + i]];

		if (edge->is_sure)
		{
			*known = (LabelledDirection){
				edge->from, edge->to, {edge->depths[0], edge->depths[1]}};
			return known;
		}
	}
	return NULL;
}

static void
label_graph(Arrangement *graph, Prepared *const shapes[2], BoundaryRule rule)
{
	EdgeStar star;

	edge_star_start(&star, graph->host);
	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		GraphNode *node = &graph->nodes.items[i];
		LabelledDirection known;

		host_poll_at(graph->host, i);

		/* Labels reach most joints from an earlier node. */
		if (node->is_joint &&
			graph->edges[graph->around[node->first]].is_labelled &&
			graph->edges[graph->around[node->first + 1]].is_labelled)
			continue;
		graph->host->poll(graph->host);
		node->is_joint = false;
		edge_star_gather(&star, shapes, &node->point);
		edge_star_label(&star, shapes, &node->point, rule,
						find_labelled_direction(graph, node, &known));
		label_node(graph, node, &star);
	}
	edge_star_free(&star);
}

/*
 * Whether the sweep saw all that gives the shape depth.  It is for paths that
 * this matters: a ray cast among them cannot pass over those that lie ahead.
 */
static bool
sweep_gives_depths(const Prepared *shape, Box window)
{
	return shape->dimension < 2 ||
		   (shape->has_paths && box_covers(window, shape->box));
}

Arrangement
arrangement_build(Host *host, Prepared *const shapes[2], BoundaryRule rule,
				  Box window)
{
	Arrangement graph = {.host = host, .window = window};
	Sweep sweep = {host};
	NodedEdgeList edges = {0};
	const SweepEvent *event;

	if (box_is_empty(window))
		return graph;
	for (uint32_t i = 0; i < 2; i++)
		add_shape(&sweep, shapes[i], i, window);
	edges.capacity = 2 * sweep.chains.count;
	edges.items = host_allocate(host, edges.capacity * sizeof(NodedEdge));
	while ((event = sweep_next(&sweep)) != NULL)
		add_node(&graph, &edges, event);
	sweep_free(&sweep);

	make_half_edges(&graph, edges,
					sweep_gives_depths(shapes[0], window) &&
						sweep_gives_depths(shapes[1], window));
	host_release(host, edges.items);
	label_graph(&graph, shapes, rule);
	return graph;
}

void
arrangement_free(Arrangement *graph)
{
	host_release(graph->host, graph->nodes.items);
	host_release(graph->host, graph->edges);
	host_release(graph->host, graph->around);
	host_release(graph->host, graph->below);
}
