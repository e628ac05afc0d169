/*
 * cuts.c
 *	  Lays cuts across the narrow parts of uncovered ground.
 *
 * Each vertex looks ahead within 45 degrees, so that it sees the other side of
 * a strip and not its own.  All work is in steps from that vertex, in the
 * metric's unit.
 */
#include "repair/cuts.h"

#include "index/nearest_first.h"
#include "measure/nearest.h"

#define COS_15_DEGREES 0.9659
#define COS_30_DEGREES 0.8660
#define COS_45_DEGREES 0.7071

/* A cut ends at a vertex that is so little further, and so adds none. */
#define VERTEX_DETOUR 1.5

/* A round gap may be too long for any one row to fill, unless it is cut up. */
#define ROUND_GAP_LENGTHS 2

/* A wedge is cut this much short of the tolerance, to allow for rounding. */
#define WEDGE_SHARE (1 - 0x1p-10)

typedef struct Cutter
{
	const GapSearch *search;
	Host *host;
	Graph graph;
	Cuts cuts;

	/* The face in hand. */
	NumberList border;
	BoxTree tree; /* of its edges, in that order */
	double limit; /* on the length of a cut */

	/* The vertex in hand. */
	Vertex at;
	LocalScale scale;
	uint32_t arriving;
	uint32_t leaving;
	Vertex ahead; /* a unit step */
} Cutter;

/* The nearest point of an edge. */
typedef struct Landing
{
	uint32_t edge;
	double share;
	double distance;
} Landing;

bool
edge_is_in_scope(const GapSearch *search, const Graph *graph,
				 uint32_t half_edge)
{
	BoxSearch boxes;
	uint32_t item;

	if (search->scope == NULL)
		return true;
	boxtree_search(search->scope,
				   box_of_segment(edge_start(graph, half_edge),
								  edge_end(graph, half_edge)),
				   &boxes);
	return boxtree_next(&boxes, &item);
}

static Vertex
step_to(const Cutter *cutter, Vertex to)
{
	return scaled_step(cutter->scale, cutter->at, to);
}

static Vertex
unit_step(Vertex step)
{
	const double length = step_length(step);

	return (Vertex){step.x / length, step.y / length};
}

static Vertex
edge_direction(const Cutter *cutter, uint32_t edge)
{
	return unit_step(scaled_step(cutter->scale,
								 edge_start(&cutter->graph, edge),
								 edge_end(&cutter->graph, edge)));
}

/* Uncovered ground is on the left of each edge. */
static Vertex
left_of(Vertex direction)
{
	return (Vertex){-direction.y, direction.x};
}

/* A point just behind an edge, where a cut that crosses it can end. */
static Vertex
point_behind(const Cutter *cutter, uint32_t edge, double share, Vertex start)
{
	const Vertex from = edge_start(&cutter->graph, edge);
	const Vertex to = edge_end(&cutter->graph, edge);
	const Vertex normal = left_of(edge_direction(cutter, edge));
	const double depth = (rounding_at(from) + rounding_at(to)) *
						 greater(cutter->scale.xx, cutter->scale.yy);
	Vertex foot = interpolate(from, to, share);

	/* Keeps a cut between edges along an axis exactly at right angles. */
	if (cutter->scale.xy == 0 && from.y == to.y && vertex_is_finite(start))
		foot.x = start.x;
	if (cutter->scale.xy == 0 && from.x == to.x && vertex_is_finite(start))
		foot.y = start.y;
	return take_step(cutter->scale, foot,
					 (Vertex){-depth * normal.x, -depth * normal.y});
}

static void
add_cut(Cutter *cutter, Vertex from, Vertex to, double width)
{
	if (vertex_is_finite(from) && vertex_is_finite(to) &&
		!vertex_equal(from, to))
		*ARRAY_PUSH(cutter->host, cutter->cuts.list) =
			(GapCut){{from, to}, width};
}

