/*
 * snap_builder.c
 *	  Prepares a snapped shape from the original and its routes.
 *
 * To copy a country for each road on its border would cost far more than to
 * relate them.  So a large shape is clipped, much as by JTS's RingClipper but
 * with no new vertex in the window: what lies outside is replaced by a detour
 * along a frame, and one more ring round the frame puts the depth right.
 */
#include "snap/snap_builder.h"

#include "geometry/orientation.h"
#include "prepared/point_locator.h"

/* A smaller shape is copied whole. */
#define CLIP_LEAST_ITEMS 4

typedef struct SnapBuilder
{
	Host *host;
	const SnapSites *sites;
	Prepared *shape;
	const SnapRoutes *routes;
	size_t next_route;
	bool has_paths;

	Box window;
	bool clips;
	Vertex frame[4]; /* anticlockwise from the lower left */
	int depth;		 /* so far, at the window's lower left corner */

	ARRAY(Chain) chains;
	ARRAY(PointOrEndpoint) points;
	ARRAY(Vertex) path; /* of the chain being built */
} SnapBuilder;

static void
add_point(SnapBuilder *builder, Vertex at, uint32_t ends)
{
	*ARRAY_PUSH(builder->host, builder->points) = (PointOrEndpoint){at, ends};
}

static inline void
extend_path(SnapBuilder *builder, Vertex to)
{
	if (builder->path.count == 0 ||
		!vertex_equal(to, builder->path.items[builder->path.count - 1]))
		*ARRAY_PUSH(builder->host, builder->path) = to;
}

static void
reverse_vertices(Vertex *vertices, size_t count)
{
	for (size_t i = 0, j = count - 1; i < j; i++, j--)
	{
		const Vertex swapped = vertices[i];

		vertices[i] = vertices[j];
		vertices[j] = swapped;
	}
}

/* Makes a chain of the path, which is of the same kind as the original. */
static void
end_path(SnapBuilder *builder, const Chain *original)
{
	const size_t count = builder->path.count;
	Chain chain = *original;

	builder->path.count = 0;
	if (count < 2)
		return;

	/* With the area always on the left, a path starts wherever one ends. */
	if (builder->has_paths && chain.winding < 0)
	{
		reverse_vertices(builder->path.items, count);
		chain.winding = -chain.winding;
	}
	chain.vertices =
		host_copy(builder->host, builder->path.items, count * sizeof(Vertex));
	chain.segments = (uint32_t) count - 1;
	chain.is_copy = true;
	chain.is_hole &= !builder->has_paths && !builder->clips;
	*ARRAY_PUSH(builder->host, builder->chains) = chain;
}

static void
add_chain(SnapBuilder *builder, const Vertex *vertices, size_t count,
		  int winding)
{
	for (size_t i = 0; i < count; i++)
		extend_path(builder, vertices[i]);
	end_path(builder, &(Chain){.winding = winding});
}

/* Counts a segment as the ray from the window's corner does. */
static inline void
count_crossing(SnapBuilder *builder, Vertex from, Vertex to, int winding)
{
	const Vertex corner = {builder->window.xmin, builder->window.ymin};
	const int rise = (to.y > corner.y) - (from.y > corner.y);

	if (rise != 0 && orient(from, to, corner) == rise)
		builder->depth += rise * winding;
}

/* A corner that a vertex outside the window can reach without entering it. */
static int
frame_corner_for(const SnapBuilder *builder, Vertex outside)
{
	return outside.x < builder->window.xmin || outside.y < builder->window.ymin
			   ? 0
			   : 2;
}

/* Leads a ring from one of its vertices to another, around the window. */
static void
add_detour(SnapBuilder *builder, Vertex from, Vertex to, int winding)
{
	const int last = frame_corner_for(builder, to);

	for (int corner = frame_corner_for(builder, from);;
		 corner = (corner + 1) % 4)
	{
		extend_path(builder, builder->frame[corner]);
		count_crossing(builder, from, builder->frame[corner], winding);
		from = builder->frame[corner];
		if (corner == last)
			break;
	}
	extend_path(builder, snap_site_of(builder->sites, to));
	count_crossing(builder, from, to, winding);
}

