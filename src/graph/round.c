/*
 * round.c
 *	  Moves a graph's crossings to pairs of doubles, by snap rounding.
 *
 * A pixel is all that rounds to one point, and is hot if it holds a node.
 * Each edge is routed through the centres of the hot pixels that it passes,
 * and the routes are noded again.  Where all pixels have one size, routes do
 * not cross: see Hobby, "Practical segment intersection with finite precision
 * output", and Guibas and Marimont, "Rounding arrangements dynamically".
 *
 * The doubles are closer near zero, though, so a route may cross a node that
 * its edge only passed.  That crossing is rounded in turn.  Should this not
 * end, all nodes go to a uniform grid, which is made coarser until it does.
 */
#include "graph/stages.h"

#include "geometry/exact.h"
#include "geometry/order.h"
#include "geometry/orientation.h"
#include "index/hilbert.h"

/* How often the doubles themselves are tried as the grid. */
#define FINE_ROUNDS 12

typedef struct PixelRouter
{
	const Graph *graph;
	double spacing; /* of the grid: a power of two, or 0 for the doubles */
	ARRAY(Vertex) centres; /* of the hot pixels */
	BoxTree tree;
	ARRAY(Vertex) routes;

	/* Of the edge at hand, with the lesser end first. */
	Vertex carrier[2];
	double rise; /* 1, or -1 if it falls */
} PixelRouter;

/* Rounds a double, or a crossing that lies between its two bounds. */
static double
round_to_grid(double low, double nearest, double high, double spacing)
{
	double below;

	/* Out here the doubles are a coarser grid. */
	if (fabs(low) * DBL_EPSILON >= spacing)
		return nearest;
	below = floor(low / spacing) * spacing;
	nearest = high > below + spacing / 2 ? below + spacing : below;
	return isfinite(nearest) ? nearest : trunc(low / spacing) * spacing;
}

static Vertex
pixel_of_node(const PixelRouter *router, const GraphNode *node)
{
	const Box box = node->crossing == GRAPH_NONE
						? box_of_vertex(node->at)
						: router->graph->crossings.items[node->crossing].box;

	return (Vertex){
		round_to_grid(box.xmin, node->at.x, box.xmax, router->spacing),
		round_to_grid(box.ymin, node->at.y, box.ymax, router->spacing)};
}

/* The next value of the grid, in the direction of the sign. */
static double
step_on_grid(const PixelRouter *router, double value, double sign)
{
	const double next = fabs(value) * DBL_EPSILON >= router->spacing
							? nextafter(value, sign * INFINITY)
							: value + sign * router->spacing;

	return isfinite(next) ? next : value;
}

/* The pixel at the box's corner that is furthest to one side of the edge. */
static Vertex
pixel_beyond(const PixelRouter *router, Box box, int side)
{
	const double along_x = -side * router->rise;

	return (Vertex){
		step_on_grid(router, along_x > 0 ? box.xmax : box.xmin, along_x),
		step_on_grid(router, side > 0 ? box.ymax : box.ymin, side)};
}

/* Whether the edge's line misses all pixels whose centres are in the box. */
static inline bool
misses_pixels(const void *context, Box box, uint32_t first, uint32_t last)
{
	const PixelRouter *router = context;
	const Vertex *line = router->carrier;

	return orient(line[0], line[1], pixel_beyond(router, box, 1)) < 0 ||
		   orient(line[0], line[1], pixel_beyond(router, box, -1)) > 0;
}

/* A pixel's corner is halfway to the centre of its diagonal neighbour. */
static bool
enters_pixel(const PixelRouter *router, Vertex centre)
{
	const Vertex *line = router->carrier;
	const int side = orient(line[0], line[1], centre);
	Exact crosses[2];
	Exact sum;

	if (side == 0)
		return true;
	exact_cross(&crosses[0], line[0], line[1], line[0], centre);
	exact_cross(&crosses[1], line[0], line[1], line[0],
				pixel_beyond(router, box_of_vertex(centre), -side));
	exact_add(&sum, &crosses[0], &crosses[1]);
	return sum.sign == -side;
}

/* Along an edge that rises, or that falls if the context says -1. */
static int
compare_centres(const void *a, const void *b, void *context)
{
	const double rise = *(const double *) context;
	const Vertex *first = a;
	const Vertex *second = b;

	return vertex_compare((Vertex){first->x, rise * first->y},
						  (Vertex){second->x, rise * second->y});
}

static Box
box_of_centre(const void *item)
{
	return box_of_vertex(*(const Vertex *) item);
}

static void
index_hot_pixels(PixelRouter *router)
{
	const Graph *graph = router->graph;
	Host *host = graph->host;
	Vertex *centres;
	size_t count;

	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		host_poll_at(host, i);
		*ARRAY_PUSH(host, router->centres) =
			pixel_of_node(router, &graph->nodes.items[i]);
	}
	count = ARRAY_SORT_DISTINCT(host, router->centres, compare_vertices);
	centres = router->centres.items;
	hilbert_sort(host, centres, count, sizeof(Vertex), box_of_centre);
	boxtree_start(&router->tree, host_allocate(host, boxtree_size(count)));
	for (size_t i = 0; i < count; i++)
		boxtree_add(&router->tree, box_of_vertex(centres[i]));
	boxtree_finish(&router->tree);
}

