/*
 * shared_globe.c
 *	  Shared areas and lengths on the ellipsoid.
 *
 * Lattice figures are put on the globe by an inverse gnomonic projection, so
 * the oracle knows what they share.  Its edges are cut into short steps, which
 * are measured as chords in space, or on the sphere of equal area.
 */
#include "oracle/measure.h"
#include "support/check.h"
#include "support/globe.h"
#include "support/measuring.h"

#define MAJOR_AXIS 6378137.0L
#define ECCENTRICITY 0.0818191908426215L
#define STEPS 24 /* in an edge, and many more in a long one */

typedef struct Placement
{
	Attitude attitude;
	double middle;	/* of the lattice */
	double step;	/* between its lines, in radii */
	Length sums[3]; /* by dimension */
} Placement;

typedef struct Point3
{
	Length x;
	Length y;
	Length z;
} Point3;

static Position
place_position(const Placement *placement, Position at)
{
	return attitude_apply(&placement->attitude,
						  (at.x - placement->middle) * placement->step,
						  (at.y - placement->middle) * placement->step, 1);
}

static void
place_figure(const Placement *placement, Figure *figure)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure))
			figure->positions[i] =
				place_position(placement, figure->positions[i]);
		else
			place_figure(placement, figure->parts[i]);
	}
}

static Point3
on_ellipsoid(Position degrees)
{
	const Length sine = sinl(degrees.y * M_PIl / 180);
	const Length normal =
		MAJOR_AXIS / sqrtl(1 - ECCENTRICITY * ECCENTRICITY * sine * sine);
	const Length radius = normal * cosl(degrees.y * M_PIl / 180);

	return (Point3){radius * cosl(degrees.x * M_PIl / 180),
					radius * sinl(degrees.x * M_PIl / 180),
					normal * (1 - ECCENTRICITY * ECCENTRICITY) * sine};
}

/* Snyder's q, of the sine of a latitude. */
static Length
authalic_q(Length sine)
{
	const Length e = ECCENTRICITY;

	return (1 - e * e) *
		   (sine / (1 - e * e * sine * sine) + atanhl(e * sine) / e);
}

static Point3
on_authalic_sphere(Position degrees)
{
	const Length z = authalic_q(sinl(degrees.y * M_PIl / 180)) / authalic_q(1);
	const Length radius = sqrtl(fmaxl(1 - z * z, 0));

	return (Point3){radius * cosl(degrees.x * M_PIl / 180),
					radius * sinl(degrees.x * M_PIl / 180), z};
}

static Length
dot(Point3 a, Point3 b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Length
measure_step(int dimension, Point3 apex, Point3 a, Point3 b)
{
	const Point3 chord = {b.x - a.x, b.y - a.y, b.z - a.z};
	const Point3 cross = {a.y * chord.z - a.z * chord.y,
						  a.z * chord.x - a.x * chord.z,
						  a.x * chord.y - a.y * chord.x};

	if (dimension == 1)
		return sqrtl(dot(chord, chord));
	return MAJOR_AXIS * MAJOR_AXIS * authalic_q(1) *
		   atan2l(dot(apex, cross),
				  1 + dot(apex, a) + dot(a, b) + dot(b, apex));
}

static void
measure_edge(void *context, SharedEdge edge)
{
	Placement *placement = context;
	const Position from = edge.from->near;
	const Position run = {edge.to->near.x - from.x, edge.to->near.y - from.y};
	const int steps =
		STEPS + (int) (200 * placement->step * hypot(run.x, run.y));
	const Point3 apex =
		on_authalic_sphere(attitude_apply(&placement->attitude, 0, 0, 1));
	Point3 last = {0};

	for (int i = 0; i <= steps; i++)
	{
		const Position degrees =
			place_position(placement, (Position){from.x + run.x * i / steps,
												 from.y + run.y * i / steps});
		const Point3 next = edge.dimension == 1 ? on_ellipsoid(degrees)
												: on_authalic_sphere(degrees);

		if (i > 0)
			placement->sums[edge.dimension] +=
				measure_step(edge.dimension, apex, last, next);
		last = next;
	}
}

static bool
trial(Random *random)
{
	static const double widths[] = {1e-4, 1e-2, 0.3, 1, 3, 12};
	const int side = random_between(random, 2, 6);
	Scene scene = {random, lattice_new(random, LATTICE_INTEGER, side),
				   SMALL_EXTENT};
	const Pair pair = scene_lattice_pair(&scene);
	Placement placement = {attitude_new(random), floor(side / 2.0),
						   RANDOM_ITEM(random, widths) / side};
	const double snap = random_one_in(random, 2) ? 0 : 1e-3 * placement.step;
	const char *complaint = NULL;
	Subject *a;
	Subject *b;

	oracle_visit_shared(pair.a, pair.b, measure_edge, &placement);
	place_figure(&placement, pair.a);
	place_figure(&placement, pair.b);
	a = subject_on_sphere(pair.a);
	b = subject_on_sphere(pair.b);
	for (SharedPart part = SHARED_LINES; part <= SHARED_AREA; part++)
	{
		/* An attitude may be a mirror image. */
		const Length expected = fabsl(placement.sums[part]);

		if (fabsl(subject_measure(a, b, part, snap) - expected) >
			1e-5 * expected)
			complaint = part == SHARED_AREA ? "the shared area is wrong"
											: "the shared length is wrong";
	}
	upholds(complaint, pair);
	subject_free(a);
	subject_free(b);
	pair_free(pair);
	return complaint == NULL;
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 400, trial);
}
