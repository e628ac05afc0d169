/*
 * charted_pair.c
 *	  Two geodetic shapes in one chart, snapped to each other.
 *
 * A chart's metres are true only near its centre; elsewhere a snap in the
 * plane does too little, and never too much.  So the chart is centred on the
 * smaller shape.  If even that is large, the pair is snapped in one chart
 * after another, at the cells of a cubed sphere in which the shapes are near.
 */
#include "sphere/charted_pair.h"

#include "geometry/wgs84.h"
#include "relate/relate.h"
#include "snap/snap.h"
#include "snap/snap_contact.h"
#include "sphere/proximity.h"
#include "sphere/touches.h"
#include "sphere/unproject.h"

#define MAX_CELLS_ACROSS 6
#define MAX_CELLS (CUBE_FACES * MAX_CELLS_ACROSS * MAX_CELLS_ACROSS)

/* Every direction is within a degree of one on this grid. */
#define CENTRE_GRID 64

/* Snapping looks no further from the other shape than this many snaps. */
#define SNAP_REACH 8

/* Above this area, a shape may cover all that is outside a window. */
#define LARGEST_CLIPPED_AREA (3 * M_PI)

/* How far from its centre a chart is used, and cells that are no larger. */
typedef struct ChartReach
{
	double radius;
	int cells_across;
} ChartReach;

/* A snap that was asked for is kept to 5%; the least one, to half. */
static const ChartReach given_snap_reach = {11 * ONE_DEGREE, MAX_CELLS_ACROSS};
static const ChartReach least_snap_reach = {36 * ONE_DEGREE, 2};

typedef struct CubeCells
{
	int across;
	bool has_contact[MAX_CELLS];
} CubeCells;

/* A snap for a chart, that is nowhere more than so many metres. */
static double
chart_snap(double metres)
{
	return metres * (EARTH_RADIUS / GREATEST_RADIUS);
}

static int
cube_cell_of(int across, Vector v)
{
	const double along[3] = {v.x, v.y, v.z};
	int axis = fabs(v.y) > fabs(v.x);
	int cell;

	if (fabs(v.z) > fabs(along[axis]))
		axis = 2;
	cell = 2 * axis + (along[axis] < 0);
	for (int i = 1; i <= 2; i++)
	{
		const double angle = atan2(along[(axis + i) % 3], fabs(along[axis]));

		cell = cell * across +
			   (int) lesser((angle / M_PI_2 + 0.5) * across, across - 1);
	}
	return cell;
}

static Vector
cube_cell_centre(int across, int cell)
{
	const int face = cell / (across * across);
	double along[3];

	along[face / 2] = face % 2 ? -1 : 1;
	for (int i = 2; i >= 1; i--, cell /= across)
		along[(face / 2 + i) % 3] =
			tan(((cell % across + 0.5) / across - 0.5) * M_PI_2);
	return vector_normalize((Vector){along[0], along[1], along[2]});
}

/* A search for the vertices that are near another shape. */
typedef struct NearVertexSearch
{
	Host *host;
	const SphericalShape *other;
	double angle;
	CubeCells *cells;
} NearVertexSearch;

static bool
mark_near_vertices(void *context, const ArcRun *run)
{
	const NearVertexSearch *search = context;
	CubeCells *cells = search->cells;

	for (uint32_t i = 0; i <= run->segments; i++)
	{
		const Cap around = {run->vectors[i], search->angle};

		if (facets_reach_cap(search->host, search->other, around))
			cells->has_contact[cube_cell_of(cells->across, around.centre)] =
				true;
	}
	return true;
}

/* Marks the cells in which a vertex of either shape is near the other. */
static void
mark_contacts(Host *host, const Prepared *const shapes[2], double snap,
			  CubeCells *cells)
{
	for (int i = 0; i < 2; i++)
	{
		NearVertexSearch search = {host, shapes[!i]->spherical,
								   snap / LEAST_RADIUS, cells};
		Cap around = search.other->cap;

		around.radius += search.angle;
		visit_runs_in_cap(host, shapes[i]->spherical, around,
						  mark_near_vertices, &search);
	}
}

static void
project_pair(ChartedPair *pair, const Prepared *const shapes[2])
{
	for (int i = 0; i < 2; i++)
		pair->shapes[i] = pair->projected[i] =
			chart_project(&pair->chart, shapes[i]);
}

/* The chart may have stretched a distance that is just within the snap. */
static void
ensure_contact(ChartedPair *pair, double snap)
{
	Host *host = pair->chart.host;
	Prepared **projected = pair->projected;

	if (pair->shapes[0] == projected[0] && pair->shapes[1] == projected[1] &&
		!relate_intersects(host, projected[0], projected[1]))
		snap_make_contact(host, projected,
						  snap < EARTH_RADIUS / 16 ? 4 * snap
												   : CHART_FRAME / 4,
						  pair->shapes);
}

