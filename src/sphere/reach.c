/*
 * reach.c
 *	  Finds the point of a geodetic part that is farthest from a target's arcs.
 *
 * Branch and bound over a quadtree on each face of a cube.  A cell is measured
 * in a chart once it and its nearest arcs fit where the chart's scale is true.
 * If those arcs are too far off for that, it is split until it is as good as a
 * point.
 */
#include "sphere/reach.h"

#include "geometry/order.h"
#include "geometry/wgs84.h"
#include "graph/derive.h"
#include "measure/reach.h"
#include "sphere/chart.h"
#include "sphere/proximity.h"

/* Within this angle of a chart's centre, no length grows by 0.5%. */
#define TRUE_SCALE_RADIUS 0.07

/* The share of the reach by which the search may miss it. */
#define PRECISION 0.004

/* The most metres that a radian can be, in mean radii. */
#define GREATEST_SCALE (GREATEST_RADIUS / EARTH_RADIUS)

/* Distances in these are in mean radii, and so are within 0.6% of angles. */
typedef struct CubeSearch
{
	Host *host;
	const Prepared *part;
	const Prepared *target;
	const SphericalShape *part_view;
	const SphericalShape *target_view;
	double best;
} CubeSearch;

/* A square on a face of the cube from -1 to 1. */
typedef struct CubeSquare
{
	int face;
	Vertex centre;
	double half_side;

	Cap cap;		 /* holds it */
	double distance; /* from the cap's centre to the target */
} CubeSquare;

static Vector
face_vector(int face, double u, double v)
{
	double along[3];

	along[face / 2] = face % 2 ? -1 : 1;
	along[(face / 2 + 1) % 3] = u;
	along[(face / 2 + 2) % 3] = v;
	return vector_normalize((Vector){along[0], along[1], along[2]});
}

static double
distance_to_target(const CubeSearch *search, Vector from)
{
	const PointOrEndpoint place = {degrees_of_vector(from), 0};
	const Prepared point = {.points = (PointOrEndpoint *) &place,
							.point_count = 1};
	LonePoint storage;

	return facets_distance(search->host, spherical_view(&point, &storage),
						   search->target_view, INFINITY) /
		   EARTH_RADIUS;
}

/* A chart of this radius holds the nearest arc to each measured point. */
static double
chart_radius(Cap cap, double distance)
{
	return 1.01 * distance + 3 * cap.radius;
}

/* What a planar shape has in the square around a chart's cap. */
static Prepared *
clip_to_cap(Host *host, Prepared *planar, Cap cap, StoredShape *stored)
{
	const double half_side = tan(cap.radius) * GREATEST_RADIUS + 1;

	*stored = derive_clipped(
		host, planar, (Box){-half_side, -half_side, half_side, half_side});
	prepared_free(planar);
	return prepare_stored(host, *stored);
}

static void
measure_in_chart(CubeSearch *search, Cap cap, double distance, bool clips)
{
	Host *host = search->host;
	Chart chart = chart_of_cap(host, search->part->srid,
							   (Cap){cap.centre, chart_radius(cap, distance)});
	StoredShape clipped = NO_SHAPE;
	Prepared *part;
	Prepared *target;

	chart_fit_ellipsoid(&chart);
	chart.remembers = false;
	part = chart_project(&chart, search->part);
	target = chart_project(&chart, search->target);
	if (clips)
		part = clip_to_cap(host, part, cap, &clipped);
	search->best = greater(
		search->best, directed_hausdorff(host, part, target) / EARTH_RADIUS);
	prepared_free(part);
	prepared_free(target);
	host_release(host, clipped.bytes);
	chart_free(&chart);
}

/* The distance is -infinity if the part is not in the square's cap. */
static CubeSquare
survey_square(CubeSearch *search, int face, Vertex centre, double half_side)
{
	CubeSquare square = {face,
						 centre,
						 half_side,
						 {face_vector(face, centre.x, centre.y), 0},
						 -INFINITY};
	const bool is_inside =
		search->part->dimension == 2 &&
		sphere_depth(search->host, search->part_view, square.cap.centre) > 0;

	search->host->poll(search->host);
	for (int i = 0; i < 4; i++)
		square.cap.radius = greater(
			square.cap.radius,
			vector_angle(
				square.cap.centre,
				face_vector(face, centre.x + (i & 1 ? half_side : -half_side),
							centre.y + (i & 2 ? half_side : -half_side))));
	if (is_inside ||
		facets_reach_cap(search->host, search->part_view, square.cap))
		square.distance = distance_to_target(search, square.cap.centre);
	search->best =
		greater(search->best,
				square.distance -
					(is_inside ? 0 : GREATEST_SCALE * square.cap.radius));
	return square;
}

static int
compare_squares(const void *a, const void *b, void *context)
{
	return COMPARE(((const CubeSquare *) b)->distance,
				   ((const CubeSquare *) a)->distance);
}

/* Explores the farthest first. */
static void
explore_squares(CubeSearch *search, CubeSquare *squares, size_t count)
{
	search->host->sort(squares, count, sizeof(CubeSquare), compare_squares,
					   NULL);
	for (const CubeSquare *square = squares; square < squares + count;
		 square++)
	{
		const double half = square->half_side / 2;
		CubeSquare quarters[4];

		if (square->distance + GREATEST_SCALE * square->cap.radius <=
			search->best * (1 + PRECISION))
			continue;
		if (chart_radius(square->cap, square->distance) <= TRUE_SCALE_RADIUS)
		{
			measure_in_chart(search, square->cap, square->distance, true);
			continue;
		}
		for (int i = 0; i < 4; i++)
			quarters[i] = survey_square(
				search, square->face,
				(Vertex){square->centre.x + (i & 1 ? half : -half),
						 square->centre.y + (i & 2 ? half : -half)},
				half);
		explore_squares(search, quarters, 4);
	}
}

double
sphere_directed_hausdorff(Host *host, Prepared *part, const Prepared *target)
{
	LonePoint storage[2];
	CubeSearch search = {host, part, target};
	CubeSquare faces[CUBE_FACES];
	Cap cap;
	double distance;

	if (part->dimension < 0 || target->dimension < 0)
		return 0;
	search.part_view = spherical_view(part, &storage[0]);
	search.target_view = spherical_view(target, &storage[1]);
	cap = search.part_view->cap;
	distance = distance_to_target(&search, cap.centre);
	if (cap.radius <= distance * (PRECISION / 4))
		return distance * EARTH_RADIUS;

	if (chart_radius(cap, distance) <= TRUE_SCALE_RADIUS)
		measure_in_chart(&search, cap, distance, false);
	else
	{
		for (int face = 0; face < CUBE_FACES; face++)
			faces[face] = survey_square(&search, face, (Vertex){0, 0}, 1);
		explore_squares(&search, faces, CUBE_FACES);
	}
	return search.best * EARTH_RADIUS;
}
