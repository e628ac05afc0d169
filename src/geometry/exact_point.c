/*
 * exact_point.c
 *	  Exact tests on the crossing of two segments.
 *
 * If the ends p and q of the first segment lie at distances in the ratio
 * v : w from the line of the second, the crossing is (w p + v q) / (w + v).
 * Every test here is the sign of a linear function at that point.
 */
#include "geometry/exact_point.h"

#include "geometry/exact.h"
#include "geometry/orientation.h"

/* The positive weights of the first segment's ends. */
typedef struct Weights
{
	Exact of_end[2];
	Exact total;
} Weights;

static void
weigh(Weights *weights, const Vertex first[2], const Vertex second[2])
{
	for (int end = 0; end < 2; end++)
	{
		exact_cross(&weights->of_end[end], second[0], second[1], second[0],
					first[1 - end]);
		weights->of_end[end].sign = 1;
	}
	exact_add(&weights->total, &weights->of_end[0], &weights->of_end[1]);
}

/* A linear function at the crossing, times the total weight. */
static void
blend(Exact *result, const Weights *weights, const Exact at_end[2])
{
	Exact terms[2];

	for (int end = 0; end < 2; end++)
		exact_multiply(&terms[end], &weights->of_end[end], &at_end[end]);
	exact_add(result, &terms[0], &terms[1]);
}

static void
blend_coordinate(Exact *result, const Weights *weights, const Vertex first[2],
				 Axis axis)
{
	Exact at_end[2];

	for (int end = 0; end < 2; end++)
		exact_set(&at_end[end], axis == AXIS_X ? first[end].x : first[end].y);
	blend(result, weights, at_end);
}

ExactPoint
exact_point_of_crossing(const Vertex first[2], const Vertex second[2])
{
	Weights weights;
	Exact dividend;
	Bracket x;
	Bracket y;

	weigh(&weights, first, second);
	blend_coordinate(&dividend, &weights, first, AXIS_X);
	x = exact_divide(&dividend, &weights.total);
	blend_coordinate(&dividend, &weights, first, AXIS_Y);
	y = exact_divide(&dividend, &weights.total);

	if (x.below == x.above && y.below == y.above)
		return exact_point_of_vertex((Vertex){x.below, y.below});
	return (ExactPoint){{x.below, y.below, x.above, y.above},
						{x.nearest, y.nearest},
						first,
						second};
}

static bool
same_segment(const Vertex a[2], const Vertex b[2])
{
	return (vertex_equal(a[0], b[0]) && vertex_equal(a[1], b[1])) ||
		   (vertex_equal(a[0], b[1]) && vertex_equal(a[1], b[0]));
}

/* The side on which all of the box lies, or 0 if there is none. */
static int
side_of_box(const Vertex segment[2], Box box)
{
	const Vertex corners[] = {{box.xmin, box.ymin},
							  {box.xmax, box.ymin},
							  {box.xmin, box.ymax},
							  {box.xmax, box.ymax}};
	const int side = orient(segment[0], segment[1], corners[0]);

	for (int i = 1; i < 4; i++)
	{
		if (orient(segment[0], segment[1], corners[i]) != side)
			return 0;
	}
	return side;
}

int
exact_point_orient(const Vertex segment[2], const ExactPoint *point)
{
	Weights weights;
	Exact at_end[2];
	Exact value;
	int side;

	if (point->first == NULL)
		return orient(segment[0], segment[1], point->rounded);
	if (same_segment(segment, point->first) ||
		same_segment(segment, point->second))
		return 0;
	side = side_of_box(segment, point->box);
	if (side != 0)
		return side;

	weigh(&weights, point->first, point->second);
	for (int end = 0; end < 2; end++)
		exact_cross(&at_end[end], segment[0], segment[1], segment[0],
					point->first[end]);
	blend(&value, &weights, at_end);
	return value.sign;
}

static int
compare_crossings(const ExactPoint *a, const ExactPoint *b, Axis axis)
{
	const ExactPoint *points[] = {a, b};
	Weights weights[2];
	Exact products[2];
	Exact value;

	if ((same_segment(a->first, b->first) &&
		 same_segment(a->second, b->second)) ||
		(same_segment(a->first, b->second) &&
		 same_segment(a->second, b->first)))
		return 0;

	for (int i = 0; i < 2; i++)
		weigh(&weights[i], points[i]->first, points[i]->second);
	for (int i = 0; i < 2; i++)
	{
		blend_coordinate(&value, &weights[i], points[i]->first, axis);
		exact_multiply(&products[i], &value, &weights[1 - i].total);
	}
	exact_subtract(&value, &products[0], &products[1]);
	return value.sign;
}

/* One coordinate's bounds, as a pair that vertex_compare puts in order. */
static Vertex
bounds_of(const ExactPoint *point, Axis axis)
{
	return axis == AXIS_X ? (Vertex){point->box.xmin, point->box.xmax}
						  : (Vertex){point->box.ymin, point->box.ymax};
}

int
exact_point_compare(const ExactPoint *a, const ExactPoint *b)
{
	if (a->first == NULL && b->first == NULL)
		return vertex_compare(a->rounded, b->rounded);

	for (Axis axis = AXIS_X; axis <= AXIS_Y; axis++)
	{
		const Vertex bounds = bounds_of(a, axis);
		int order = vertex_compare(bounds, bounds_of(b, axis));

		if (order == 0 && bounds.x != bounds.y && a->first && b->first)
			order = compare_crossings(a, b, axis);
		if (order != 0)
			return order;
	}
	return 0;
}
