/*
 * arc.c
 *	  Circular arcs, and the chords that stand for them.
 *
 * By the inscribed angle theorem, every point of an arc sees its ends under
 * the same angle.  The tangent of that angle is computed exactly and rounded
 * once, so it is the same whichever middle point was given.  Points are then
 * placed from the nearer end by the law of sines.  The centre is never
 * computed, since a flat arc's is too far away to be of use.
 */
#include "geometry/arc.h"

#include <float.h>

#include "geometry/exact.h"

#define CHORDS_PER_ROOT_RADIAN 354

/* Leaves room for the sums that place a point. */
#define COORDINATE_LIMIT (DBL_MAX / 16)

static inline Vertex
quarter_turn(Vertex vertex)
{
	return (Vertex){-vertex.y, vertex.x};
}

/*
 * Gives the side of the bulge, and the sine and cosine of the half angle,
 * scaled so that the greater is of size 1.
 */
static int
measure_half_angle(Vertex from, Vertex middle, Vertex to, double *sine,
				   double *cosine)
{
	Exact cross;
	Exact dot;
	Exact excess;
	int side;
	int cosine_sign;

	exact_cross(&cross, from, to, from, middle);
	if (cross.sign == 0)
		return 0;
	exact_cross(&dot, from, middle, quarter_turn(middle), quarter_turn(to));

	side = cross.sign;
	cosine_sign = dot.sign;
	cross.sign = 1;
	dot.sign = dot.sign != 0;
	exact_subtract(&excess, &cross, &dot);
	*sine = excess.sign > 0 ? 1 : exact_divide(&cross, &dot).nearest;
	*cosine = cosine_sign *
			  (excess.sign > 0 ? exact_divide(&dot, &cross).nearest : 1);
	return side;
}

static Arc
full_circle(Vertex start, Vertex opposite)
{
	const Vertex diameter = {opposite.x - start.x, opposite.y - start.y};

	return (Arc){.from = start,
				 .halfway = opposite,
				 .to = start,
				 .chords = ARC_MAX_CHORDS,
				 .side = -1,
				 .half_angle = M_PI,
				 .sine = 0,
				 .cosine = -1,
				 .span = quarter_turn(diameter),
				 .divisor = 1};
}

Arc
arc_through(Vertex from, Vertex middle, Vertex to)
{
	Arc arc = {.from = from, .halfway = middle, .to = to, .chords = 2};
	double sine;
	double cosine;
	double radius;
	double bulge;

	if (vertex_equal(from, to) && !vertex_equal(from, middle))
		return full_circle(from, middle);
	arc.side = measure_half_angle(from, middle, to, &sine, &cosine);
	if (arc.side == 0)
		return arc;

	radius = sqrt(sine * sine + cosine * cosine);
	arc.half_angle = atan2(sine, cosine);
	arc.sine = arc.divisor = sine / radius;
	arc.cosine = cosine / radius;
	arc.span = (Vertex){to.x - from.x, to.y - from.y};
	arc.chords = (int) greater(
		ceil(CHORDS_PER_ROOT_RADIAN * sqrt(2 * arc.half_angle)), 2);

	/* Unlike sin and cos, the half-angle formula is exact on a semicircle. */
	bulge = arc.side *
			(cosine > 0 ? sine / (radius + cosine) : (radius - cosine) / sine);
	arc.halfway = (Vertex){(from.x / 2 + to.x / 2) - bulge * (arc.span.y / 2),
						   (from.y / 2 + to.y / 2) + bulge * (arc.span.x / 2)};
	return arc;
}

/*
 * Finds the two points at a fraction of the way along the arc, of at most a
 * half, from its start and from its end.  Reversing the arc only negates the
 * terms, so it swaps the points bit for bit.
 */