/* Cuts between two edges that part slowly, where they are far enough apart. */
static void
cut_wedge(Cutter *cutter, uint32_t a, uint32_t b)
{
	const Graph *graph = &cutter->graph;
	const uint32_t near = a < b ? a : b;
	const uint32_t far = a < b ? b : a;
	const Vertex along = edge_direction(cutter, far);
	const Vertex base = edge_start(graph, far);
	const Vertex from =
		scaled_step(cutter->scale, base, edge_start(graph, near));
	const Vertex to = scaled_step(cutter->scale, base, edge_end(graph, near));
	const double widths[] = {step_cross(along, from), step_cross(along, to)};
	const double tolerance = cutter->search->tolerance;
	const double width = WEDGE_SHARE * tolerance;
	const double share = (width - widths[0]) / (widths[1] - widths[0]);
	double far_share;
	Vertex start;

	if (!(share > 0 && share < 1) ||
		greater(widths[0], widths[1]) <= tolerance ||
		!(step_dot(along, edge_direction(cutter, near)) < -COS_15_DEGREES))
		return;
	far_share =
		step_dot(along, interpolate(from, to, share)) /
		step_length(scaled_step(cutter->scale, base, edge_end(graph, far)));
	if (!(far_share > 0 && far_share < 1))
		return;
	start = point_behind(cutter, near, share, (Vertex){NAN, NAN});
	add_cut(cutter, start, point_behind(cutter, far, far_share, start), width);
}

/* Infinite if the box is wholly on one side of what the vertex sees. */
static double
distance_ahead(void *context, Box box, uint32_t first, uint32_t last)
{
	const Cutter *cutter = context;
	const Vertex corners[] = {{box.xmin, box.ymin},
							  {box.xmax, box.ymin},
							  {box.xmin, box.ymax},
							  {box.xmax, box.ymax}};
	Box scaled = EMPTY_BOX;
	bool is_left = true;
	bool is_right = true;

	for (int i = 0; i < 4; i++)
	{
		const Vertex step = step_to(cutter, corners[i]);
		const double forward = step_dot(cutter->ahead, step);
		const double sideways = step_cross(cutter->ahead, step);

		is_left &= sideways > forward;
		is_right &= -sideways > forward;
		scaled = box_union(scaled, box_of_vertex(step));
	}
	return is_left || is_right ? INFINITY
							   : step_length(box_gap(scaled, (Vertex){0, 0}));
}

/* Whether a line to the point starts out over uncovered ground. */
static bool
leads_into_face(const Cutter *cutter, Vertex to)
{
	const Vertex previous = edge_start(&cutter->graph, cutter->arriving);
	const Vertex next = edge_end(&cutter->graph, cutter->leaving);
	const bool clears_arriving = orient(previous, cutter->at, to) > 0;
	const bool clears_leaving = orient(cutter->at, next, to) > 0;

	return orient(previous, cutter->at, next) > 0
			   ? clears_arriving && clears_leaving
			   : clears_arriving || clears_leaving;
}

static void
consider_edge(const Cutter *cutter, uint32_t edge, Landing *best)
{
	const Vertex ends[] = {edge_start(&cutter->graph, edge),
						   edge_end(&cutter->graph, edge)};
	const Vertex from = step_to(cutter, ends[0]);
	const Vertex to = step_to(cutter, ends[1]);
	const double share = nearest_share(from, to);
	const bool is_at_end = share == 0 || share == 1;
	Vertex direction = share == 0 ? from : to;
	double distance = step_length(direction);

	if (orient(ends[0], ends[1], cutter->at) <= 0)
		return;
	if (is_at_end)
		direction = unit_step(direction);
	else
	{
		/* In a sliver, the step to the nearest point is mostly rounding. */
		const Vertex normal = left_of(edge_direction(cutter, edge));

		direction = (Vertex){-normal.x, -normal.y};
		distance = fabs(step_dot(from, normal));
	}
	if ((distance < best->distance ||
		 (distance == best->distance && edge < best->edge)) &&
		step_dot(direction, cutter->ahead) >= COS_45_DEGREES &&
		(!is_at_end || leads_into_face(cutter, ends[share == 1])))
		*best = (Landing){edge, share, distance};
}

static Landing
find_landing(Cutter *cutter)
{
	Landing best = {GRAPH_NONE, 0, cutter->limit};
	NearestBoxSearch search;
	uint32_t item;

	boxtree_nearest_search(&cutter->tree, &search);
	for (size_t step = 0; boxtree_nearest_next(&search, best.distance,
											   distance_ahead, cutter, &item);
		 step++)
	{
		host_poll_at(cutter->host, step);
		consider_edge(cutter, cutter->border.items[item], &best);
	}
	return best;
}

static uint32_t
previous_edge(const Graph *graph, uint32_t edge)
{
	const GraphNode *node = graph_origin(graph, edge);
	const uint32_t rank = graph->half_edges.items[edge].rank;

	return graph->around.items[node->first + (rank + 1) % node->degree] ^ 1;
}

