/*
 * sketches.c
 *	  What a sketch's SVG paints is the shape, at any scale, in bounded space.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/builder.h"
#include "render/sketch.h"
#include "metric/metric.h"
#include "support/check.h"
#include "support/test_host.h"

#define SIZE 64
#define GRID 4096 /* vertices are whole numbers within this of the origin */
#define MAX_VERTICES 3000
#define PROBES 30

/* For simplifying, rounding, and the half diagonal of a raster's pixel. */
#define SLACK_PIXELS 1.6

typedef struct Edge
{
	Vertex from;
	Vertex to;
} Edge;

typedef ARRAY(Edge) Edges;

/* Reads the commands that sketches use, up to the closing quote. */
static Edges
read_path(Host *host, char *data)
{
	Edges edges = {0};
	Vertex pen = {0, 0};
	Vertex start = pen;

	while (*data != '"')
	{
		const int command = strchr("Mmhvz", *data) ? *data++ : 'l';
		const Vertex from = pen;

		if (command == 'M')
			pen = (Vertex){0, 0};
		if (command == 'z')
			pen = start;
		if (strchr("Mmlh", command))
			pen.x += strtod(data, &data) / PATH_UNITS;
		if (strchr("Mmlv", command))
			pen.y += strtod(data, &data) / PATH_UNITS;
		if (strchr("Mm", command))
			start = pen;
		else
			*ARRAY_PUSH(host, edges) = (Edge){from, pen};
	}
	return edges;
}

static bool
encloses(const Edges *edges, Vertex at)
{
	int winding = 0;

	for (size_t i = 0; i < edges->count; i++)
	{
		const Vertex a = edges->items[i].from;
		const Vertex b = edges->items[i].to;

		if ((a.y <= at.y) != (b.y <= at.y) &&
			a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x) > at.x)
			winding += a.y < b.y ? 1 : -1;
	}
	return winding != 0;
}

static Vertex
along(Edge edge, double share)
{
	return (Vertex){edge.from.x + share * (edge.to.x - edge.from.x),
					edge.from.y + share * (edge.to.y - edge.from.y)};
}

static bool
passes_near(const Edges *edges, Vertex at)
{
	for (size_t i = 0; i < edges->count; i++)
	{
		const Edge edge = edges->items[i];
		const double dx = edge.to.x - edge.from.x;
		const double dy = edge.to.y - edge.from.y;
		const double share =
			((at.x - edge.from.x) * dx + (at.y - edge.from.y) * dy) /
			greater(dx * dx + dy * dy, 1e-30);
		const Vertex nearest = along(edge, lesser(greater(share, 0), 1));

		if (hypot(nearest.x - at.x, nearest.y - at.y) <= SLACK_PIXELS)
			return true;
	}
	return false;
}

/* Whether what is visible of the first edges lies along the second. */
static bool
follows(Random *random, const Edges *edges, const Edges *guide)
{
	for (int i = 0; edges->count > 0 && i < PROBES; i++)
	{
		const Vertex at =
			along(edges->items[random_below(random, (int) edges->count)],
				  i % 2 == 0 ? 0 : random_fraction(random));

		if (box_covers_vertex((Box){1, 1, SIZE - 1, SIZE - 1}, at) &&
			!passes_near(guide, at))
			return false;
	}
	return true;
}

/* The result ends in a NUL. */
static char *
draw(Host *host, const Vertex *ring, int count, Box window, int exponent)
{
	static Vertex scaled[MAX_VERTICES];
	Builder builder = builder_start(host, 0);
	const size_t polygon = builder_open(&builder, SHAPE_POLYGON);
	Sketch sketch =
		sketch_start(host, view_fit((Box){ldexp(window.xmin, exponent),
										  ldexp(window.ymin, exponent),
										  ldexp(window.xmax, exponent),
										  ldexp(window.ymax, exponent)},
									SIZE, SIZE, 0));
	Markup svg = {host};
	ShapeError obstacle;
	Shape shape;
	Prepared *prepared;

	for (int i = 0; i < count; i++)
		scaled[i] =
			(Vertex){ldexp(ring[i].x, exponent), ldexp(ring[i].y, exponent)};
	builder_add_ring(&builder, scaled, count);
	builder_close(&builder, polygon, 1);
	shape = stored_shape_view(builder_finish(&builder));

	/* A tangled ring's direction is a guess, which may change with scale. */
	prepared = prepare_shape(host, &shape, &obstacle);
	prepared->chains[0].winding = count % 2 == 0 ? 1 : -1;
	sketch_add(&sketch, prepared);
	sketch_finish(&sketch, (Pen){1, 1, 1}, "", &svg);
	markup_append(&svg, "", 1);
	return svg.text;
}

/* From a smooth wander to a scribble; the first step is never nothing. */
static int
random_ring(Random *random, Vertex *ring)
{
	const int count = random_between(
		random, 4, random_one_in(random, 3) ? MAX_VERTICES : 30);
	const int stride = 1 << random_between(random, 3, 12);

	ring[0] = ring[count - 1] = (Vertex){0, 0};
	ring[1] = (Vertex){1, 0};
	for (int i = 2; i < count - 1; i++)
		ring[i] = (Vertex){
			fmod(ring[i - 1].x + random_between(random, -stride, stride),
				 GRID),
			fmod(ring[i - 1].y + random_between(random, -stride, stride),
				 GRID)};
	return count;
}

