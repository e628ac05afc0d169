/*
 * gauge.c
 *	  Measures the small faces of a planar graph in a metric's unit.
 */
#include "repair/gauge.h"

#include "graph/extract.h"
#include "sphere/unproject.h"

/* Of a chart's coordinates: a step over which its scale is even. */
#define CHART_STEP 0x1p-20

static Vector
chart_derivative(const Chart *chart, Vertex at, Vertex step)
{
	const Vector from = chart_vector_at(chart, at);
	const Vector to =
		chart_vector_at(chart, (Vertex){at.x + step.x, at.y + step.y});

	return vector_scale(
		vector_cross(from, to),
		EARTH_RADIUS /
			((step.x + step.y) * vector_length(from) * vector_length(to)));
}

static LocalScale
chart_scale(const Chart *chart, Vertex at)
{
	const double step = CHART_STEP * (EARTH_RADIUS + fabs(at.x) + fabs(at.y));
	const Vector x = chart_derivative(chart, at, (Vertex){step, 0});
	const Vector y = chart_derivative(chart, at, (Vertex){0, step});
	const double xx = vector_length(x);

	return (LocalScale){xx, vector_dot(x, y) / xx,
						vector_length(vector_cross(x, y)) / xx};
}

LocalScale
gauge_scale(const Gauge *gauge, Vertex at)
{
	Vertex metres;

	if (gauge->chart != NULL)
		return chart_scale(gauge->chart, at);
	if (!gauge->metric->in_metres)
		return (LocalScale){1, 0, 1};
	metres = lonlat_scale(at.y);
	return (LocalScale){metres.x, 0, metres.y};
}

double
gauge_distance(const Gauge *gauge, Vertex at, LineSegment segment)
{
	const LocalScale scale = gauge_scale(gauge, at);
	const Vertex from = scaled_step(scale, at, segment.from);
	const Vertex to = scaled_step(scale, at, segment.to);
	const Vertex nearest = interpolate(from, to, nearest_share(from, to));
	const double distance = fabs(nearest.x) + fabs(nearest.y) > 0x1p-500
								? step_length(nearest)
								: fabs(nearest.x) + fabs(nearest.y);

	return isnan(distance) ? INFINITY : distance;
}

double
gauge_length(const Gauge *gauge, const Graph *graph, uint32_t half_edge)
{
	const Vertex from = edge_start(graph, half_edge & ~1U);

	return step_length(scaled_step(gauge_scale(gauge, from), from,
								   edge_end(graph, half_edge & ~1U)));
}

void
append_face_edges(const Graph *graph, uint32_t face, NumberList *edges)
{
	uint32_t count;
	const uint32_t *cycles = graph_cycles(graph, face, &count);

	for (uint32_t i = 0; i < count; i++)
	{
		uint32_t edge = cycles[i];

		do
		{
			host_poll_at(graph->host, edges->count);
			*ARRAY_PUSH(graph->host, *edges) = edge;
			edge = graph_next(graph, edge);
		} while (edge != cycles[i]);
	}
}

/*
 * The area is at most the perimeter times the radius.  And the circle fits
 * between two lines that hold the border, such as those along its longest
 * edge.
 */
WidthBounds
gauge_width_bounds(const Gauge *gauge, const Graph *graph, NumberList border)
{
	const Vertex origin = edge_start(graph, border.items[0]);
	const LocalScale scale = gauge_scale(gauge, origin);
	Vertex axis = {0, 0};
	double twice_area = 0;
	double perimeter = 0;
	double longest = 0;
	double low = 0;
	double high = 0;

	for (size_t i = 0; i < border.count; i++)
	{
		const Vertex from = edge_start(graph, border.items[i]);
		const Vertex step =
			scaled_step(scale, from, edge_end(graph, border.items[i]));
		const double length = step_length(step);

		twice_area += step_cross(scaled_step(scale, origin, from), step);
		perimeter += length;
		if (length > longest)
		{
			longest = length;
			axis = (Vertex){step.x / length, step.y / length};
		}
	}
	if (!(longest > 0 && isfinite(twice_area) && isfinite(perimeter)))
		return (WidthBounds){0, INFINITY};
	for (size_t i = 0; i < border.count; i++)
	{
		const double offset =
			step_cross(axis, scaled_step(scale, origin,
										 edge_start(graph, border.items[i])));

		low = lesser(low, offset);
		high = greater(high, offset);
	}
	return (WidthBounds){lesser(twice_area / perimeter, high - low),
						 high - low};
}

StoredShape
gauge_extract(const Gauge *gauge, Graph *graph, const uint32_t *faces,
			  size_t count, int32_t srid)
{
	StoredShape planar;
	StoredShape geodetic;

	if (gauge->chart == NULL)
		return graph_extract(graph, faces, count, srid);
	planar = graph_extract(graph, faces, count, 0);
	geodetic = chart_unproject(gauge->chart, planar);
	host_release(graph->host, planar.bytes);
	return geodetic;
}

double
gauge_reach(const Gauge *gauge, Graph *graph, const uint32_t *faces,
			size_t count, const Prepared *target)
{
	const StoredShape stored = gauge_extract(gauge, graph, faces, count, 0);
	Prepared *part = prepare_any_stored(gauge->host, stored);
	const double reach = gauge->metric->reach(gauge->host, part,
											  target != NULL ? target : part);

	prepared_free(part);
	host_release(gauge->host, stored.bytes);
	return reach;
}
