/*
 * gauge.h
 *	  Measures the small faces of a planar graph in a metric's unit.
 */
#ifndef DE9IM_GAUGE_H
#define DE9IM_GAUGE_H

#include "geometry/orientation.h"
#include "graph/graph.h"
#include "measure/nearest.h"
#include "metric/metric.h"

/* Metric.reach is as precise as this. */
#define REACH_PRECISION 1.01

typedef struct Gauge
{
	Host *host;
	const Metric *metric;
	Chart *chart; /* the graph is in it; NULL if the metric needs none */
} Gauge;

/* Near one place, it turns a step in coordinates into one in the unit. */
typedef struct LocalScale
{
	double xx;
	double xy;
	double yy;
} LocalScale;

extern LocalScale gauge_scale(const Gauge *gauge, Vertex at);

static inline Vertex
scaled_step(LocalScale scale, Vertex from, Vertex to)
{
	const Vertex step = {to.x - from.x, to.y - from.y};

	return (Vertex){scale.xx * step.x + scale.xy * step.y, scale.yy * step.y};
}

/* The inverse: where such a step leads. */
static inline Vertex
take_step(LocalScale scale, Vertex from, Vertex step)
{
	const double y = step.y / scale.yy;

	return (Vertex){from.x + (step.x - scale.xy * y) / scale.xx, from.y + y};
}

static inline double
step_dot(Vertex a, Vertex b)
{
	return a.x * b.x + a.y * b.y;
}

static inline double
step_cross(Vertex a, Vertex b)
{
	return a.x * b.y - a.y * b.x;
}

static inline double
step_length(Vertex step)
{
	return sqrt(step_dot(step, step));
}

/* How far along a segment, from 0 to 1, it is nearest to the origin. */
static inline double
nearest_share(Vertex from, Vertex to)
{
	return projection_share(vertex_step(from, to), (Vertex){-from.x, -from.y});
}

/* In coordinates: more than rounding can move a vertex that is here. */
static inline double
rounding_at(Vertex at)
{
	return 0x1p-49 * greater(fabs(at.x), fabs(at.y));
}

static inline Vertex
edge_start(const Graph *graph, uint32_t half_edge)
{
	return graph_origin(graph, half_edge)->at;
}

static inline Vertex
edge_end(const Graph *graph, uint32_t half_edge)
{
	return edge_start(graph, half_edge ^ 1);
}

/* Infinite if it is out of range. */
extern double gauge_distance(const Gauge *gauge, Vertex at,
							 LineSegment segment);

extern double gauge_length(const Gauge *gauge, const Graph *graph,
						   uint32_t half_edge);

typedef ARRAY(uint32_t) NumberList;

/* Adds the half-edges around a face. */
extern void append_face_edges(const Graph *graph, uint32_t face,
							  NumberList *edges);

/* Cheap bounds on the diameter of the largest circle within a border. */
typedef struct WidthBounds
{
	double least; /* unless the border has many holes */
	double greatest;
} WidthBounds;

extern WidthBounds gauge_width_bounds(const Gauge *gauge, const Graph *graph,
									  NumberList border);

/* The faces as a shape of the metric's own. */
extern StoredShape gauge_extract(const Gauge *gauge, Graph *graph,
								 const uint32_t *faces, size_t count,
								 int32_t srid);

/*
 * Metric.reach from the faces to the target, or to their own border if NULL.
 */
extern double gauge_reach(const Gauge *gauge, Graph *graph,
						  const uint32_t *faces, size_t count,
						  const Prepared *target);

#endif /* DE9IM_GAUGE_H */