static bool
planar_trial(Random *random)
{
	static Vertex ring[MAX_VERTICES];
	TestHost memory = test_host();
	Host *host = &memory.host;
	const int count = random_ring(random, ring);
	const Vertex corner = ring[random_below(random, count)];
	const double reach = 1 << random_between(random, 1, 11);
	const Box window = {corner.x - reach, corner.y - reach, corner.x + reach,
						corner.y + reach};
	const double scale = SIZE / (2 * reach);
	char *svg = draw(host, ring, count, window, 0);
	char *first = strstr(svg, " d=\"");
	char *second = strstr(first + 1, " d=\"");
	const Edges fill = read_path(host, first + 4);
	const Edges strokes = second ? read_path(host, second + 4) : fill;
	Edges truth = {0};

	for (int i = 0; i + 1 < count; i++)
		*ARRAY_PUSH(host, truth) =
			(Edge){{(ring[i].x - window.xmin) * scale,
					(window.ymax - ring[i].y) * scale},
				   {(ring[i + 1].x - window.xmin) * scale,
					(window.ymax - ring[i + 1].y) * scale}};

	REQUIRE(follows(random, &truth, &strokes));
	REQUIRE(follows(random, &strokes, &truth));
	for (int i = 0; i < PROBES; i++)
	{
		const Vertex at = {SIZE * random_fraction(random),
						   SIZE * random_fraction(random)};

		REQUIRE(encloses(&fill, at) == encloses(&truth, at) ||
				passes_near(&truth, at));
	}
	REQUIRE(strlen(svg) < (size_t) 5 * SIZE * SIZE);

	/*
	 * Scaling by a power of two is exact, from subnormal to nearly overflow.
	 */
	REQUIRE(strcmp(svg, draw(host, ring, count, window, -1074)) == 0);
	if (box_covers((Box){1 - GRID, 1 - GRID, GRID - 1, GRID - 1}, window))
		REQUIRE(strcmp(svg, draw(host, ring, count, window, 1012)) == 0);

	test_host_reclaim(&memory);
	return true;
}

static bool
is_left_of_arc(Vector from, Vector to, Vector point)
{
	return vector_dot(arc_normal(from, to), point) > 0;
}

/* A triangle anywhere on the globe, seen from around a point of an edge. */
static bool
spherical_trial(Random *random)
{
	TestHost memory = test_host();
	Host *host = &memory.host;
	Builder builder = builder_start(host, SRID_GEODETIC + SRID_WGS84);
	const size_t polygon = builder_open(&builder, SHAPE_POLYGON);
	const double reach = ldexp(180, -random_below(random, 16));
	Vertex ring[4];
	Vector v[3];
	Vertex centre;
	Sketch sketch;
	Markup svg = {host};
	Shape shape;
	ShapeError fault;
	Edges fill;

	for (int i = 0; i < 3; i++)
		ring[i] = (Vertex){360 * random_fraction(random) - 180,
						   180 * random_fraction(random) - 90};
	if (random_one_in(random, 4))
		ring[random_below(random, 3)].y = random_one_in(random, 2) ? 90 : -90;
	ring[3] = ring[0];
	for (int i = 0; i < 3; i++)
		v[i] = vector_of_degrees(ring[i]);
	builder_add_ring(&builder, ring, 4);
	builder_close(&builder, polygon, 1);
	shape = stored_shape_view(builder_finish(&builder));

	centre = degrees_of_vector(
		vector_add(v[0], vector_scale(v[1], random_fraction(random))));
	sketch =
		sketch_start(host, view_fit((Box){centre.x - reach, centre.y - reach,
										  centre.x + reach, centre.y + reach},
									SIZE, SIZE, 0));
	sketch_add(&sketch, prepare_any_shape(host, &shape, &fault));
	sketch_finish(&sketch, (Pen){1, 1, 1}, "", &svg);
	markup_append(&svg, "", 1);
	fill = read_path(host, strstr(svg.text, " d=\"") + 4);

	for (int i = 0; i < PROBES; i++)
	{
		const Vertex at = {SIZE * random_fraction(random),
						   SIZE * random_fraction(random)};
		const Vertex degrees = {centre.x + (2 * at.x / SIZE - 1) * reach,
								centre.y - (2 * at.y / SIZE - 1) * reach};
		const Vector point = vector_of_degrees(degrees);
		bool is_inside = fabs(degrees.y) < 90;

		for (int j = 0; j < 3; j++)
			is_inside &= is_left_of_arc(v[j], v[(j + 1) % 3], point) ==
						 is_left_of_arc(v[0], v[1], v[2]);
		REQUIRE(encloses(&fill, at) == is_inside || passes_near(&fill, at));
	}
	test_host_reclaim(&memory);
	return true;
}

static bool
trial(Random *random)
{
	return planar_trial(random) && spherical_trial(random);
}

int
main(int argc, char **argv)
{
	return run_trials(argc, argv, 600, trial);
}
