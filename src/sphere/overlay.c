/*
 * overlay.c
 *	  Shapes and pictures made from two geodetic shapes, by way of a chart.
 */
#include "sphere/overlay.h"

#include "graph/derive.h"
#include "graph/snapped_shape.h"
#include "sphere/charted_pair.h"
#include "sphere/proximity.h"
#include "sphere/unproject.h"

#define CELLS_OUTSIDE_A (CELL_BIT(CELL_EI) | CELL_BIT(CELL_EB))

/* Places at which to try opening the sphere for a picture. */
#define OPENINGS 256

static StoredShape
unproject_and_release(Chart *chart, StoredShape planar)
{
	const StoredShape geodetic = chart_unproject(chart, planar);

	host_release(chart->host, planar.bytes);
	return geodetic;
}

StoredShape
sphere_overlay_cells(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
					 double snap, CellSet cells)
{
	const ChartRequest request = {
		snap,
		{!(cells & CELLS_A_OUTSIDE_B), !(cells & CELLS_OUTSIDE_A)},
		true};
	ChartedPair pair;
	StoredShape result;

	chart_pair(host, a, b, request, &pair);
	result = unproject_and_release(
		&pair.chart,
		overlay_cells(host, pair.shapes[0], pair.shapes[1], rule, cells));
	charted_pair_free(&pair);
	return result;
}

void
sphere_overlay_each_cell(Host *host, const Prepared *a, const Prepared *b,
						 double snap, CellSet cells,
						 StoredShape parts[CELL_EE])
{
	ChartedPair pair;

	chart_pair(host, a, b, (ChartRequest){.snap = snap, .makes_shapes = true},
			   &pair);
	overlay_each_cell(host, pair.shapes[0], pair.shapes[1], cells, parts);
	for (Cell cell = CELL_II; cell < CELL_EE; cell++)
	{
		if (cells & CELL_BIT(cell))
			parts[cell] = unproject_and_release(&pair.chart, parts[cell]);
	}
	charted_pair_free(&pair);
}

void
sphere_store_snapped(Host *host, Prepared *a, Prepared *b, double snap,
					 StoredShape snapped[2])
{
	ChartedPair pair;

	chart_pair(host, a, b, (ChartRequest){.snap = snap, .makes_shapes = true},
			   &pair);
	for (int i = 0; i < 2; i++)
		snapped[i] = pair.moved[i]
						 ? unproject_and_release(
							   &pair.chart, store_snapped(host, pair.shapes[i],
														  i == 0 ? a : b))
						 : NO_SHAPE;
	charted_pair_free(&pair);
}

/* The distance from a place to the nearer shape. */
static double
clearance_at(Host *host, Prepared *const shapes[2], Vector place)
{
	Prepared point = {.srid = shapes[0]->srid, .point_count = 1};
	double least = INFINITY;

	point.only_point.at = degrees_of_vector(place);
	point.points = &point.only_point;
	for (int i = 0; i < 2; i++)
	{
		if (shapes[i]->dimension >= 0)
			least = lesser(least,
						   sphere_distance(host, &point, shapes[i], INFINITY));
	}
	return least;
}

/* Opposite the middle of the shapes, or else as far from them as is found. */
static bool
find_opening(Host *host, Prepared *const shapes[2], Vector *opening)
{
	Vector middle = {0, 0, 0};
	double best;

	for (int i = 0; i < 2; i++)
	{
		if (shapes[i]->dimension >= 0)
			middle = vector_add(middle, shapes[i]->spherical->cap.centre);
	}
	*opening = vector_scale(vector_normalize(middle), -1);
	best = clearance_at(host, shapes, *opening);
	for (int i = 0; i < OPENINGS && best < M_PI_2 * EARTH_RADIUS; i++)
	{
		const double clearance =
			clearance_at(host, shapes, arbitrary_vector(i));

		if (clearance > best)
		{
			best = clearance;
			*opening = arbitrary_vector(i);
		}
	}

	/* A chart's centre is not quite where it is asked to be. */
	return best > 1;
}

bool
sphere_flatten_pair(Host *host, Prepared *a, Prepared *b, double snap,
					Prepared *flat[2])
{
	ChartedPair pair;
	Prepared *snapped[2];
	Vector opening;
	bool is_found;

	chart_pair(host, a, b, (ChartRequest){.snap = snap, .makes_shapes = true},
			   &pair);
	for (int i = 0; i < 2; i++)
		snapped[i] = chart_unproject_prepared(&pair.chart, pair.shapes[i]);
	charted_pair_free(&pair);

	is_found = find_opening(host, snapped, &opening);
	for (int i = 0; i < 2; i++)
	{
		Chart chart = chart_of_cap(host, a->srid,
								   (Cap){vector_scale(opening, -1), M_PI});

		chart.remembers = false;
		flat[i] = is_found ? chart_project(&chart, snapped[i]) : NULL;
		prepared_free(snapped[i]);
	}
	return is_found;
}

typedef struct OutlineOutput
{
	Builder *builder;
	size_t count;
} OutlineOutput;

static bool
append_run(void *context, const ArcRun *run)
{
	OutlineOutput *output = context;

	if (run->chain == NULL)
		builder_add_point(output->builder, *run->degrees);
	else
		builder_add_line(output->builder, run->degrees, run->segments + 1);
	output->count++;
	return true;
}

/* The smaller of a cap around its middle, and one around the nearer pole. */
static Cap
cap_around_window(Box window)
{
	const Vertex middle = {(window.xmin + window.xmax) / 2,
						   (window.ymin + window.ymax) / 2};
	const double across =
		(window.xmax - window.xmin) / 2 * cos(middle.y * ONE_DEGREE) +
		(window.ymax - window.ymin) / 2;
	const double from_pole =
		90 - fabs(middle.y) + (window.ymax - window.ymin) / 2;

	return across < from_pole
			   ? (Cap){vector_of_degrees(middle), across * ONE_DEGREE}
			   : (Cap){{0, 0, copysign(1, middle.y)}, from_pole * ONE_DEGREE};
}

size_t
sphere_append_outline(Builder *builder, const Prepared *shape, Box window)
{
	OutlineOutput output = {builder, 0};
	LonePoint storage;

	visit_runs_in_cap(builder->host, spherical_view(shape, &storage),
					  cap_around_window(window), append_run, &output);
	return output.count;
}
