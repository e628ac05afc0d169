/*
 * chart.c
 *	  Maps the sphere to a plane, in metres, so that arcs become straight.
 *
 * Take a vector (x, y, z) along the chart's axes, and let m be the greater of
 * |x| and |y|, and t be z / m.  The vector goes to (x, y) r / m.  In the
 * middle square, where t >= 1, r is 1 / t.  Around it lie square bands: band k
 * begins at t = 2 - 2^k, where r is 4^k, and within it 1 / r is linear in t.
 * So each quarter of each band is a projective map, which keeps arcs straight.
 */
#include "sphere/chart.h"

#include "geometry/orientation.h"
#include "geometry/wgs84.h"
#include "sphere/proximity.h"

/* The last band begins nanometres from the point opposite the centre. */
#define LEAST_SLOPE (-0x1p52)

/*
 * The centre is put this angle, 6 cm, off the one asked for, so that no vertex
 * or arc is opposite it, or along the edge of a piece.
 */
#define CENTRE_OFFSET 1e-8

Chart
chart_of_cap(Host *host, int32_t srid, Cap cap)
{
	const Vector up = vector_normalize(vector_add(
		cap.centre, vector_scale(arbitrary_vector(0), CENTRE_OFFSET)));
	const Vector east = vector_normalize((Vector){-up.y, up.x, 0});
	const bool clips = cap.radius < CHART_MAX_WINDOW - 2 * CENTRE_OFFSET;
	const double reach =
		clips ? tan(cap.radius + 2 * CENTRE_OFFSET) * EARTH_RADIUS
			  : CHART_FRAME / 2;

	return (Chart){.host = host,
				   .srid = srid,
				   .east = east,
				   .north = vector_cross(up, east),
				   .up = up,
				   .stretch = {1, 1},
				   .window = {-reach, -reach, reach, reach},
				   .clips = clips,
				   .remembers = true,
				   .bend_tolerance = SPHERE_LEAST_SNAP / 8};
}

void
chart_fit_ellipsoid(Chart *chart)
{
	const Vertex radii = wgs84_radii(chart->up.z);
	const double reach =
		chart->window.xmax * (chart->clips ? radii.x / EARTH_RADIUS : 1);

	chart->stretch = (Vertex){radii.x / EARTH_RADIUS, radii.y / EARTH_RADIUS};
	chart->east = vector_scale(chart->east, chart->stretch.x);
	chart->north = vector_scale(chart->north, chart->stretch.y);
	chart->window = (Box){-reach, -reach, reach, reach};
}

Chart
chart_around(Host *host, const Prepared *focus, double margin)
{
	LonePoint storage;
	Cap cap = spherical_view(focus, &storage)->cap;

	cap.radius += margin / EARTH_RADIUS;
	return chart_of_cap(host, focus->srid, cap);
}

void
chart_free(Chart *chart)
{
	host_release(chart->host, chart->vertices.items);
}

static inline Vector
to_local(const Chart *chart, Vector v)
{
	return (Vector){vector_dot(v, chart->east), vector_dot(v, chart->north),
					vector_dot(v, chart->up)};
}

static inline double
local_width(Vector local)
{
	return greater(fabs(local.x), fabs(local.y));
}

static inline bool
is_in_middle(Vector local)
{
	return local.z >= local_width(local);
}

static double
local_slope(Vector local)
{
	return greater(local.z / local_width(local), LEAST_SLOPE);
}

/* The middle square counts as band -1. */
static int
local_band(Vector local)
{
	return is_in_middle(local) ? -1 : ilogb(2 - local_slope(local));
}

static inline Vertex
local_to_plane(Vector local)
{
	double scale = EARTH_RADIUS / local.z;

	if (!is_in_middle(local))
	{
		const int band = local_band(local);
		const double across = ldexp(2 - local_slope(local), -band) - 1;

		if (local_width(local) < 0x1p-100)
			local.x = 0x1p-100;
		scale = ldexp(EARTH_RADIUS, 2 * band) / (1 - 0.75 * across) /
				local_width(local);
	}
	return (Vertex){local.x * scale, local.y * scale};
}

Vertex
chart_project_vertex(const Chart *chart, Vertex degrees)
{
	return local_to_plane(
		to_local(chart, vector_of_degrees(normalize_degrees(degrees))));
}

Vector
chart_vector_at(const Chart *chart, Vertex planar)
{
	const double r = greater(fabs(planar.x), fabs(planar.y)) / EARTH_RADIUS;
	const double scale = 1 / (EARTH_RADIUS * greater(r, 1));
	double slope = 1;

	if (r > 1)
	{
		const int band = ilogb(r) / 2;

		slope = 2 - ldexp(1 + (1 - ldexp(1, 2 * band) / r) / 0.75, band);
	}
	return vector_add(
		vector_add(vector_scale(chart->east,
								planar.x * scale /
									(chart->stretch.x * chart->stretch.x)),
				   vector_scale(chart->north,
								planar.y * scale /
									(chart->stretch.y * chart->stretch.y))),
		vector_scale(chart->up, slope));
}

