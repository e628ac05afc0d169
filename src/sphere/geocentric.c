/*
 * geocentric.c
 *	  From a box of degrees to a geocentric one, by interval arithmetic.
 */
#include "sphere/geocentric.h"

#include "geometry/wgs84.h"

typedef struct Interval
{
	double low;
	double high;
} Interval;

/* Whether the angles include this one, in any turn. */
static bool
includes_angle(double from, double to, double angle)
{
	return angle + 360 * ceil((from - angle) / 360) <= to;
}

/* The cosines of the angles between these two, in degrees. */
static Interval
cosine_range(double from, double to)
{
	const double first = cos(from * ONE_DEGREE);
	const double last = cos(to * ONE_DEGREE);

	return (Interval){includes_angle(from, to, 180) ? -1 : lesser(first, last),
					  includes_angle(from, to, 0) ? 1 : greater(first, last)};
}

static Interval
interval_product(Interval a, Interval b)
{
	const double products[] = {a.low * b.low, a.low * b.high, a.high * b.low,
							   a.high * b.high};

	return (Interval){lesser(lesser(products[0], products[1]),
							 lesser(products[2], products[3])),
					  greater(greater(products[0], products[1]),
							  greater(products[2], products[3]))};
}

GeocentricBox
geocentric_box_around(Box degrees, double metres)
{
	const Interval radius = cosine_range(degrees.ymin, degrees.ymax);
	const Interval x =
		interval_product(radius, cosine_range(degrees.xmin, degrees.xmax));
	const Interval y = interval_product(
		radius, cosine_range(degrees.xmin - 90, degrees.xmax - 90));
	const Interval z = cosine_range(degrees.ymin - 90, degrees.ymax - 90);
	const double chord = chord_bound(sphere_snap(metres) / LEAST_RADIUS);

	return (GeocentricBox){{x.low - chord, y.low - chord, z.low - chord},
						   {x.high + chord, y.high + chord, z.high + chord}};
}