static void
add_route(SnapBuilder *builder, const Route *route, const Chain *chain)
{
	const RouteVertex *vertices =
		&builder->routes->vertices.items[route->first];

	for (size_t i = 0; i < route->count; i++)
	{
		extend_path(builder, vertices[i].at);

		/* The engine looks for crossings only between different paths. */
		if (vertices[i].starts_collapse ||
			(builder->routes->may_overlap && chain->winding != 0))
		{
			end_path(builder, chain);
			if (!vertices[i].starts_collapse)
				extend_path(builder, vertices[i].at);
		}
	}
}

static void
add_run(SnapBuilder *builder, uint32_t item, const Chain *chain)
{
	const Run *run = &builder->shape->runs[item];
	const Route *routes = builder->routes->routes.items;
	const size_t route_count = builder->routes->routes.count;

	for (uint32_t i = 0; i < run->segments; i++)
	{
		const size_t number = (size_t) item * RUN_SEGMENTS + i;

		while (builder->next_route < route_count &&
			   routes[builder->next_route].number < number)
			builder->next_route++;
		if (builder->next_route < route_count &&
			routes[builder->next_route].number == number)
			add_route(builder, &routes[builder->next_route], chain);
		else
		{
			extend_path(builder, run->vertices[i]);
			extend_path(builder, run->vertices[i + 1]);
		}
		if (builder->clips && chain->winding != 0)
			count_crossing(builder, run->vertices[i], run->vertices[i + 1],
						   chain->winding);
	}
}

/* Outside the window, other lines that end there may be missing. */
static void
add_line_end(SnapBuilder *builder, Vertex end)
{
	if (box_covers_vertex(builder->window, end))
		add_point(builder, snap_site_of(builder->sites, end), 1);
}

/* Adds a chain's runs in the window.  Returns false if it is the last. */
static bool
add_chain_runs(SnapBuilder *builder, BoxSearch *search, uint32_t *item)
{
	const Run *runs = builder->shape->runs;
	const uint32_t number = runs[*item].chain;
	const Chain *chain = &builder->shape->chains[number];
	const size_t chains_before = builder->chains.count;
	const Vertex *first = runs[*item].vertices;
	const Vertex *last = first;
	bool has_next;

	do
	{
		const Run *run = &runs[*item];

		host_poll_at(builder->host, *item);
		if (run->vertices != last && chain->winding != 0)
			add_detour(builder, *last, run->vertices[0], chain->winding);
		else if (run->vertices != last)
			end_path(builder, chain);
		add_run(builder, *item, chain);
		last = run->vertices + run->segments;
		has_next = boxtree_next(search, item);
	} while (has_next && runs[*item].chain == number);

	if (builder->clips && chain->winding != 0 && !vertex_equal(*last, *first))
		add_detour(builder, *last, *first, chain->winding);
	end_path(builder, chain);

	/* What has shrunk to a point stays as one, unless something hides it. */
	if (builder->chains.count == chains_before)
		add_point(builder, snap_site_of(builder->sites, *first), 0);
	else if (chain->winding == 0)
	{
		add_line_end(builder, chain->vertices[0]);
		add_line_end(builder, chain->vertices[chain->segments]);
	}
	return has_next;
}

/* An edge with no winding left is a line. */
static void
add_collapses(SnapBuilder *builder, const CollapsedEdges *collapsed)
{
	for (size_t i = 0; i < collapsed->count; i++)
	{
		const RouteEdge *edge = &collapsed->items[i];

		host_poll_at(builder->host, i);
		add_chain(builder, edge->ends, 2, edge->winding);
		for (int end = 0; end < 2 && edge->winding == 0; end++)
			add_point(builder, edge->ends[end], 1);
	}
}

/* Adds the point members, and returns whether any of them moves. */
static bool
add_points(SnapBuilder *builder)
{
	const Prepared *shape = builder->shape;
	const PointOrEndpoint *end = shape->points + shape->point_count;
	bool moves = false;

	for (const PointOrEndpoint *point =
			 prepared_points_from(shape, builder->window.xmin);
		 point < end && point->at.x <= builder->window.xmax; point++)
	{
		host_poll_at(builder->host, (size_t) (end - point));
		if (point->ends == 0 && box_covers_vertex(builder->window, point->at))
		{
			const Vertex site = snap_site_of(builder->sites, point->at);

			add_point(builder, site, 0);
			moves |= !vertex_equal(site, point->at);
		}
	}
	return moves;
}

