/*
 * local_plane.h
 *	  Where an algorithm runs that needs straight edges: in the coordinates
 *	  themselves if they have those, or else in a chart.
 *
 * A chart shows shapes only within a few snaps of its focus.  Nothing is
 * freed, so give it a host that is soon reset.
 */
#ifndef DE9IM_LOCAL_PLANE_H
#define DE9IM_LOCAL_PLANE_H

#include "sphere/unproject.h"
#include "metric/metric.h"

typedef struct LocalPlane
{
	const Metric *metric; /* has straight edges */
	double snap;
	bool is_chart;
	Chart chart; /* not set unless is_chart */
} LocalPlane;

static inline bool
plane_start(const Metric *metric, double snap, LocalPlane *plane)
{
	plane->is_chart = !metric->has_straight_edges;
	plane->metric = plane->is_chart ? &plane_metric : metric;
	plane->snap = greater(snap, metric->least_snap);
	return plane->is_chart;
}

static inline void
plane_around(Host *host, const Metric *metric, const Prepared *focus,
			 double snap, LocalPlane *plane)
{
	if (plane_start(metric, snap, plane))
		plane->chart = metric->chart_around(host, focus, plane->snap);
}

static inline void
plane_at(Host *host, const Metric *metric, int32_t srid, Vertex focus,
		 double snap, LocalPlane *plane)
{
	if (plane_start(metric, snap, plane))
		plane->chart = metric->chart_at(host, srid, focus, plane->snap);
}

static inline Radius
plane_snap(const LocalPlane *plane)
{
	return metric_radius(plane->metric, plane->snap);
}

/* At least the length, in the plane's coordinates, anywhere in the box. */
static inline double
plane_length_bound(const LocalPlane *plane, double length, Box box)
{
	return plane->is_chart
			   ? length * chart_greatest_scale(box)
			   : radius_bound(metric_radius(plane->metric, length), box);
}

static inline Prepared *
plane_project(LocalPlane *plane, Prepared *shape)
{
	return plane->is_chart ? chart_project(&plane->chart, shape) : shape;
}

static inline Vertex
plane_project_vertex(const LocalPlane *plane, Vertex at)
{
	return plane->is_chart ? chart_project_vertex(&plane->chart, at) : at;
}

/* NO_SHAPE stays so. */
static inline StoredShape
plane_unproject(LocalPlane *plane, StoredShape shape)
{
	return plane->is_chart && shape.bytes != NULL
			   ? chart_unproject(&plane->chart, shape)
			   : shape;
}

static inline Vertex
plane_unproject_vertex(LocalPlane *plane, Vertex at)
{
	return plane->is_chart ? chart_unproject_vertex(&plane->chart, at) : at;
}

#endif /* DE9IM_LOCAL_PLANE_H */
