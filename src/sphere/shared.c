/*
 * shared.c
 *	  The area, or the length of the lines, that two geodetic shapes share.
 *
 * The shared edges are found in a chart, and measured along their great
 * circles.  Those are not the ellipsoid's geodesics, so both measures are
 * integrals over the sphere, in which z is the sine of the latitude.
 *
 * A steradian at z is b^2 / (1 - e^2 z^2)^2 square metres.  The mean of that
 * weighs the area on the sphere.  By Green's theorem the rest is an integral
 * of H(z) (x dy - y dx) around the outline, where H has no pole.
 */
#include "sphere/shared.h"

#include "geometry/wgs84.h"
#include "snap/snap.h"
#include "sphere/charted_pair.h"
#include "sphere/proximity.h"

/* Of the series in e^2; the next is below the rounding error. */
#define SERIES_TERMS 8

/* An arc is halved until its chord is this short: 25 km. */
#define LONGEST_CHORD 0.004

typedef struct ArcSum
{
	const Chart *chart;
	SharedPart part;
	double total; /* in units of the major axis, or of the minor one squared */

	/* The end of the last edge, which is often the start of the next. */
	Vertex last;
	Vector last_vector;
} ArcSum;

/*
 * The area from the equator to z, for a radian of longitude, is b^2 times the
 * sum of (k + 1) / (2k + 1) e^2k z^(2k + 1).  This gives those coefficients.
 */
static inline double
zone_coefficient(int k, double power_of_e2)
{
	return (k + 1.0) / (2 * k + 1) * power_of_e2;
}

static double
mean_area_scale(void)
{
	double power = 1;
	double mean = 0;

#pragma GCC unroll 8
	for (int k = 0; k < SERIES_TERMS; k++, power *= WGS84_E2)
		mean += zone_coefficient(k, power);
	return mean;
}

/* H(z): what such a zone lacks of its mean area, over 1 - z^2. */
static double
zone_shortfall(double z)
{
	double power = WGS84_E2;
	double powers_of_z = z; /* z + z^3 + ... + z^(2k - 1) */
	double sum = 0;

#pragma GCC unroll 8
	for (int k = 1; k < SERIES_TERMS; k++, power *= WGS84_E2)
	{
		sum += zone_coefficient(k, power) * powers_of_z;
		powers_of_z = z + powers_of_z * z * z;
	}
	return sum;
}

/* The length of a radian at z, along a circle whose unit normal has this z. */
static double
length_scale(double z, double normal_z)
{
	const double w = 1 - WGS84_E2 * z * z;

	return sqrt(((1 - WGS84_E2) * (1 - WGS84_E2) +
				 WGS84_E2 * (1 + w - WGS84_E2) * normal_z * normal_z) /
				(w * w * w));
}

/* The length by the midpoint rule, or the integral of H by Simpson's. */
static double
integrate_arc(SharedPart part, Vector from, Vector to)
{
	const double square = chord_square(from, to);
	const Vector middle = vector_normalize(vector_add(from, to));
	const double angle = sqrt(square) * (1 + square / 24);
	double normal_z;

	if (square > LONGEST_CHORD * LONGEST_CHORD)
		return integrate_arc(part, from, middle) +
			   integrate_arc(part, middle, to);

	normal_z = vector_normalize(arc_normal(from, to)).z;
	if (part == SHARED_LINES)
		return angle * length_scale(middle.z, normal_z);
	return angle * normal_z *
		   (zone_shortfall(from.z) + 4 * zone_shortfall(middle.z) +
			zone_shortfall(to.z)) /
		   6;
}

/*
 * The frame is the point opposite the chart's centre.  An outline that goes
 * round it has the whole sphere added to its triangles.
 */
static double
frame_area(Vertex from, Vertex to)
{
	return 2 *
		   atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y);
}

static void
add_arc(void *context, Vertex from, Vertex to)
{
	ArcSum *sum = context;
	const Chart *chart = sum->chart;
	Vector start;

	if (chart_is_frame(from) && chart_is_frame(to))
	{
		if (sum->part == SHARED_AREA)
			sum->total += mean_area_scale() * frame_area(from, to);
		return;
	}
	start = vertex_equal(from, sum->last)
				? sum->last_vector
				: vector_normalize(chart_vector_at(chart, from));
	sum->last = to;
	sum->last_vector = vector_normalize(chart_vector_at(chart, to));
	sum->total += integrate_arc(sum->part, start, sum->last_vector);
	if (sum->part == SHARED_AREA)
		sum->total += mean_area_scale() *
					  triangle_area(chart->up, start, sum->last_vector);
}

/*
 * A line that doubles back along a great circle is counted once.  The chart
 * has rounded its two ways apart, so they are snapped together again.
 */
static Prepared *
merge_retraced_lines(Host *host, Prepared *shape, SharedPart part)
{
	return part == SHARED_LINES && !box_is_empty(shape->line_box)
			   ? snap_to_itself(host, shape, SPHERE_LEAST_SNAP)
			   : shape;
}

double
sphere_shared_measure(Host *host, Prepared *a, Prepared *b, SharedPart part,
					  double snap)
{
	ChartedPair pair;
	Prepared *merged[2];
	ArcSum sum = {&pair.chart, part, 0, {NAN, NAN}};

	if (a->dimension < (int) part || b->dimension < (int) part ||
		!sphere_within_distance(host, a, b, snap))
		return 0;
	order_shapes(&a, &b);
	chart_pair(host, a, b, (ChartRequest){snap, {true, true}, false}, &pair);
	for (int i = 0; i < 2; i++)
		merged[i] = merge_retraced_lines(host, pair.shapes[i], part);
	visit_shared_edges(host, merged[0], merged[1], part, add_arc, &sum);
	for (int i = 0; i < 2; i++)
		snapped_free(merged[i], pair.shapes[i]);
	charted_pair_free(&pair);
	return greater(sum.total, 0) * WGS84_MAJOR *
		   (part == SHARED_AREA ? WGS84_MAJOR * (1 - WGS84_E2) : 1);
}