/* The frame stands for all that was left out: relate sees it by its box. */
static void
add_frame(SnapBuilder *builder, BoundaryRule rule)
{
	Prepared *shape = builder->shape;
	const Vertex *frame = builder->frame;
	const Vertex corner = {builder->window.xmin, builder->window.ymin};

	if (shape->dimension == 2)
	{
		const int missing =
			locate_vertex(builder->host, shape, corner).depth - builder->depth;

		if (missing != 0)
			add_chain(builder,
					  (const Vertex[]){frame[0], frame[1], frame[2], frame[3],
									   frame[0]},
					  5, missing);
		else
			add_chain(builder, (const Vertex[]){frame[0], frame[1], frame[0]},
					  3, 1);
	}
	if (!box_covers(builder->window, shape->line_box))
		add_chain(builder, frame, 2, 0);
	if (!box_covers(builder->window, shape->point_box))
		add_point(builder, frame[2], 0);
	if (!box_covers(builder->window, prepared_end_box(shape, rule)))
		add_point(builder, frame[0], rule == BOUNDARY_MULTIVALENT ? 2 : 1);
}

/* Outside the window the shape must keep its dimension, and its ends. */
static void
choose_window(SnapBuilder *builder, const CollapsedEdges *collapsed, Box clip)
{
	const Prepared *shape = builder->shape;
	const double margin = 4 * builder->sites->snap;
	Box window;
	Box frame;

	if (shape->needs_union ||
		shape->tree.count + shape->point_count / RUN_SEGMENTS <
			CLIP_LEAST_ITEMS)
		return;
	for (size_t i = 0; i < collapsed->count; i++)
		clip = box_union(clip, box_of_segment(collapsed->items[i].ends[0],
											  collapsed->items[i].ends[1]));
	window = box_expand(clip, margin);
	frame = box_expand(window, margin);
	if (box_covers(window, shape->box) || frame.xmin == -DBL_MAX ||
		frame.ymin == -DBL_MAX || frame.xmax == DBL_MAX ||
		frame.ymax == DBL_MAX)
		return;

	builder->clips = true;
	builder->window = window;
	builder->frame[0] = (Vertex){frame.xmin, frame.ymin};
	builder->frame[1] = (Vertex){frame.xmax, frame.ymin};
	builder->frame[2] = (Vertex){frame.xmax, frame.ymax};
	builder->frame[3] = (Vertex){frame.xmin, frame.ymax};
}

Prepared *
snap_build(const SnapSites *sites, int shape, const SnapRoutes *routes,
		   const CollapsedEdges *collapsed, const SnapClip *clip)
{
	Prepared *snapped = sites->indexes[shape].shape;
	SnapBuilder builder = {.host = sites->host,
						   .sites = sites,
						   .shape = snapped,
						   .routes = routes,
						   .has_paths = snapped->has_paths ||
										collapsed->count > 0 ||
										routes->may_overlap,
						   .window = {-DBL_MAX, -DBL_MAX, DBL_MAX, DBL_MAX}};

	if (!routes->moves && box_is_empty(snapped->point_box))
		return snapped;
	if (clip != NULL)
		choose_window(&builder, collapsed, clip->box);
	if (add_points(&builder) || routes->moves)
	{
		BoxSearch search;
		uint32_t item;

		boxtree_search(&snapped->tree, builder.window, &search);
		if (boxtree_next(&search, &item))
		{
			while (add_chain_runs(&builder, &search, &item))
				continue;
		}
		add_collapses(&builder, collapsed);
		if (builder.clips)
			add_frame(&builder, clip->rule);
		snapped = prepare_parts(
			builder.host,
			&(PreparedParts){snapped->srid, builder.chains.items,
							 builder.chains.count, builder.points.items,
							 builder.points.count, snapped->needs_union,
							 builder.has_paths});
	}
	host_release(builder.host, builder.chains.items);
	host_release(builder.host, builder.points.items);
	host_release(builder.host, builder.path.items);
	return snapped;
}
