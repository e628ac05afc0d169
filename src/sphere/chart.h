/*
 * chart.h
 *	  Maps the sphere to a plane, in metres, so that arcs become straight.
 *
 * Up to 45 degrees east, west, north and south of its centre, a chart is the
 * gnomonic projection.  No length shrinks, and within 600 km of the centre
 * none grows by 1%.  Further out the chart is projective piece by piece, like
 * the Schlegel diagram of a polyhedron, so an arc becomes a few segments.  It
 * keeps the topology of all the sphere but the point opposite the centre.  An
 * area that holds that point gets a frame, far outside everything else.
 */
#ifndef DE9IM_CHART_H
#define DE9IM_CHART_H

#include "sphere/spherical.h"

/* The largest cap that can be a window. */
#define CHART_MAX_WINDOW (M_PI / 4)

/* Half the width of the frame in a chart of the whole sphere. */
#define CHART_FRAME 0x1p130

/* Where a vertex in the plane came from. */
typedef struct ChartedVertex
{
	Vertex planar;
	Vertex degrees;
	bool is_bend; /* from no vertex, but from where an arc changes pieces */
} ChartedVertex;

typedef struct Chart
{
	Host *host;
	int32_t srid; /* tagged; planar shapes have none */
	Vector east;
	Vector north;
	Vector up;

	/* The lengths of east and north; see chart_fit_ellipsoid. */
	Vertex stretch;

	/* Shapes are right only in this square, and may be cut short outside. */
	Box window;
	bool clips;

	bool remembers;		   /* may be cleared if nothing is to be unprojected */
	double bend_tolerance; /* metres off its arc within which one is dropped */
	ARRAY(ChartedVertex) vertices;
	size_t sorted_count;
} Chart;

/* A chart with the cap in its window; of the whole sphere if that is large. */
extern Chart chart_of_cap(Host *host, int32_t srid, Cap cap);

/*
 * Stretches a new chart so that its metres are the ellipsoid's at its centre.
 * That is for measuring.  A chart that rounds crossings is left as it is,
 * since exceptions know their faults by the bits of those.
 */
extern void chart_fit_ellipsoid(Chart *chart);

/* A chart of a geodetic shape, and of all within so many metres of it. */
extern Chart chart_around(Host *host, const Prepared *focus, double margin);

extern void chart_free(Chart *chart);

/* A geodetic shape as a planar one, which does not point into it. */
extern Prepared *chart_project(Chart *chart, const Prepared *shape);
extern Vertex chart_project_vertex(const Chart *chart, Vertex degrees);

/* The inverse.  The result is not a unit vector. */
extern Vector chart_vector_at(const Chart *chart, Vertex planar);

/* A bound on how much a chart stretches a metre, anywhere in the box. */
static inline double
chart_greatest_scale(Box planar)
{
	const double r = box_magnitude(planar) / EARTH_RADIUS;

	return r < 0.9 ? 1.01 + 2 * r * r : 16 * r * r;
}

static inline bool
chart_is_frame(Vertex planar)
{
	return greater(fabs(planar.x), fabs(planar.y)) >= CHART_FRAME;
}

#endif /* DE9IM_CHART_H */
