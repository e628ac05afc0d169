/*
 * arrangement.c
 *	  Builds the planar graph of two shapes' segments, with no rounding.
 *
 * As in JTS's OverlayNG, the segments are noded, joined into a half-edge
 *graph, and labelled around each node.  A crossing stays an ExactPoint, so the
 *noding cannot fail.
 */
#include "overlay/arrangement.h"

#include "relate/segment_intersector.h"

/* A place where a segment is cut, or ends; or, with no segment, a point. */
typedef struct Cut
{
	ExactPoint point;
	const Vertex *segment;
} Cut;

/* The piece of a segment between two nodes; at first, just one node on it. */
typedef struct Piece
{
	const Vertex *segment;
	size_t low;
	size_t high;
} Piece;

typedef ARRAY(Piece) PieceList;

typedef struct Noder
{
	Host *host;
	Box window;
	ARRAY(Cut) cuts;
} Noder;

static void
add_cut(Noder *noder, const Vertex *segment, ExactPoint point)
{
	host_poll_at(noder->host, noder->cuts.count);
	*ARRAY_PUSH(noder->host, noder->cuts) = (Cut){point, segment};
}

static void
cut_at_ends(Noder *noder, const Prepared *shape)
{
	const PointOrEndpoint *end = shape->points + shape->point_count;
	SegmentSearch search;
	Segment segment;

	segment_search(shape, noder->window, &search);
	while (segment_next(&search, &segment))
	{
		add_cut(noder, segment.ends, exact_point_of_vertex(segment.ends[0]));
		add_cut(noder, segment.ends, exact_point_of_vertex(segment.ends[1]));
	}
	for (const PointOrEndpoint *point =
			 prepared_points_from(shape, noder->window.xmin);
		 point < end && point->at.x <= noder->window.xmax; point++)
	{
		if (box_covers_vertex(noder->window, point->at))
			add_cut(noder, NULL, exact_point_of_vertex(point->at));
	}
}

static void
cut_inside(Noder *noder, const Vertex *segment, Vertex vertex)
{
	if (!vertex_equal(vertex, segment[0]) && !vertex_equal(vertex, segment[1]))
		add_cut(noder, segment, exact_point_of_vertex(vertex));
}

static bool
cut_at_intersection(void *context, Segment a, Segment b,
					Intersection intersection)
{
	Noder *noder = context;

	if (!box_intersects(noder->window, box_of_segment(a.ends[0], a.ends[1])) ||
		!box_intersects(noder->window, box_of_segment(b.ends[0], b.ends[1])))
		return true;
	if (intersection == INTERSECT_CROSSING)
	{
		const ExactPoint point = exact_point_of_crossing(a.ends, b.ends);

		add_cut(noder, a.ends, point);
		add_cut(noder, b.ends, point);
	}
	for (unsigned end = 0; end < 2; end++)
	{
		if (intersection & (unsigned) INTERSECT_A_START << end)
			cut_inside(noder, b.ends, a.ends[end]);
		if (intersection & (unsigned) INTERSECT_B_START << end)
			cut_inside(noder, a.ends, b.ends[end]);
	}
	return true;
}

static int
compare_cuts(const void *a, const void *b, void *context)
{
	return exact_point_compare(&((const Cut *) a)->point,
							   &((const Cut *) b)->point);
}

static int
compare_sizes(size_t a, size_t b)
{
	return (a > b) - (a < b);
}

static int
compare_by_segment(const void *a, const void *b, void *context)
{
	const Piece *first = a;
	const Piece *second = b;

	return first->segment != second->segment
			   ? compare_sizes((size_t) first->segment,
							   (size_t) second->segment)
			   : compare_sizes(first->low, second->low);
}

static int
compare_by_nodes(const void *a, const void *b, void *context)
{
	const Piece *first = a;
	const Piece *second = b;

	return first->low != second->low
			   ? compare_sizes(first->low, second->low)
			   : compare_sizes(first->high, second->high);
}

static bool
is_end_of_segment(const Cut *cut)
{
	return cut->segment != NULL &&
		   (exact_point_is(&cut->point, cut->segment[0]) ||
			exact_point_is(&cut->point, cut->segment[1]));
}