/*
 * Snaps the shapes in a cap only, since a stretched snap would do half the
 * work, and hinder the rest.  A shape that moves is replaced by an owned one.
 */
static void
snap_in_cap(Host *host, Cap cap, double snap, const Prepared *shapes[2],
			Prepared *owned[2])
{
	const double side = tan(cap.radius) * EARTH_RADIUS + snap;
	ChartedPair pair = {
		chart_of_cap(host, shapes[0]->srid, (Cap){cap.centre, M_PI})};

	/* An arc whose end has moved must not keep its old bends. */
	pair.chart.bend_tolerance = INFINITY;
	project_pair(&pair, shapes);
	snap_pair_in_window(host, pair.projected[0], pair.projected[1],
						chart_snap(snap), (Box){-side, -side, side, side},
						pair.shapes);
	for (int i = 0; i < 2; i++)
	{
		if (pair.shapes[i] == pair.projected[i])
			continue;
		prepared_free(owned[i]);
		shapes[i] = owned[i] =
			chart_unproject_prepared(&pair.chart, pair.shapes[i]);
	}
	charted_pair_free(&pair);
}

/* The pair's chart is moved to where the shapes are near, if they are. */
static void
snap_cell_by_cell(const Prepared *const originals[2], double snap,
				  ChartReach reach, ChartedPair *pair)
{
	Host *host = pair->chart.host;
	const int count = CUBE_FACES * reach.cells_across * reach.cells_across;
	const Prepared *shapes[2] = {originals[0], originals[1]};
	Prepared *owned[2] = {NULL, NULL};
	CubeCells cells = {reach.cells_across};
	const bool is_near = facets_within_distance(host, shapes[0]->spherical,
												shapes[1]->spherical, snap);

	if (is_near)
		mark_contacts(host, originals, snap, &cells);
	for (int cell = 0; cell < count; cell++)
	{
		const Cap cap = {cube_cell_centre(cells.across, cell), reach.radius};
		bool is_needed = cells.has_contact[cell];

		/* A shape's own members may be near each other anywhere. */
		for (int i = 0; i < 2; i++)
			is_needed |= originals[i]->needs_union &&
						 facets_reach_cap(host, originals[i]->spherical, cap);
		if (is_needed)
			snap_in_cap(host, cap, snap, shapes, owned);
		if (cells.has_contact[cell])
			pair->chart =
				chart_of_cap(host, shapes[0]->srid, (Cap){cap.centre, M_PI});
	}

	project_pair(pair, shapes);
	if (is_near)
		ensure_contact(pair, snap);
	for (int i = 0; i < 2; i++)
	{
		pair->moved[i] = owned[i] != NULL;
		prepared_free(owned[i]);
	}
}

/* A total order, so that swapping the shapes does not change the chart. */
static bool
cap_precedes(Cap a, Cap b)
{
	const int order = vertex_compare((Vertex){a.radius, a.centre.x},
									 (Vertex){b.radius, b.centre.x});

	return (order != 0 ? order
					   : vertex_compare((Vertex){a.centre.y, a.centre.z},
										(Vertex){b.centre.y, b.centre.z})) < 0;
}

void
chart_pair(Host *host, const Prepared *a, const Prepared *b,
		   ChartRequest request, ChartedPair *pair)
{
	const Prepared *shapes[2] = {a, b};
	Prepared *noded[2] = {NULL, NULL};
	LonePoint storage[2];
	const SphericalShape *views[2] = {spherical_view(a, &storage[0]),
									  spherical_view(b, &storage[1])};
	const double snap =
		lesser(sphere_snap(request.snap), M_PI * GREATEST_RADIUS);
	const double margin = SNAP_REACH * snap / EARTH_RADIUS;
	const ChartReach reach =
		snap > SPHERE_LEAST_SNAP ? given_snap_reach : least_snap_reach;
	const int larger =
		a->dimension >= 0 &&
		(b->dimension < 0 || cap_precedes(views[0]->cap, views[1]->cap));
	const Cap smaller = views[!larger]->cap;
	const bool is_wide = smaller.radius > reach.radius;
	Cap window = {smaller.centre, M_PI};

	if (!is_wide && request.may_clip[larger] &&
		views[larger]->area < LARGEST_CLIPPED_AREA)
		window.radius = 1.01 * smaller.radius + 2 * margin;
	*pair = (ChartedPair){.chart = chart_of_cap(host, a->srid, window),
						  .clipped = larger,
						  .focus = {smaller.centre, smaller.radius + margin}};
	pair->chart.remembers = request.makes_shapes;

	/* Rings that cross by a nanometre spoil a location, but not a matrix. */
	for (int i = 0; i < 2 && request.makes_shapes; i++)
	{
		if (shapes[i]->needs_union ||
			(shapes[i]->dimension == 2 && shapes[i]->chain_count > 1))
			noded[i] = node_touches(host, shapes[i], window);
		if (noded[i] != NULL)
			shapes[i] = noded[i];
	}

	if (is_wide)
		snap_cell_by_cell(shapes, snap, reach, pair);
	else
	{
		project_pair(pair, shapes);
		snap_pair_in_window(host, pair->projected[0], pair->projected[1],
							chart_snap(snap), pair->chart.window,
							pair->shapes);
		if (facets_within_distance(host, views[0], views[1], snap))
			ensure_contact(pair, snap);
	}
	for (int i = 0; i < 2; i++)
	{
		pair->moved[i] |= pair->shapes[i] != pair->projected[i];
		prepared_free(noded[i]);
	}
}

