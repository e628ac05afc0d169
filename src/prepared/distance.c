/*
 * distance.c
 *	  Decides exactly whether a vertex is within a distance of a segment.
 *
 * As with orientation, a floating-point filter settles nearly every case, and
 * exact arithmetic on the squared distances settles the rest.
 */
#include "prepared/distance.h"

#include "geometry/exact.h"
#include "geometry/orientation.h"

/* A quarter turn makes a cross product of a dot product, with no rounding. */
static inline Vertex
turn_left(Vertex v)
{
	return (Vertex){-v.y, v.x};
}

int
dot_sign(Vertex a0, Vertex a1, Vertex b0, Vertex b1)
{
	return cross_sign(a0, a1, turn_left(b0), turn_left(b1));
}

static void
exact_square(Exact *result, double value)
{
	Exact root;

	exact_set(&root, value);
	exact_multiply(result, &root, &root);
}

static bool
exact_at_most(const Exact *a, const Exact *b)
{
	Exact excess;

	exact_subtract(&excess, a, b);
	return excess.sign <= 0;
}

static bool
vertices_within_exactly(Vertex a, Vertex b, double distance)
{
	Exact squared;
	Exact limit;

	if (isinf(distance) || vertex_equal(a, b))
		return true;
	exact_dot(&squared, a, b, a, b);
	exact_square(&limit, distance);
	return exact_at_most(&squared, &limit);
}

bool
vertices_within_distance(Vertex a, Vertex b, double distance)
{
	const double squared = squared_distance(a, b);

	if (is_surely_less(distance * distance, squared))
		return false;
	return is_surely_less(squared, distance * distance) ||
		   vertices_within_exactly(a, b, distance);
}

static bool
line_within_exactly(Vertex from, Vertex to, Vertex vertex, double distance)
{
	Exact first;
	Exact second;
	Exact squared_cross;
	Exact limit;

	if (isinf(distance) || orient(from, to, vertex) == 0)
		return true;
	exact_cross(&first, from, to, from, vertex);
	exact_multiply(&squared_cross, &first, &first);
	exact_dot(&first, from, to, from, to);
	exact_square(&second, distance);
	exact_multiply(&limit, &first, &second);
	return exact_at_most(&squared_cross, &limit);
}

/* The distance from the line is the cross product over the length. */
bool
segment_within_distance(Vertex from, Vertex to, Vertex vertex, double distance)
{
	const Vertex along = {to.x - from.x, to.y - from.y};
	const double left = along.x * (vertex.y - from.y);
	const double right = along.y * (vertex.x - from.x);
	const double cross = fabs(left - right);
	const double error = 0x1p-50 * (fabs(left) + fabs(right));
	const double squared_length = along.x * along.x + along.y * along.y;
	const double limit = distance * sqrt(squared_length);
	const bool has_limit = squared_length > FILTER_FLOOR;

	if (has_limit && is_surely_less(limit + error, cross))
		return false;
	if (dot_sign(from, to, from, vertex) <= 0)
		return vertices_within_distance(from, vertex, distance);
	if (dot_sign(to, from, to, vertex) <= 0)
		return vertices_within_distance(to, vertex, distance);
	return (has_limit && is_surely_less(cross + error, limit)) ||
		   line_within_exactly(from, to, vertex, distance);
}

/* Usually within a few units in the last place, but it may be anything. */
static double
estimate_distance(Vertex from, Vertex to, Vertex vertex)
{
	Exact cross;
	Exact length;
	const double rounded_length = hypot(to.x - from.x, to.y - from.y);

	if (dot_sign(from, to, from, vertex) <= 0)
		return hypot(vertex.x - from.x, vertex.y - from.y);
	if (dot_sign(to, from, to, vertex) <= 0)
		return hypot(vertex.x - to.x, vertex.y - to.y);
	if (!(rounded_length + hypot(vertex.x - from.x, vertex.y - from.y) <
		  DBL_MAX / 2) ||
		rounded_length < DBL_MIN)
		return 0;

	/* In floating point, the cross product of a near vertex is all error. */
	exact_cross(&cross, from, to, from, vertex);
	exact_set(&length, rounded_length);
	return fabs(exact_divide(&cross, &length).nearest);
}

/* Doubles that are not negative are in the order of their bits. */
typedef union DoubleBits
{
	double value;
	int64_t bits;
} DoubleBits;

/* Gallops from the estimate until the answer is enclosed, then bisects. */
double
least_segment_distance(Vertex from, Vertex to, Vertex vertex)
{
	DoubleBits trial = {estimate_distance(from, to, vertex)};
	DoubleBits enough = {INFINITY};
	int64_t too_little = -1;

	for (int64_t stride = 1; enough.bits - too_little > 1;)
	{
		const bool holds =
			segment_within_distance(from, to, vertex, trial.value);
		int64_t half;

		if (holds)
			enough = trial;
		else
			too_little = trial.bits;
		half = (enough.bits - too_little) / 2;
		stride = stride < half ? stride : half;
		trial.bits = holds ? enough.bits - stride : too_little + stride;
		stride *= 2;
	}
	return enough.value;
}
