/*
 * voronoi.c
 *	  Exact predicates on the Voronoi diagram of a snap's sites, like those of
 *	  S2's s2predicates but in the plane.
 */
#include "snap/voronoi.h"

#include "geometry/exact.h"
#include "prepared/distance.h"

/* A place on the line through a segment: 0 at its start, and 1 at its end. */
typedef struct LineFraction
{
	Exact numerator;
	Exact denominator; /* positive */
} LineFraction;

/* How much greater the squared distance from the place is to b than to a. */
static void
exact_squared_excess(Exact *result, Vertex place, Vertex a, Vertex b)
{
	Exact to_a;
	Exact to_b;

	exact_dot(&to_a, place, a, place, a);
	exact_dot(&to_b, place, b, place, b);
	exact_subtract(result, &to_b, &to_a);
}

bool
voronoi_is_nearer(Vertex place, Vertex a, Vertex b)
{
	const double to_a = squared_distance(place, a);
	const double to_b = squared_distance(place, b);
	Exact excess;

	if (is_surely_less(to_a, to_b))
		return true;
	if (is_surely_less(to_b, to_a) || vertex_equal(a, b))
		return false;
	exact_squared_excess(&excess, place, a, b);
	return excess.sign != 0 ? excess.sign > 0 : vertex_compare(a, b) < 0;
}

/* Where the line is equally far from two sites whose feet on it differ. */
static void
find_bisector(LineFraction *bisector, const Vertex segment[2], Vertex a,
			  Vertex b)
{
	Exact step;

	exact_squared_excess(&bisector->numerator, segment[0], a, b);
	exact_dot(&step, segment[0], segment[1], a, b);
	exact_add(&bisector->denominator, &step, &step);
	bisector->numerator.sign *= step.sign;
	bisector->denominator.sign = 1;
}

static int
compare_fractions(const LineFraction *a, const LineFraction *b)
{
	Exact left;
	Exact right;
	Exact difference;

	exact_multiply(&left, &a->numerator, &b->denominator);
	exact_multiply(&right, &b->numerator, &a->denominator);
	exact_subtract(&difference, &left, &right);
	return difference.sign;
}

bool
voronoi_region_meets_line(const Vertex segment[2], Vertex before, Vertex site,
						  Vertex after)
{
	LineFraction entry;
	LineFraction exit;
	int order;

	find_bisector(&entry, segment, before, site);
	find_bisector(&exit, segment, site, after);
	order = compare_fractions(&entry, &exit);
	if (order != 0)
		return order < 0;
	return vertex_compare(site, before) < 0 && vertex_compare(site, after) < 0;
}

/*
 * The square of how far a place on the line is from a site along one axis,
 * times the square of the place's denominator.
 */
static void
exact_squared_offset(Exact *result, const LineFraction *place, double start,
					 double end, double site)
{
	Exact difference;
	Exact to_start;
	Exact along;
	Exact offset;

	exact_difference(&difference, site, start);
	exact_multiply(&to_start, &difference, &place->denominator);
	exact_difference(&difference, start, end);
	exact_multiply(&along, &difference, &place->numerator);
	exact_add(&offset, &to_start, &along);
	exact_multiply(result, &offset, &offset);
}

static bool
is_within_radius(const Vertex segment[2], const LineFraction *place,
				 Vertex site, double radius)
{
	Exact first;
	Exact second;
	Exact squared;

	exact_squared_offset(&first, place, segment[0].x, segment[1].x, site.x);
	exact_squared_offset(&second, place, segment[0].y, segment[1].y, site.y);
	exact_add(&squared, &first, &second);

	exact_set(&first, radius);
	exact_multiply(&second, &first, &place->denominator);
	exact_multiply(&first, &second, &second);
	exact_subtract(&second, &squared, &first);
	return second.sign <= 0;
}

/* The other must be nearer at the site's foot, and on to the radius. */
bool
voronoi_excludes(const Vertex segment[2], Vertex site, Vertex other,
				 double radius)
{
	LineFraction bisector;
	LineFraction foot;

	find_bisector(&bisector, segment, site, other);
	exact_dot(&foot.numerator, segment[0], segment[1], segment[0], site);
	exact_dot(&foot.denominator, segment[0], segment[1], segment[0],
			  segment[1]);
	return compare_fractions(&foot, &bisector) ==
			   dot_sign(segment[0], segment[1], site, other) &&
		   !is_within_radius(segment, &bisector, site, radius);
}
