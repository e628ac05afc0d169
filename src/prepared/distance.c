/*
 * distance.c
 *	  Decides exactly whether a vertex is within a distance of a segment.
 *
 * As with orientation, a floating-point filter settles nearly every case, and
 * exact arithmetic on the squared distances settles the rest.
 */
#include "prepared/distance.h"

#include "geometry/double_double.h"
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

/* Bounds the error of a few operations, relative to their terms. */
#define ROOT_ERROR (16 * DOUBLE_DOUBLE_ERROR)

static inline DoubleDouble
dd_squared_length(DoubleDouble x, DoubleDouble y)
{
	return dd_add(dd_multiply(x, x), dd_multiply(y, y));
}

static inline bool
is_moderate(double square)
{
	return square > 0x1p-400 && square < 0x1p400;
}

/* Doubles that are not negative are in the order of their bits. */
typedef union DoubleBits
{
	double value;
	int64_t bits;
} DoubleBits;

/* For a value above zero. */
static inline double
round_up(DoubleDouble value)
{
	DoubleBits result = {value.high};

	result.bits += value.low > 0;
	return result.value;
}

/* Gallops from the estimate until the answer is enclosed, then bisects. */
static double
search_distance(Vertex from, Vertex to, Vertex vertex, double estimate)
{
	DoubleBits trial = {estimate < DBL_MAX ? fabs(estimate) : 0};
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

/*
 * One step of Newton's method gives the root to twice a double's precision.
 * That shows which way to round, unless the root is all but a double itself.
 */
double
least_vertex_distance(Vertex a, Vertex b)
{
	const DoubleDouble x = two_sum(greater(a.x, b.x), -lesser(a.x, b.x));
	const DoubleDouble y = two_sum(greater(a.y, b.y), -lesser(a.y, b.y));
	const DoubleDouble square = dd_squared_length(x, y);
	const double guess = sqrt(square.high);
	const DoubleDouble root = two_sum(
		guess, (fma(-guess, guess, square.high) + square.low) / (2 * guess));

	if (vertex_equal(a, b))
		return 0;
	if (!is_moderate(square.high))
		return search_distance(a, a, b, hypot(x.high, y.high));
	if (x.high == 0 || y.high == 0)
		return round_up(x.high == 0 ? y : x);
	return fabs(root.low) > ROOT_ERROR * guess
			   ? round_up(root)
			   : search_distance(a, a, b, root.high);
}

/* The same for the distance from the line: a cross product over a length. */
static double
least_line_distance(Vertex from, Vertex to, Vertex vertex)
{
	const DoubleDouble x = two_sum(to.x, -from.x);
	const DoubleDouble y = two_sum(to.y, -from.y);
	const DoubleDouble left = dd_multiply(x, two_sum(vertex.y, -from.y));
	const DoubleDouble right = dd_multiply(y, two_sum(from.x, -vertex.x));
	const DoubleDouble cross = dd_add(left, right);
	const DoubleDouble dividend = dd_multiply(cross, cross);
	const DoubleDouble divisor = dd_squared_length(x, y);
	const double guess = fabs(cross.high) / sqrt(divisor.high);
	const DoubleDouble residual =
		dd_add(dividend, dd_multiply(dd_multiply((DoubleDouble){-guess, 0},
												 (DoubleDouble){guess, 0}),
									 divisor));
	const DoubleDouble root =
		two_sum(guess, residual.high / (2 * guess * divisor.high));

	if (!is_moderate(dividend.high) || !is_moderate(divisor.high))
		return search_distance(from, to, vertex, guess);
	return fabs(root.low * cross.high) >
				   ROOT_ERROR * guess * (fabs(left.high) + fabs(right.high))
			   ? round_up(root)
			   : search_distance(from, to, vertex, root.high);
}

double
least_segment_distance(Vertex from, Vertex to, Vertex vertex)
{
	if (vertex_equal(from, to) || dot_sign(from, to, from, vertex) <= 0)
		return least_vertex_distance(from, vertex);
	if (dot_sign(to, from, to, vertex) <= 0)
		return least_vertex_distance(to, vertex);
	if (from.x == to.x)
		return least_vertex_distance((Vertex){from.x, vertex.y}, vertex);
	if (from.y == to.y)
		return least_vertex_distance((Vertex){vertex.x, from.y}, vertex);
	return least_line_distance(from, to, vertex);
}
