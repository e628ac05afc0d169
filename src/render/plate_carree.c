/*
 * plate_carree.c
 *	  Draws great-circle arcs in the equirectangular projection, by adaptive
 *	  bisection.
 */
#include "render/plate_carree.h"

#include "metric/metric.h"
#include "sphere/vector.h"

/* A longer arc is always cut: it may be an S that its middle does not show. */
#define LONGEST_DEGREES 4

#define MAX_STRAY_PIXELS 0.25

/* An arc over a pole never becomes straight. */
#define MAX_DEPTH 24

typedef struct Tracer
{
	Host *host;
	const View *view;
	ARRAY(Vertex) vertices;
	Box box;
} Tracer;

static double
longitude_near(double longitude, double meridian)
{
	return longitude + FULL_TURN * round((meridian - longitude) / FULL_TURN);
}

Box
box_near_meridian(Box box, double meridian)
{
	const double middle = box.xmin / 2 + box.xmax / 2;
	const double shift = FULL_TURN * round((meridian - middle) / FULL_TURN);

	if (box_is_empty(box))
		return box;
	return (Box){box.xmin + shift, box.ymin, box.xmax + shift, box.ymax};
}

static Vertex
last_vertex(const Tracer *tracer)
{
	return tracer->vertices.items[tracer->vertices.count - 1];
}

static void
add_vertex(Tracer *tracer, Vertex vertex)
{
	*ARRAY_PUSH(tracer->host, tracer->vertices) = vertex;
	tracer->box = box_union(tracer->box, box_of_vertex(vertex));
}

static Vertex
arc_middle(Vertex from, Vertex to)
{
	return degrees_of_vector(
		vector_add(vector_of_degrees(from), vector_of_degrees(to)));
}

/* Whether the view would show that the straight line is not the arc. */
static bool
strays_visibly(const View *view, Vertex from, Vertex to, double extent)
{
	const Box box = box_of_segment(from, to);
	const double pixel = view_width(view) / view->width;
	Vertex middle;

	if (extent < pixel ||
		!view_shows(view, box_near_meridian(
							  (Box){box.xmin - extent, box.ymin - extent,
									box.xmax + extent, box.ymax + extent},
							  view_middle(view).x)))
		return false;
	middle = arc_middle(from, to);
	return hypot(longitude_near(middle.x, from.x) - (from.x + to.x) / 2,
				 middle.y - (from.y + to.y) / 2) > MAX_STRAY_PIXELS * pixel;
}

static void
add_arc(Tracer *tracer, Vertex to, int depth)
{
	const Vertex from = last_vertex(tracer);
	const Vertex end = {longitude_near(to.x, from.x), to.y};
	const double extent = greater(fabs(end.x - from.x), fabs(end.y - from.y));

	if (depth < MAX_DEPTH &&
		(extent > LONGEST_DEGREES ||
		 (tracer->view != NULL &&
		  strays_visibly(tracer->view, from, end, extent))))
	{
		add_arc(tracer, arc_middle(from, end), depth + 1);
		add_arc(tracer, to, depth + 1);
	}
	else
		add_vertex(tracer, end);
}

static bool
is_pole(Vertex vertex)
{
	return fabs(vertex.y) == 90;
}

/* A pole is a whole side of the map, which an edge meets on its meridian. */
static void
add_edge(Tracer *tracer, Vertex to)
{
	const Vertex from = last_vertex(tracer);

	if (is_pole(to))
		add_vertex(tracer, (Vertex){from.x, to.y});
	else if (is_pole(from))
	{
		add_vertex(tracer, (Vertex){longitude_near(to.x, from.x), from.y});
		add_vertex(tracer, (Vertex){last_vertex(tracer).x, to.y});
	}
	else
		add_arc(tracer, to, 0);
}

/* A ring around a pole ends a turn from its start, and is closed along it. */
static void
close_ring(Tracer *tracer, const Chain *ring)
{
	const Vertex first = tracer->vertices.items[0];
	const Vertex last = last_vertex(tracer);
	const bool area_is_north = (last.x > first.x) == (ring->winding > 0);
	const double pole = is_pole(first)					 ? first.y
						: area_is_north != ring->is_hole ? 90
														 : -90;

	if (last.x == first.x)
		return;
	add_vertex(tracer, (Vertex){last.x, pole});
	add_vertex(tracer, (Vertex){first.x, pole});
	add_vertex(tracer, first);
}

Chain
plate_carree_chain(Host *host, const Chain *chain, const View *view)
{
	const Vertex *vertices = chain->vertices;
	Tracer tracer = {host, view, .box = EMPTY_BOX};
	Chain flat = *chain;

	add_vertex(&tracer,
			   (Vertex){vertices[is_pole(vertices[0])].x, vertices[0].y});
	for (uint32_t i = 1; i <= chain->segments; i++)
	{
		host_poll_at(host, i);
		add_edge(&tracer, vertices[i]);
	}
	if (chain->winding != 0)
		close_ring(&tracer, chain);

	flat.vertices = tracer.vertices.items;
	flat.segments = tracer.vertices.count - 1;
	flat.box = tracer.box;
	return flat;
}

Vertex
drawn_vertex(const Prepared *shape, Vertex vertex, double meridian)
{
	if (!metric_of(shape->srid)->has_straight_edges)
		vertex.x = longitude_near(vertex.x, meridian);
	return vertex;
}

Box
drawn_chain_box(const Prepared *shape, const Chain *chain, double meridian)
{
	Chain flat;

	if (metric_of(shape->srid)->has_straight_edges)
		return chain->box;
	flat = plate_carree_chain(shape->host, chain, NULL);
	host_release(shape->host, (void *) flat.vertices);
	return box_near_meridian(flat.box, meridian);
}

Box
drawn_box(const Prepared *shape, double meridian)
{
	Box box = EMPTY_BOX;

	if (metric_of(shape->srid)->has_straight_edges)
		return shape->box;
	for (uint32_t i = 0; i < shape->chain_count; i++)
		box = box_union(box,
						drawn_chain_box(shape, &shape->chains[i], meridian));
	for (uint32_t i = 0; i < shape->point_count; i++)
		box = box_union(box, box_of_vertex(drawn_vertex(
								 shape, shape->points[i].at, meridian)));
	return box;
}