/* Makes a node of each distinct point, and lists the nodes on each segment. */
static PieceList
make_nodes(Arrangement *graph, Noder *noder)
{
	const Cut *cuts = noder->cuts.items;
	PieceList pieces = {0};
	size_t first = 0;

	ARRAY_SORT(graph->host, noder->cuts, compare_cuts, NULL);
	for (size_t i = 0; i < noder->cuts.count; i++)
	{
		host_poll_at(graph->host, i);
		if (i == 0 ||
			exact_point_compare(&cuts[first].point, &cuts[i].point) != 0)
		{
			*ARRAY_PUSH(graph->host, graph->nodes) =
				(GraphNode){.point = cuts[i].point};
			first = i;
		}
		graph->nodes.items[graph->nodes.count - 1].is_joint =
			i == first + 1 && is_end_of_segment(&cuts[first]) &&
			is_end_of_segment(&cuts[i]);
		if (cuts[i].segment != NULL)
			*ARRAY_PUSH(graph->host, pieces) =
				(Piece){cuts[i].segment, graph->nodes.count - 1, 0};
	}
	return pieces;
}

/* The order of nodes is also their order along any segment. */
static void
join_neighbours(Host *host, PieceList *pieces)
{
	Piece *items = pieces->items;
	size_t kept = 0;

	ARRAY_SORT(host, *pieces, compare_by_segment, NULL);
	for (size_t i = 1; i < pieces->count; i++)
	{
		host_poll_at(host, i);
		if (items[i - 1].segment == items[i].segment &&
			items[i - 1].low != items[i].low)
			items[kept++] =
				(Piece){items[i].segment, items[i - 1].low, items[i].low};
	}
	pieces->count = kept;
	ARRAY_SORT(host, *pieces, compare_by_nodes, NULL);
}

static void
add_half_edge(Arrangement *graph, size_t origin, const Vertex *from,
			  const Vertex *to)
{
	graph->edges[graph->edge_count++] =
		(HalfEdge){origin, from, to, graph->nodes.items[origin].degree++};
}

/* Pieces that coincide become one edge. */
static void
make_half_edges(Arrangement *graph, const PieceList *pieces)
{
	size_t first = 0;

	graph->edges =
		host_allocate(graph->host, 2 * pieces->count * sizeof(HalfEdge));
	for (size_t i = 0; i < pieces->count; i++)
	{
		const Piece *piece = &pieces->items[i];
		const Vertex *ends = piece->segment;
		const int least = vertex_compare(ends[0], ends[1]) > 0;

		host_poll_at(graph->host, i);
		if (i > 0 && compare_by_nodes(piece - 1, piece, NULL) == 0)
			continue;
		add_half_edge(graph, piece->low, &ends[least], &ends[1 - least]);
		add_half_edge(graph, piece->high, &ends[1 - least], &ends[least]);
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

/* Puts the node's half-edges in the order of the rays, whose numbers they
 * take. */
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

/* A half-edge that is labelled already spares a ray cast across the whole
 * shape. */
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
		edge_star_examine_from(&star, shapes, &node->point, rule,
							   find_labelled_direction(graph, node, &known));
		label_node(graph, node, &star);
	}
	edge_star_free(&star);
}

Arrangement
arrangement_build(Host *host, Prepared *const shapes[2], BoundaryRule rule,
				  Box window)
{
	Arrangement graph = {.host = host, .window = window};
	Noder noder = {.host = host, .window = window};
	const SegmentIntersector intersector = {cut_at_intersection, NULL, &noder};
	PieceList pieces;

	if (box_is_empty(window))
		return graph;
	for (int i = 0; i < 2; i++)
	{
		cut_at_ends(&noder, shapes[i]);
		find_intersections(host, shapes[i], NULL, window, &intersector);
	}
	find_intersections(host, shapes[0], shapes[1], window, &intersector);

	pieces = make_nodes(&graph, &noder);
	host_release(host, noder.cuts.items);
	join_neighbours(host, &pieces);
	make_half_edges(&graph, &pieces);
	host_release(host, pieces.items);
	label_graph(&graph, shapes, rule);
	return graph;
}

void
arrangement_free(Arrangement *graph)
{
	host_release(graph->host, graph->nodes.items);
	host_release(graph->host, graph->edges);
	host_release(graph->host, graph->around);
}
