/*
 * lonlat.c
 *	  Measures between longitudes and latitudes by the haversine formula.
 *
 * The formula is given WGS 84's two radii of curvature at the mean latitude,
 * which makes it exact for short distances.
 */
#include "prepared/lonlat.h"

#include "geometry/wgs84.h"

#define RADIANS (M_PI / 180)

/* More than any two longitudes differ by. */
#define ALL_LONGITUDES 720

static inline Vertex
radii_at(double latitude)
{
	return wgs84_radii(sin(latitude * RADIANS));
}

/* Above zero even at a pole, since the double nearest pi / 2 is less. */
static inline double
cosine_of(double latitude)
{
	return cos(lesser(fabs(latitude), 90) * RADIANS);
}

static inline double
half_chord(double degrees)
{
	return sin(lesser(fabs(degrees), 180) * (RADIANS / 2));
}

/* The cosines are those of the two latitudes, multiplied. */
static double
haversine_distance(Vertex difference, double cosines, Vertex radii)
{
	const double sine = hypot(half_chord(difference.x) * sqrt(cosines),
							  half_chord(difference.y) * radii.y / radii.x);

	return 2 * radii.x * asin(lesser(sine, 1));
}

Vertex
lonlat_scale(double latitude)
{
	const Vertex radii = radii_at(latitude);

	return (Vertex){radii.x * cosine_of(latitude) * RADIANS,
					radii.y * RADIANS};
}

double
lonlat_distance(Vertex a, Vertex b)
{
	return haversine_distance((Vertex){b.x - a.x, b.y - a.y},
							  cosine_of(a.y) * cosine_of(b.y),
							  radii_at((a.y + b.y) / 2));
}

Vertex
lonlat_direction(Vertex from, Vertex to, Vertex place)
{
	const Vertex scale = lonlat_scale(place.y);

	return (Vertex){(to.x - from.x) * scale.x, (to.y - from.y) * scale.y};
}

/* The segment's point that is the nearest, by the scale at the vertex. */
static Vertex
foot_on_segment(Vertex from, Vertex to, Vertex vertex)
{
	const double share =
		projection_share(lonlat_direction(from, to, vertex),
						 lonlat_direction(from, vertex, vertex));

	if (share == 0 || share == 1)
		return share == 0 ? from : to;
	return (Vertex){from.x + (to.x - from.x) * share,
					from.y + (to.y - from.y) * share};
}

double
lonlat_segment_distance(Vertex from, Vertex to, Vertex vertex)
{
	/* Rounding must not make the direction matter. */
	const bool reversed = vertex_compare(from, to) > 0;
	const Vertex ends[] = {reversed ? to : from, reversed ? from : to};

	return lonlat_distance(vertex, foot_on_segment(ends[0], ends[1], vertex));
}

/* From 0 to 90 degrees, Taylor's series falls short by under 1 in 6,000. */
static inline double
least_sine(double degrees)
{
	const double x = degrees * RADIANS;
	const double square = x * x;

	return x * (1 - square * (1.0 / 6) +
				square * square * (1.0 / 120 - square * (1.0 / 5040)));
}

static inline double
least_cosine(Box box)
{
	return least_sine(greater(90 - box_greatest_latitude(box), 0));
}

/* Searches call this often, so it bounds each function by a polynomial. */
double
lonlat_box_distance(Box a, Box b)
{
	const Vertex gap = boxes_gap(a, b);
	const double east = least_sine(lesser(gap.x, 180) / 2);
	const double north = least_sine(lesser(gap.y, 180) / 2);
	const double square =
		north * north + east * east * least_cosine(a) * least_cosine(b);
	const double sine = sqrt(lesser(square, 1));

	return 2 * LEAST_RADIUS *
		   (square < 0.1 ? sine * (1 + square * (1.0 / 6)) : asin(sine));
}

Vertex
lonlat_span(Box box, double metres)
{
	const double y = lesser(metres / (LEAST_RADIUS * RADIANS), 180);
	const double sine =
		half_chord(y) / cosine_of(box_greatest_latitude(box) + y);

	return (Vertex){sine < 1 ? 2 * asin(sine) / RADIANS : ALL_LONGITUDES, y};
}

Box
lonlat_expand(Box box, double metres)
{
	const Vertex span = metres > 0 ? lonlat_span(box, metres) : (Vertex){0, 0};
	const Box wide = box_expand(box, span.x);
	const Box tall = box_expand(box, span.y);

	return (Box){wide.xmin, tall.ymin, wide.xmax, tall.ymax};
}

double
lonlat_degrees(Box box, double metres)
{
	const Vertex span = lonlat_span(box, metres);

	return greater(span.x, span.y);
}
