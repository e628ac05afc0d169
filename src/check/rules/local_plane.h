/*
 * local_plane.h
 *	  Where a rule runs a planar algorithm: in its layer's own coordinates, or
 *	  on the sphere in a chart.
 *
 * All that these allocate is in the memory of the current row.
 */
#ifndef DE9IM_LOCAL_PLANE_H
#define DE9IM_LOCAL_PLANE_H

#include "sphere/unproject.h"
#include "check/rules/pass.h"

typedef struct LocalPlane
{
	Metric metric; /* never that of the sphere */
	double snap;
	bool is_chart;
	Chart chart;
} LocalPlane;

/* Shapes are right in these around the focus, as far as the snap matters. */
extern LocalPlane plane_around(const Pass *pass, const Prepared *focus);
extern LocalPlane plane_at(const Pass *pass, Vertex focus);

static inline Radius
plane_snap(const LocalPlane *plane)
{
	return metric_radius(plane->metric, plane->snap);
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
