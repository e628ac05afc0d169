/*
 * unproject.c
 *	  Takes planar shapes from a chart back to the sphere.
 */
#include "sphere/unproject.h"

#include "graph/derive.h"
#include "graph/overlay.h"

typedef ARRAY(Vertex) DegreesPath;

static int
compare_charted(const void *a, const void *b, void *context)
{
	const ChartedVertex *first = a;
	const ChartedVertex *second = b;
	int order = vertex_compare(first->planar, second->planar);

	if (order == 0)
		order = (int) first->is_bend - (int) second->is_bend;
	return order != 0 ? order
					  : vertex_compare(first->degrees, second->degrees);
}

/* The first of the chart's vertices that is not before this one. */
static const ChartedVertex *
first_charted_from(Chart *chart, Vertex least)
{
	size_t low = 0;
	size_t high = chart->vertices.count;

	if (chart->sorted_count != high)
		ARRAY_SORT(chart->host, chart->vertices, compare_charted, NULL);
	chart->sorted_count = high;
	while (low < high)
	{
		const size_t middle = low + (high - low) / 2;

		if (vertex_compare(chart->vertices.items[middle].planar, least) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low < chart->vertices.count ? &chart->vertices.items[low] : NULL;
}

/* A vertex that the chart did not make, such as a crossing, is no bend. */
static ChartedVertex
look_up(Chart *chart, Vertex planar)
{
	const ChartedVertex *known = first_charted_from(chart, planar);
	const bool is_known = known != NULL && vertex_equal(known->planar, planar);

	if (is_known && !known->is_bend)
		return *known;
	return (ChartedVertex){
		planar, degrees_of_vector(chart_vector_at(chart, planar)), is_known};
}

Vertex
chart_unproject_vertex(Chart *chart, Vertex planar)
{
	return look_up(chart, planar).degrees;
}

static double
metres_from_arc(Vertex from, Vertex to, Vertex degrees)
{
	return EARTH_RADIUS * arc_distance(vector_of_degrees(from),
									   vector_of_degrees(to),
									   vector_of_degrees(degrees));
}

/* The caller releases the items.  A ring does not start at a bend. */
static DegreesPath
unproject_path(Chart *chart, const Vertex *planar, size_t count, bool is_ring)
{
	const size_t period = is_ring && count > 1 ? count - 1 : count;
	DegreesPath path = {0};
	size_t start = 0;

	while (is_ring && start + 1 < period &&
		   look_up(chart, planar[start]).is_bend)
		start++;
	for (size_t i = 0; i < count; i++)
	{
		const ChartedVertex vertex =
			look_up(chart, planar[(start + i) % period]);
		ChartedVertex next = vertex;

		host_poll_at(chart->host, i);
		for (size_t j = i + 1; next.is_bend && j < count; j++)
			next = look_up(chart, planar[(start + j) % period]);
		if (i == 0 ||
			!(vertex_equal(vertex.degrees, path.items[path.count - 1]) ||
			  (vertex.is_bend && i + 1 < count &&
			   metres_from_arc(path.items[path.count - 1], next.degrees,
							   vertex.degrees) < chart->bend_tolerance)))
			*ARRAY_PUSH(chart->host, path) = vertex.degrees;
	}
	return path;
}

static bool
is_all_frame(const Vertex *planar, size_t count)
{
	for (size_t i = 0; i < count; i++)
	{
		if (!chart_is_frame(planar[i]))
			return false;
	}
	return true;
}

Prepared *
chart_unproject_prepared(Chart *chart, const Prepared *planar)
{
	Host *host = chart->host;
	Anchor anchor = {vector_scale(chart->up, -1), 0};
	ARRAY(Chain) chains = {0};
	ARRAY(PointOrEndpoint) points = {0};
	Prepared *shape;

	for (uint32_t i = 0; i < planar->chain_count; i++)
	{
		Chain chain = planar->chains[i];
		const size_t count = (size_t) chain.segments + 1;
		DegreesPath path;

		if (is_all_frame(chain.vertices, count))
		{
			anchor.depth += chain.winding;
			continue;
		}
		path = unproject_path(chart, chain.vertices, count, false);
		chain.vertices = path.items;
		chain.segments = (uint32_t) path.count - 1;
		chain.is_copy = true;
		if (chain.segments > 0)
			*ARRAY_PUSH(host, chains) = chain;
		else
			host_release(host, path.items);
	}
	for (uint32_t i = 0; i < planar->point_count; i++)
	{
		host_poll_at(host, i);
		*ARRAY_PUSH(host, points) = (PointOrEndpoint){
			chart_unproject_vertex(chart, planar->points[i].at),
			planar->points[i].ends};
	}

	shape = prepare_parts(
		host, &(PreparedParts){chart->srid, chains.items, chains.count,
							   points.items, points.count, planar->needs_union,
							   planar->has_paths});
	spherical_build(shape);
	shape->spherical->anchor = anchor;
	shape->spherical->cap.radius = M_PI;
	host_release(host, chains.items);
	host_release(host, points.items);
	return shape;
}

/* The members of a collection that is being written. */
typedef struct Unprojection
{
	Chart *chart;
	Builder builder;
	size_t count;
	bool has_split;
} Unprojection;

static const Vertex *
polygon_ring(const Element *polygon, uint32_t ring, const Vertex *previous)
{
	return ring == 0 ? (const Vertex *) polygon->ordinates
					 : previous + polygon->ring_sizes[ring - 1];
}

double
chart_ring_area(const Chart *chart, const Vertex *ring, size_t count)
{
	Vector from = vector_normalize(chart_vector_at(chart, ring[0]));
	double area = 0;

	if (is_all_frame(ring, count))
		return 4 * M_PI;
	for (size_t i = 1; i < count; i++)
	{
		const Vector to = vector_normalize(chart_vector_at(chart, ring[i]));

		host_poll_at(chart->host, i);
		area += triangle_area(chart->up, from, to);
		from = to;
	}

	return fabs(area);
}

static void
write_ring(Unprojection *output, const Vertex *ring, size_t count)
{
	const DegreesPath path = unproject_path(output->chart, ring, count, true);

	builder_add_ring(&output->builder, path.items, path.count);
	host_release(output->chart->host, path.items);
}

static void
write_polygon(Unprojection *output, const Element *polygon, uint32_t shell)
{
	const size_t opened = builder_open(&output->builder, SHAPE_POLYGON);
	size_t rings = 0;

	for (int wants_shell = 1; wants_shell >= 0; wants_shell--)
	{
		const Vertex *ring = NULL;

		for (uint32_t i = 0; i < polygon->count; i++)
		{
			ring = polygon_ring(polygon, i, ring);
			if ((i == shell) == wants_shell &&
				!is_all_frame(ring, polygon->ring_sizes[i]))
			{
				write_ring(output, ring, polygon->ring_sizes[i]);
				rings++;
			}
		}
	}
	builder_close(&output->builder, opened, rings);
	output->count++;
}

/*
 * The ring that has the polygon on its smaller side.  Returns the number of
 * rings if there is none, or if one has no smaller side.
 */
static uint32_t
find_shell(const Chart *chart, const Element *polygon)
{
	const Vertex *ring = NULL;
	uint32_t shell = polygon->count;

	for (uint32_t i = 0; i < polygon->count; i++)
	{
		double excess;

		ring = polygon_ring(polygon, i, ring);
		excess =
			chart_ring_area(chart, ring, polygon->ring_sizes[i]) - 2 * M_PI;
		if (fabs(excess) <= NEAR_HALF_SPHERE)
			return polygon->count;
		if ((excess > 0) == (i > 0) && shell == polygon->count)
			shell = i;
	}
	return shell;
}

/* A quarter of the plane, which is a lune of 90 degrees. */
static StoredShape
build_quadrant(Host *host, int number)
{
	const double x = number & 1 ? 1 : -1;
	const double y = number & 2 ? 1 : -1;
	Builder builder = builder_start(host, 0);
	const size_t opened = builder_open(&builder, SHAPE_POLYGON);

	/* The vertices at r = 4 are 90 degrees out, so no edge joins antipodes. */
	builder_add_ring(&builder,
					 (const Vertex[]){{0, 0},
									  {x * 4 * EARTH_RADIUS, 0},
									  {x * CHART_FRAME, 0},
									  {x * CHART_FRAME, y * CHART_FRAME},
									  {0, y * CHART_FRAME},
									  {0, y * 4 * EARTH_RADIUS},
									  {0, 0}},
					 7);
	builder_close(&builder, opened, 1);
	return builder_finish(&builder);
}

static void
write_in_quadrants(Unprojection *output, const Shape *shape,
				   const Element *polygon)
{
	Host *host = output->chart->host;
	const StoredShape stored = derive_element(host, 0, shape, polygon);
	Prepared *whole = prepare_stored(host, stored);

	for (int i = 0; i < 4; i++)
	{
		const StoredShape quadrant = build_quadrant(host, i);
		Prepared *cutter = prepare_stored(host, quadrant);
		const StoredShape cut = overlay_cells(
			host, whole, cutter, BOUNDARY_MOD2, CELL_BIT(CELL_II));
		const Shape pieces = stored_shape_view(cut);
		ShapeCursor cursor = shape_walk(&pieces);
		Element piece;

		while (shape_next(&cursor, &piece))
		{
			if (piece.type == SHAPE_POLYGON && piece.count > 0)
				write_polygon(output, &piece, 0);
		}
		host_release(host, cut.bytes);
		prepared_free(cutter);
		host_release(host, quadrant.bytes);
	}
	prepared_free(whole);
	host_release(host, stored.bytes);
	output->has_split = true;
}

static void
write_element(Unprojection *output, const Shape *shape, const Element *element)
{
	const Vertex *vertices = (const Vertex *) element->ordinates;

	if (element->type == SHAPE_POLYGON && element->vertex_count > 0)
	{
		const uint32_t shell =
			output->chart->clips ? 0 : find_shell(output->chart, element);

		if (shell < element->count)
			write_polygon(output, element, shell);
		else
			write_in_quadrants(output, shape, element);
	}
	else if (!is_all_frame(vertices, element->vertex_count))
	{
		const DegreesPath path = unproject_path(
			output->chart, vertices, element->count,
			element->count > 1 &&
				vertex_equal(vertices[0], vertices[element->count - 1]));

		if (path.count == 1)
			builder_add_point(&output->builder, path.items[0]);
		else
			builder_add_line(&output->builder, path.items, path.count);
		host_release(output->chart->host, path.items);
		output->count++;
	}
}

StoredShape
chart_unproject(Chart *chart, StoredShape planar)
{
	const Shape shape = stored_shape_view(planar);
	Unprojection output = {chart, builder_start(chart->host, chart->srid)};
	const size_t opened = builder_open(&output.builder, SHAPE_COLLECTION);
	ShapeCursor cursor = shape_walk(&shape);
	Element element;
	StoredShape collection;
	StoredShape simplest;
	Shape view;

	for (size_t step = 0; shape_next(&cursor, &element); step++)
	{
		host_poll_at(chart->host, step);
		write_element(&output, &shape, &element);
	}
	builder_close(&output.builder, opened, output.count);
	collection = builder_finish(&output.builder);
	if (output.has_split || output.count == 0)
		return collection;

	view = stored_shape_view(collection);
	simplest = derive_at_least(chart->host, &view, 0);
	host_release(chart->host, collection.bytes);
	return simplest;
}