void
charted_pair_free(ChartedPair *pair)
{
	for (int i = 0; i < 2; i++)
	{
		snapped_free(pair->shapes[i], pair->projected[i]);
		prepared_free(pair->projected[i]);
	}
	chart_free(&pair->chart);
}

/* A search for the vertices that are near their own shape's arcs. */
typedef struct SelfContactSearch
{
	Host *host;
	const SphericalShape *shape;
	CubeCells cells;
	Cap cap; /* around the current vertex */
	Vertex degrees;
} SelfContactSearch;

/* An arc that ends at the vertex does not count. */
static bool
run_avoids_vertex(void *context, const ArcRun *run)
{
	const SelfContactSearch *search = context;

	for (uint32_t i = 0; i < run->segments; i++)
	{
		if (!vertex_equal(run->degrees[i], search->degrees) &&
			!vertex_equal(run->degrees[i + 1], search->degrees) &&
			arc_distance(run->vectors[i], run->vectors[i + 1],
						 search->cap.centre) <= search->cap.radius)
			return false;
	}
	return true;
}

static void
mark_self_contacts(SelfContactSearch *search, const ArcRun *run)
{
	for (uint32_t i = 0; i <= run->segments; i++)
	{
		bool *has_contact = &search->cells.has_contact[cube_cell_of(
			search->cells.across, run->vectors[i])];

		search->cap.centre = run->vectors[i];
		search->degrees = run->degrees[i];
		*has_contact =
			*has_contact ||
			!visit_runs_in_cap(search->host, search->shape, search->cap,
							   run_avoids_vertex, search);
	}
}

/* Returns NULL if nothing moves. */
static Prepared *
snap_alone_by_cells(Host *host, const Prepared *shape, double snap,
					ChartReach reach)
{
	const int across = reach.cells_across;
	SelfContactSearch search = {
		host, shape->spherical, {across}, {.radius = snap / EARTH_RADIUS}};
	const Prepared *twins[2] = {shape, shape};
	Prepared *owned[2] = {NULL, NULL};

	for (uint32_t i = 0; i < search.shape->counts[0]; i++)
	{
		host_poll_at(host, i);
		mark_self_contacts(&search, &search.shape->runs[i]);
	}
	for (int cell = 0; cell < CUBE_FACES * across * across; cell++)
	{
		if (search.cells.has_contact[cell])
			snap_in_cap(host,
						(Cap){cube_cell_centre(across, cell), reach.radius},
						snap, twins, owned);
	}
	prepared_free(owned[1]);
	return owned[0];
}

/* So that a change to one part of a shape seldom alters how another rounds. */
static Vector
round_direction(Vector v)
{
	return vector_normalize((Vector){round(v.x * CENTRE_GRID),
									 round(v.y * CENTRE_GRID),
									 round(v.z * CENTRE_GRID)});
}

Prepared *
chart_alone(Host *host, const Prepared *shape, double snap, Chart *chart)
{
	const double metres = lesser(sphere_snap(snap), M_PI * GREATEST_RADIUS);
	const ChartReach reach =
		metres > SPHERE_LEAST_SNAP ? given_snap_reach : least_snap_reach;
	const Cap cap = shape->spherical->cap;
	const bool is_wide = cap.radius > reach.radius;
	Prepared *moved =
		is_wide ? snap_alone_by_cells(host, shape, metres, reach) : NULL;
	Prepared *planar;
	Prepared *snapped;

	*chart = chart_of_cap(host, shape->srid,
						  (Cap){round_direction(cap.centre), M_PI});
	planar = chart_project(chart, moved != NULL ? moved : shape);
	snapped = snap_to_itself(
		host, planar, is_wide ? SPHERE_LEAST_SNAP / 4 : chart_snap(metres));
	prepared_free(moved);
	if (snapped != planar)
		prepared_free(planar);
	return snapped;
}