/* One shape on its way into the plane. */
typedef struct Projection
{
	Chart *chart;
	Vertex frame[4]; /* anticlockwise from the lower left */
	ARRAY(Chain) chains;
	ARRAY(PointOrEndpoint) points;

	const Chain *source;   /* of the path being built, or NULL */
	const Vertex *reached; /* its last vertex so far */
	ARRAY(Vertex) path;
	size_t points_before_path;
} Projection;

static inline void
append_to_path(Projection *projection, Vertex to)
{
	const size_t count = projection->path.count;

	if (count == 0 || !vertex_equal(to, projection->path.items[count - 1]))
		*ARRAY_PUSH(projection->chart->host, projection->path) = to;
}

/* The degrees are NULL for a bend. */
static inline Vertex
project_and_remember(Chart *chart, Vector local, const Vertex *degrees)
{
	const Vertex planar = local_to_plane(local);

	if (chart->remembers)
		*ARRAY_PUSH(chart->host, chart->vertices) = (ChartedVertex){
			planar, degrees != NULL ? *degrees : planar, degrees == NULL};
	return planar;
}

static void
add_bend(Projection *projection, Vector local)
{
	append_to_path(projection,
				   project_and_remember(projection->chart, local, NULL));
}

/* For an arc within one quarter of the chart. */
static void
bend_at_bands(Projection *projection, Vector from, Vector to)
{
	const int last = local_band(to);

	for (int band = local_band(from); band != last;)
	{
		const int border = band < last ? ++band : band--;
		const double slope = 2 - ldexp(1, border);
		const double before = from.z - slope * local_width(from);
		const double after = to.z - slope * local_width(to);

		if (before != after)
			add_bend(projection, arc_cut(from, before, to, after));
	}
}

/*
 * Adds the bends of an arc, cutting it first at so many of the two diagonals.
 * They are the same, bit for bit, whichever way it runs.
 */
static void
bend_arc(Projection *projection, Vector from, Vector to, int diagonals)
{
	const double sign = diagonals == 2 ? 1 : -1;
	const double before = from.x + sign * from.y;
	const double after = to.x + sign * to.y;
	Vector cut;

	if (diagonals == 0)
	{
		bend_at_bands(projection, from, to);
		return;
	}
	if ((before > 0) == (after > 0))
	{
		bend_arc(projection, from, to, diagonals - 1);
		return;
	}
	cut = arc_cut(from, before, to, after);
	bend_arc(projection, from, cut, diagonals - 1);
	if (!is_in_middle(cut))
		add_bend(projection, cut);
	bend_arc(projection, cut, to, diagonals - 1);
}

/*
 * Stands in for a part of a ring that was left out.  Both its ends are outside
 * the window, so each can see the frame's first corner, or else its third.
 */
static void
skirt_window(Projection *projection, Vertex to)
{
	const Box window = projection->chart->window;
	const Vertex from = projection->path.items[projection->path.count - 1];
	const int first = from.x < window.xmin || from.y < window.ymin ? 0 : 2;
	const int last = to.x < window.xmin || to.y < window.ymin ? 0 : 2;

	append_to_path(projection, projection->frame[first]);
	if (first != last)
		append_to_path(projection, projection->frame[1]);
	append_to_path(projection, projection->frame[last]);
	append_to_path(projection, to);
}

static void
add_planar_point(Projection *projection, Vertex at, uint32_t ends)
{
	*ARRAY_PUSH(projection->chart->host, projection->points) =
		(PointOrEndpoint){at, ends};
}

/* Makes a chain of the path, which takes over its memory. */
static void
take_path(Projection *projection, Chain chain)
{
	chain.vertices = projection->path.items;
	chain.segments = (uint32_t) projection->path.count - 1;
	chain.is_copy = true;
	chain.is_hole = false; /* the plane may have it inside out */
	*ARRAY_PUSH(projection->chart->host, projection->chains) = chain;
	memset(&projection->path, 0, sizeof(projection->path));
}