/* An edge's pixels make a staircase, within the box of those of its ends. */
static void
add_pixels_between(PixelRouter *router, const GraphEdge *edge, Vertex from,
				   Vertex to)
{
	Host *host = router->graph->host;
	const bool is_forward =
		vertex_compare(edge->carrier[0], edge->carrier[1]) < 0;
	const size_t first = router->routes.count;
	BoxSearch search;
	uint32_t item;

	router->carrier[0] = edge->carrier[!is_forward];
	router->carrier[1] = edge->carrier[is_forward];
	router->rise = to.y < from.y ? -1 : 1;
	boxtree_search(&router->tree, box_of_segment(from, to), &search);
	while (boxtree_next_pruned(
		&search, &item,
		from.x == to.x || from.y == to.y ? NULL : misses_pixels, router))
	{
		const Vertex centre = router->centres.items[item];

		host_poll_at(host, router->routes.count);
		if (!vertex_equal(centre, from) && !vertex_equal(centre, to) &&
			(from.x == to.x || from.y == to.y || enters_pixel(router, centre)))
			*ARRAY_PUSH(host, router->routes) = centre;
	}
	if (router->routes.count > first + 1)
		host->sort(&router->routes.items[first], router->routes.count - first,
				   sizeof(Vertex), compare_centres, &router->rise);
}

/* Among the doubles, an edge whose ends stay where they are is left alone. */
static void
route_edge(PixelRouter *router, uint32_t edge)
{
	const Graph *graph = router->graph;
	const GraphNode *ends[] = {graph_origin(graph, 2 * edge),
							   graph_origin(graph, 2 * edge + 1)};
	const Vertex from = pixel_of_node(router, ends[0]);
	const Vertex to = pixel_of_node(router, ends[1]);

	if (vertex_equal(from, to))
		return;
	*ARRAY_PUSH(graph->host, router->routes) = from;
	if (router->spacing > 0 || ends[0]->crossing != GRAPH_NONE ||
		ends[1]->crossing != GRAPH_NONE)
		add_pixels_between(router, &graph->edges.items[edge], from, to);
	*ARRAY_PUSH(graph->host, router->routes) = to;
}

static Graph
round_once(const Graph *graph, double spacing)
{
	Host *host = graph->host;
	PixelRouter router = {graph, spacing};
	Graph rounded = {host, graph->inputs, graph->input_count, graph->window};
	size_t *starts =
		host_allocate(host, (graph->edges.count + 1) * sizeof(size_t));
	Sweep sweep = {host};

	index_hot_pixels(&router);
	starts[0] = 0;
	for (uint32_t i = 0; i < graph->edges.count; i++)
	{
		host_poll_at(host, i);
		route_edge(&router, i);
		starts[i + 1] = router.routes.count;
	}
	for (size_t i = 0; i < graph->nodes.count; i++)
	{
		if (graph->nodes.items[i].degree == 0)
			*ARRAY_PUSH(host, router.routes) =
				pixel_of_node(&router, &graph->nodes.items[i]);
	}
	host_release(host, router.centres.items);
	host_release(host, router.tree.nodes);

	rounded.routes = router.routes.items;
	for (uint32_t i = 0; i < graph->edges.count; i++)
	{
		if (starts[i + 1] > starts[i])
			sweep_add(&sweep, &rounded.routes[starts[i]],
					  starts[i + 1] - starts[i] - 1, 0, i);
	}
	for (size_t i = starts[graph->edges.count]; i < router.routes.count; i++)
		sweep_add(&sweep, &rounded.routes[i], 0, 0, 0);
	host_release(host, starts);
	graph_node_routes(&rounded, &sweep, graph);
	return rounded;
}

/* The finest grid that is uniform along all the edges that cross. */
static double
uniform_spacing(const Graph *graph)
{
	double magnitude = DBL_MIN;

	for (size_t i = 0; i < graph->crossings.count; i++)
	{
		const Vertex *a = graph->crossings.items[i].first;
		const Vertex *b = graph->crossings.items[i].second;

		magnitude = greater(
			magnitude, box_magnitude(box_union(box_of_segment(a[0], a[1]),
											   box_of_segment(b[0], b[1]))));
	}

	/* Twice the doubles' own, so that the pixels' borders are doubles too. */
	return ldexp(2 * DBL_EPSILON, ilogb(magnitude));
}

void
graph_round(Graph *graph)
{
	for (int round = 0; graph->crossings.count > 0; round++)
	{
		const Graph rounded = round_once(
			graph, round < FINE_ROUNDS
					   ? 0
					   : ldexp(uniform_spacing(graph), round - FINE_ROUNDS));

		graph_free(graph);
		*graph = rounded;
	}
}