static void
cut_ahead(Cutter *cutter, Vertex ahead)
{
	const Graph *graph = &cutter->graph;
	Landing landing;
	Vertex end;

	cutter->ahead = ahead;
	landing = find_landing(cutter);
	if (landing.edge == GRAPH_NONE)
		return;

	end = edge_start(graph, landing.edge ^ (landing.share > 0.5));
	if (landing.share > 0 && landing.share < 1 &&
		!(step_length(step_to(cutter, end)) <=
			  lesser(VERTEX_DETOUR * landing.distance,
					 cutter->search->tolerance) &&
		  leads_into_face(cutter, end)))
		end = point_behind(cutter, landing.edge, landing.share, cutter->at);
	add_cut(cutter, cutter->at, end, landing.distance);

	/* The two sides of a strip run opposite ways. */
	cut_wedge(cutter, cutter->leaving,
			  landing.share == 0 ? previous_edge(graph, landing.edge)
								 : landing.edge);
	cut_wedge(cutter, cutter->arriving,
			  landing.share == 1 ? graph_next(graph, landing.edge)
								 : landing.edge);
}

/* Cuts from the vertex at which an edge ends. */
static void
cut_from_vertex(Cutter *cutter, uint32_t edge)
{
	Vertex in;
	Vertex out;

	cutter->at = edge_end(&cutter->graph, edge);
	cutter->scale = gauge_scale(&cutter->search->gauge, cutter->at);
	cutter->arriving = edge;
	cutter->leaving = graph_next(&cutter->graph, edge);
	in = edge_direction(cutter, cutter->arriving);
	out = edge_direction(cutter, cutter->leaving);

	if (orient(edge_start(&cutter->graph, edge), cutter->at,
			   edge_end(&cutter->graph, cutter->leaving)) <= 0 &&
		step_dot(in, out) < COS_45_DEGREES)
	{
		cut_ahead(cutter, left_of(in));
		cut_ahead(cutter, left_of(out));
	}
	else if (step_dot(in, out) < -COS_30_DEGREES)
		cut_wedge(cutter, cutter->arriving, cutter->leaving);
	else
		cut_ahead(cutter,
				  left_of(unit_step((Vertex){in.x + out.x, in.y + out.y})));
}

static void
index_border(Cutter *cutter)
{
	boxtree_start(&cutter->tree,
				  cutter->host->resize(cutter->host, cutter->tree.nodes,
									   boxtree_size(cutter->border.count)));
	for (size_t i = 0; i < cutter->border.count; i++)
		boxtree_add(
			&cutter->tree,
			box_of_segment(edge_start(&cutter->graph, cutter->border.items[i]),
						   edge_end(&cutter->graph, cutter->border.items[i])));
	boxtree_finish(&cutter->tree);
}

static void
cut_face(Cutter *cutter, uint32_t face)
{
	const GapSearch *search = cutter->search;

	cutter->border.count = 0;
	append_face_edges(&cutter->graph, face, &cutter->border);
	if (cutter->border.count == 0)
		return;
	index_border(cutter);
	cutter->limit = search->tolerance;
	if (face != OUTER_FACE &&
		gauge_width_bounds(&search->gauge, &cutter->graph, cutter->border)
				.least <= search->tolerance)
		cutter->limit *= ROUND_GAP_LENGTHS;

	for (size_t i = 0; i < cutter->border.count; i++)
	{
		host_poll_at(cutter->host, i);
		if (edge_is_in_scope(search, &cutter->graph, cutter->border.items[i]))
			cut_from_vertex(cutter, cutter->border.items[i]);
	}
}

static Prepared *
prepare_cuts(Host *host, const GapCut *cuts, size_t count, int32_t srid)
{
	Chain *chains = host_allocate(host, count * sizeof(Chain));
	Prepared *lines;

	for (uint32_t i = 0; i < count; i++)
		chains[i] = (Chain){cuts[i].ends, .segments = 1, .element = i + 1,
							.member = i + 1};
	lines = prepare_parts(host, &(PreparedParts){srid, chains, count});
	host_release(host, chains);
	return lines;
}

Cuts
find_cuts(const GapSearch *search, Prepared *outline)
{
	Host *host = search->gauge.host;
	Cutter cutter = {search, host, graph_build(host, &outline, 1)};

	for (uint32_t face = 0; face < cutter.graph.faces.count; face++)
	{
		host_poll_at(host, face);
		if (graph_face_cover(&cutter.graph, face).count == 0)
			cut_face(&cutter, face);
	}
	host_release(host, cutter.tree.nodes);
	host_release(host, cutter.border.items);
	graph_free(&cutter.graph);
	if (cutter.cuts.list.count > 0)
		cutter.cuts.lines =
			prepare_cuts(host, cutter.cuts.list.items, cutter.cuts.list.count,
						 outline->srid);
	return cutter.cuts;
}