static void
finish_path(Projection *projection)
{
	const Chain *source = projection->source;
	Vertex last;

	if (source == NULL)
		return;
	last = projection->path.items[projection->path.count - 1];
	if (source->winding == 0 &&
		projection->reached == source->vertices + source->segments)
		add_planar_point(projection, last, 1);
	if (source->winding != 0 && projection->chart->clips &&
		!vertex_equal(last, projection->path.items[0]))
		skirt_window(projection, projection->path.items[0]);

	if (projection->path.count > 1)
		take_path(projection, *source);
	else
	{
		/* Its vertices are one in the plane, and a point has no ends. */
		projection->points.count = projection->points_before_path;
		add_planar_point(projection, last, 0);
	}
	projection->path.count = 0;
	projection->source = NULL;
}

static void
start_run(Projection *projection, const ArcRun *run, Vertex start)
{
	if (run->chain != projection->source ||
		(run->degrees != projection->reached && run->chain->winding == 0))
	{
		finish_path(projection);
		projection->points_before_path = projection->points.count;
	}
	else if (run->degrees != projection->reached)
		skirt_window(projection, start);

	if (run->chain->winding == 0 && run_starts_chain(run))
		add_planar_point(projection, start, 1);
	append_to_path(projection, start);
	projection->source = run->chain;
	projection->reached = run->degrees + run->segments;
}

static bool
project_run(void *context, const ArcRun *run)
{
	Projection *projection = context;
	Chart *chart = projection->chart;
	Vector from = to_local(chart, run->vectors[0]);
	const Vertex start = project_and_remember(chart, from, run->degrees);

	if (run->chain == NULL)
	{
		finish_path(projection);
		add_planar_point(projection, start, 0);
	}
	else
		start_run(projection, run, start);
	for (uint32_t i = 1; i <= run->segments; i++)
	{
		const Vector to = to_local(chart, run->vectors[i]);

		if (!is_in_middle(from) || !is_in_middle(to))
			bend_arc(projection, from, to, 2);
		append_to_path(projection,
					   project_and_remember(chart, to, &run->degrees[i]));
		from = to;
	}
	return true;
}

/* The winding number of the chains so far. */
static int
planar_depth(const Projection *projection, Vertex probe)
{
	int depth = 0;

	for (size_t i = 0; i < projection->chains.count; i++)
	{
		const Chain *chain = &projection->chains.items[i];

		for (const Vertex *v = chain->vertices;
			 v < chain->vertices + chain->segments; v++)
		{
			const int rise = (v[1].y > probe.y) - (v[0].y > probe.y);

			if (rise != 0 && orient(v[0], v[1], probe) == rise)
				depth += rise * chain->winding;
		}
	}
	return depth;
}

/* By how much the depth on the sphere exceeds that of the chains so far. */
static int
missing_depth(const Projection *projection, const SphericalShape *shape)
{
	const Chart *chart = projection->chart;

	if (!chart->clips)
		return sphere_depth(chart->host, shape, vector_scale(chart->up, -1));
	for (int i = 0;; i++)
	{
		const Vector place = arbitrary_vector(i);
		const Vertex probe = {place.x * chart->window.xmax,
							  place.y * chart->window.ymax};
		const Cap clearing = {vector_normalize(chart_vector_at(chart, probe)),
							  SPHERE_LEAST_SNAP / EARTH_RADIUS / 16};

		chart->host->poll(chart->host);
		if (!facets_reach_cap(chart->host, shape, clearing))
			return sphere_depth(chart->host, shape, clearing.centre) -
				   planar_depth(projection, probe);
	}
}

static void
add_frame_ring(Projection *projection, int winding)
{
	if (winding == 0)
		return;
	for (int i = 0; i <= 4; i++)
		append_to_path(projection, projection->frame[i % 4]);
	take_path(projection, (Chain){.winding = winding});
}

Prepared *
chart_project(Chart *chart, const Prepared *shape)
{
	Host *host = chart->host;
	LonePoint storage;
	const SphericalShape *spherical = spherical_view(shape, &storage);
	const double side = 2 * chart->window.xmax;
	Projection projection = {
		chart, {{-side, -side}, {side, -side}, {side, side}, {-side, side}}};

	/* This holds the window's corners. */
	const Cap reach = {
		chart->up, chart->clips
					   ? atan(0.71 * side / (EARTH_RADIUS * chart->stretch.y))
					   : M_PI};
	Prepared *planar;

	visit_runs_in_cap(host, spherical, reach, project_run, &projection);
	finish_path(&projection);
	if (shape->dimension == 2 &&
		vector_angle(spherical->cap.centre, chart->up) +
				spherical->cap.radius >=
			reach.radius)
		add_frame_ring(&projection, missing_depth(&projection, spherical));

	planar = prepare_parts(
		host,
		&(PreparedParts){0, projection.chains.items, projection.chains.count,
						 projection.points.items, projection.points.count,
						 shape->needs_union, shape->has_paths});
	host_release(host, projection.chains.items);
	host_release(host, projection.points.items);
	host_release(host, projection.path.items);
	return planar;
}