static inline void
place_points(const Arc *arc, double fraction, Vertex *from_start,
			 Vertex *from_end)
{
	const double sine = sin(fraction * arc->half_angle);
	const double cosine = cos(fraction * arc->half_angle);
	const double scale = sine / arc->divisor;
	const double along = scale * (arc->cosine * cosine + arc->sine * sine);
	const double across =
		arc->side * scale * (arc->sine * cosine - arc->cosine * sine);
	const Vertex ahead = {along * arc->span.x, along * arc->span.y};
	const Vertex aside = {-across * arc->span.y, across * arc->span.x};

	*from_start = (Vertex){arc->from.x + (aside.x + ahead.x),
						   arc->from.y + (aside.y + ahead.y)};
	*from_end = (Vertex){arc->to.x + (aside.x - ahead.x),
						 arc->to.y + (aside.y - ahead.y)};
}

void
arc_write_chords(const Arc *arc, Vertex *vertices)
{
	const int chords = arc->chords;

	for (int i = 1; 2 * i < chords; i++)
		place_points(arc, (double) i / chords, &vertices[i - 1],
					 &vertices[chords - i - 1]);
	if (chords % 2 == 0)
		vertices[chords / 2 - 1] = arc->halfway;
	vertices[chords - 1] = arc->to;
}

static bool
extend_box(Box *box, Vertex vertex)
{
	*box = box_union(*box, box_of_vertex(vertex));
	return fabs(vertex.x) < COORDINATE_LIMIT &&
		   fabs(vertex.y) < COORDINATE_LIMIT;
}

bool
arc_compute_box(const Arc *arc, Box *box)
{
	bool fits = true;
	double heading;
	double margin;

	*box = EMPTY_BOX;
	fits &= extend_box(box, arc->from);
	fits &= extend_box(box, arc->halfway);
	fits &= extend_box(box, arc->to);
	if (arc->side == 0)
		return true;

	/* The extremes lie where the tangent is parallel to an axis. */
	heading = atan2(arc->span.y, arc->span.x);
	for (int quarters = -4; quarters <= 4; quarters++)
	{
		const double turn = arc->side * (quarters * M_PI_2 - heading);
		Vertex points[2];

		if (fabs(turn) >= arc->half_angle)
			continue;
		place_points(arc, (1 - fabs(turn) / arc->half_angle) / 2, &points[0],
					 &points[1]);
		fits &= extend_box(box, points[turn < 0]);
	}

	/* Allow for the rounding of those points, and of the chords' ends. */
	margin = 32 * DBL_EPSILON *
				 ((box->xmax - box->xmin) + (box->ymax - box->ymin)) +
			 2 * DBL_EPSILON * box_magnitude(*box) + DBL_MIN;
	*box = (Box){box->xmin - margin, box->ymin - margin, box->xmax + margin,
				 box->ymax + margin};
	return fits;
}

static inline double
manhattan_distance(Vertex a, Vertex b)
{
	return fabs(a.x - b.x) + fabs(a.y - b.y);
}

/*
 * No point of an arc is further from its start than a diameter, which is the
 * chord over the sine of the angle at the middle point.  Where that angle is
 * obtuse, none is further than the chord.
 */
Box
arc_loose_box(Vertex from, Vertex middle, Vertex to)
{
	const Vertex in = {middle.x - from.x, middle.y - from.y};
	const Vertex out = {to.x - middle.x, to.y - middle.y};
	const double legs =
		manhattan_distance(from, middle) * manhattan_distance(middle, to);
	const double cross = fabs(in.x * out.y - in.y * out.x);
	const double least = 1e-6 * legs + DBL_MIN / DBL_EPSILON;
	double reach = manhattan_distance(from, to);

	if (vertex_equal(from, to))
		reach = manhattan_distance(from, middle);
	else if (!(in.x * out.x + in.y * out.y > least))
		reach = cross > least ? reach * (legs / cross) : INFINITY;

	reach = 1.001 * reach + 8 * DBL_EPSILON * (fabs(from.x) + fabs(from.y)) +
			2 * DBL_MIN;
	return (Box){from.x - reach, from.y - reach, from.x + reach,
				 from.y + reach};
}
