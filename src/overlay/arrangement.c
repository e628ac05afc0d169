/*
 * arrangement.c
 *	  Builds the planar graph of two shapes' segments, with no rounding.
 */
#include "overlay/arrangement.h"

#include "relate/segment_intersector.h"

/* A place where a segment is cut, or ends; or, with no segment, a mark. */
typedef struct Cut
{
	ExactPoint site;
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

typedef struct Cutter
{
	Host *host;
	Box window;
	ARRAY(Cut) cuts;
} Cutter;

static void
add_cut(Cutter *cutter, const Vertex *segment, ExactPoint site)
{
	host_poll_at(cutter->host, cutter->cuts.count);
	*ARRAY_PUSH(cutter->host, cutter->cuts) = (Cut){site, segment};
}

static void
cut_at_ends(Cutter *cutter, const Prepared *shape)
{
	const PointOrEndpoint *end = shape->points + shape->point_count;
	SegmentSearch search;
	Segment segment;

	segment_search(shape, cutter->window, &search);
	while (segment_next(&search, &segment))
	{
		add_cut(cutter, segment.ends, exact_point_of_vertex(segment.ends[0]));
		add_cut(cutter, segment.ends, exact_point_of_vertex(segment.ends[1]));
	}
	for (const PointOrEndpoint *mark =
			 prepared_points_from(shape, cutter->window.xmin);
		 mark < end && mark->at.x <= cutter->window.xmax; mark++)
	{
		if (box_covers_vertex(cutter->window, mark->at))
			add_cut(cutter, NULL, exact_point_of_vertex(mark->at));
	}
}

static void
cut_inside(Cutter *cutter, const Vertex *segment, Vertex vertex)
{
	if (!vertex_equal(vertex, segment[0]) && !vertex_equal(vertex, segment[1]))
		add_cut(cutter, segment, exact_point_of_vertex(vertex));
}

static bool
cut_at_meeting(void *context, Segment a, Segment b, Intersection meeting)
{
	Cutter *cutter = context;

	if (!box_intersects(cutter->window,
						box_of_segment(a.ends[0], a.ends[1])) ||
		!box_intersects(cutter->window, box_of_segment(b.ends[0], b.ends[1])))
		return true;
	if (meeting == INTERSECT_CROSSING)
	{
		const ExactPoint site = exact_point_of_crossing(a.ends, b.ends);

		add_cut(cutter, a.ends, site);
		add_cut(cutter, b.ends, site);
	}
	for (unsigned end = 0; end < 2; end++)
	{
		if (meeting & (unsigned) INTERSECT_A_START << end)
			cut_inside(cutter, b.ends, a.ends[end]);
		if (meeting & (unsigned) INTERSECT_B_START << end)
			cut_inside(cutter, a.ends, b.ends[end]);
	}
	return true;
}

static int
compare_cuts(const void *a, const void *b, void *context)
{
	return exact_point_compare(&((const Cut *) a)->site,
							   &((const Cut *) b)->site);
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
		   (exact_point_is(&cut->site, cut->segment[0]) ||
			exact_point_is(&cut->site, cut->segment[1]));
}

/* Makes a node of each distinct site, and lists the nodes on each segment. */
static PieceList
make_nodes(Arrangement *graph, Cutter *cutter)
{
	const Cut *cuts = cutter->cuts.items;
	PieceList pieces = {0};
	size_t first = 0;

	ARRAY_SORT(graph->host, cutter->cuts, compare_cuts, NULL);
	for (size_t i = 0; i < cutter->cuts.count; i++)
	{
		host_poll_at(graph->host, i);
		if (i == 0 ||
			exact_point_compare(&cuts[first].site, &cuts[i].site) != 0)
		{
			*ARRAY_PUSH(graph->host, graph->nodes) =
				(GraphNode){.site = cuts[i].site};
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
add_arc(Arrangement *graph, size_t origin, const Vertex *from,
		const Vertex *to)
{
	graph->arcs[graph->arc_count++] =
		(HalfEdge){origin, from, to, graph->nodes.items[origin].degree++};
}

/* Pieces that coincide become one edge. */
static void
make_arcs(Arrangement *graph, const PieceList *pieces)
{
	size_t first = 0;

	graph->arcs =
		host_allocate(graph->host, 2 * pieces->count * sizeof(HalfEdge));
	for (size_t i = 0; i < pieces->count; i++)
	{
		const Piece *piece = &pieces->items[i];
		const Vertex *ends = piece->segment;
		const int least = vertex_compare(ends[0], ends[1]) > 0;

		host_poll_at(graph->host, i);
		if (i > 0 && compare_by_nodes(piece - 1, piece, NULL) == 0)
			continue;
		add_arc(graph, piece->low, &ends[least], &ends[1 - least]);
		add_arc(graph, piece->high, &ends[1 - least], &ends[least]);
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
	for (size_t i = 0; i < graph->arc_count; i++)
	{
		host_poll_at(graph->host, i);
		graph->around[graph->nodes.items[graph->arcs[i].origin].first +
					  graph->arcs[i].rank] = i;
	}
}

static bool
starts_in_window(const Arrangement *graph, const HalfEdge *arc)
{
	return box_covers(graph->window, graph->nodes.items[arc->origin].site.box);
}

/* Labels the arc, and those that continue it through joints. */
static void
label_path(Arrangement *graph, size_t arc, const Ray *ray,
		   const int on_left[2], const int on_right[2])
{
	bool is_sure = starts_in_window(graph, &graph->arcs[arc]);

	for (size_t step = 0; !graph->arcs[arc].is_labelled; step++)
	{
		HalfEdge *forward = &graph->arcs[arc];
		HalfEdge *backward = &graph->arcs[arc ^ 1];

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
			arc = half_edge_clockwise(graph, arc ^ 1);
	}
}

static int
compare_ranks(const void *a, const void *b, void *context)
{
	const HalfEdge *arcs = context;

	return compare_sizes(arcs[*(const size_t *) a].rank,
						 arcs[*(const size_t *) b].rank);
}

/* Puts the node's arcs in the order of the rays, whose numbers they take. */
static void
rank_arcs(Arrangement *graph, const GraphNode *node, const EdgeStar *star)
{
	size_t *around = &graph->around[node->first];

	for (uint32_t i = 0; i < node->degree; i++)
	{
		HalfEdge *arc = &graph->arcs[around[i]];

		arc->rank =
			(uint32_t) (edge_star_find(star, arc->from, arc->to) - star->rays);
	}
	if (node->degree > 1)
		graph->host->sort(around, node->degree, sizeof(size_t), compare_ranks,
						  graph->arcs);
}

static void
label_node(Arrangement *graph, GraphNode *node, const EdgeStar *star)
{
	const size_t *around = &graph->around[node->first];
	int depths[] = {star->depths[0], star->depths[1]};
	const Ray *next = star->rays;

	node->centre = star->centre;
	node->evidence = star->evidence;
	rank_arcs(graph, node, star);
	for (uint32_t i = 0; i < node->degree; i++)
	{
		const Ray *ray = &star->rays[graph->arcs[around[i]].rank];
		int before[2];

		for (; next < ray; next++)
			depths[next->shape] += next->step;
		memcpy(before, depths, sizeof(before));
		for (;
			 next < star->rays + star->count && (next == ray || !next->leads);
			 next++)
			depths[next->shape] += next->step;
		graph->arcs[around[i]].rank = i;
		label_path(graph, around[i], ray, depths, before);
	}
}

/* An arc that is labelled already spares a ray cast across the whole shape. */
static const Bearing *
find_bearing(const Arrangement *graph, const GraphNode *node, Bearing *bearing)
{
	for (uint32_t i = 0; i < node->degree; i++)
	{
		const HalfEdge *arc = &graph->arcs[graph->around[node->first + i]];

		if (arc->is_sure)
		{
			*bearing = (Bearing){
				arc->from, arc->to, {arc->depths[0], arc->depths[1]}};
			return bearing;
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
		Bearing bearing;

		host_poll_at(graph->host, i);

		/* Labels reach most joints from an earlier node. */
		if (node->is_joint &&
			graph->arcs[graph->around[node->first]].is_labelled &&
			graph->arcs[graph->around[node->first + 1]].is_labelled)
			continue;
		graph->host->poll(graph->host);
		node->is_joint = false;
		edge_star_examine_from(&star, shapes, &node->site, rule,
							   find_bearing(graph, node, &bearing));
		label_node(graph, node, &star);
	}
	edge_star_free(&star);
}

Arrangement
arrangement_build(Host *host, Prepared *const shapes[2], BoundaryRule rule,
				  Box window)
{
	Arrangement graph = {.host = host, .window = window};
	Cutter cutter = {.host = host, .window = window};
	const SegmentIntersector visitor = {cut_at_meeting, NULL, &cutter};
	PieceList pieces;

	if (box_is_empty(window))
		return graph;
	for (int i = 0; i < 2; i++)
	{
		cut_at_ends(&cutter, shapes[i]);
		find_intersections(host, shapes[i], NULL, window, &visitor);
	}
	find_intersections(host, shapes[0], shapes[1], window, &visitor);

	pieces = make_nodes(&graph, &cutter);
	host_release(host, cutter.cuts.items);
	join_neighbours(host, &pieces);
	make_arcs(&graph, &pieces);
	host_release(host, pieces.items);
	label_graph(&graph, shapes, rule);
	return graph;
}

void
arrangement_free(Arrangement *graph)
{
	host_release(graph->host, graph->nodes.items);
	host_release(graph->host, graph->arcs);
	host_release(graph->host, graph->around);
}
