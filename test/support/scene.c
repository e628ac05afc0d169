/*
 * scene.c
 *	  Random figures of every type, made to coincide as often as they can.
 */
#include <float.h>
#include <math.h>

#include "oracle/oracle.h"
#include "support/disguise.h"
#include "support/scene.h"

#define MAX_ATTEMPTS 12

/* The part of the lattice in which a member is drawn. */
typedef struct Window
{
	int low[2];
	int side;
} Window;

static Figure *any_member(Scene *scene, int extent);

Scene
scene_new(Random *random, int large_odds)
{
	const bool is_small =
		large_odds == NEVER_LARGE || !random_one_in(random, large_odds);
	const LatticeKind kind = random_one_in(random, 3)
								 ? LATTICE_INTEGER
								 : random_below(random, LATTICE_KINDS);
	const int side = is_small ? random_between(random, 2, 6)
							  : random_between(random, 8, LATTICE_MAX_SIDE);

	return (Scene){.random = random,
				   .lattice = lattice_new(random, kind, side),
				   .extent = is_small ? SMALL_EXTENT : side};
}

static Window
whole_lattice(const Scene *scene)
{
	return (Window){.side = scene->lattice.side};
}

/* On a large lattice most members are local, or all would cross all. */
static Window
any_window(Scene *scene)
{
	const int side = scene->lattice.side;
	Window window = whole_lattice(scene);

	if (scene->extent > SMALL_EXTENT && !random_one_in(scene->random, 8))
		window.side = random_between(scene->random, 2, side / 4);
	for (int axis = 0; axis < 2; axis++)
		window.low[axis] =
			random_between(scene->random, 0, side - window.side);
	return window;
}

static int
any_line_of(Scene *scene, Window window, int axis)
{
	return window.low[axis] + random_between(scene->random, 0, window.side);
}

static Position
position_in(Scene *scene, Window window)
{
	const int column = any_line_of(scene, window, 0);

	return lattice_position(&scene->lattice, column,
							any_line_of(scene, window, 1));
}

Position
scene_position(Scene *scene)
{
	return position_in(scene, whole_lattice(scene));
}

static Figure *
scatter(Scene *scene, Window window, FigureKind kind, int count)
{
	Figure *leaf = figure_new(kind);

	for (int i = 0; i < count; i++)
		figure_add_position(leaf, position_in(scene, window));
	return leaf;
}

static Figure *
any_point(Scene *scene, int extent)
{
	return scatter(scene, whole_lattice(scene), FIGURE_POINT, 1);
}

Figure *
scene_points(Scene *scene, int count)
{
	Figure *points = figure_new(FIGURE_MULTIPOINT);

	for (int i = 0; i < count; i++)
		figure_add_part(points, any_point(scene, 1));
	return points;
}

static Figure *
random_walk(Scene *scene, int steps)
{
	const int side = scene->lattice.side;
	Figure *line = figure_new(FIGURE_LINE);
	int at[2] = {side / 2, side / 2};

	for (int i = 0; i <= steps; i++)
	{
		for (int axis = 0; axis < 2; axis++)
		{
			const int next = at[axis] + random_between(scene->random, -2, 2);

			if (next >= 0 && next <= side)
				at[axis] = next;
		}
		figure_add_position(line,
							lattice_position(&scene->lattice, at[0], at[1]));
	}
	return line;
}

static Figure *
any_line(Scene *scene, int extent)
{
	const int count = random_between(scene->random, 2, extent);
	Figure *line = count > SMALL_EXTENT && !random_one_in(scene->random, 4)
					   ? random_walk(scene, 8 * count)
					   : scatter(scene, any_window(scene), FIGURE_LINE, count);

	if (random_one_in(scene->random, 5))
		figure_add_position(line, line->positions[0]);
	return line;
}

static Figure *
rectangle(Scene *scene, Window window, bool fills_window)
{
	Figure *ring = figure_new(FIGURE_RING);
	int sides[2][2];

	for (int i = 0; i < 4; i++)
		sides[i / 2][i % 2] = fills_window
								  ? window.low[i / 2] + i % 2 * window.side
								  : any_line_of(scene, window, i / 2);
	for (int i = 0; i <= 4; i++)
		figure_add_position(ring, lattice_position(&scene->lattice,
												   sides[0][(i + 1) / 2 % 2],
												   sides[1][i / 2 % 2]));
	return ring;
}

static Figure *
any_ring(Scene *scene, Window window)
{
	const int count = random_one_in(scene->random, 2)
						  ? 3
						  : random_between(scene->random, 4, 6);
	Figure *ring;

	if (random_one_in(scene->random, 4))
		return rectangle(scene, window, false);
	ring = scatter(scene, window, FIGURE_RING, count);
	if (!scene->allows_invalid || !random_one_in(scene->random, 30))
		figure_add_position(ring, ring->positions[0]);
	return ring;
}

/* Takes the part out again if the figure is the worse for it. */
static bool
try_part(Scene *scene, Figure *figure, Figure *part)
{
	figure_add_part(figure, part);
	if ((scene->allows_invalid && random_one_in(scene->random, 6)) ||
		oracle_is_fit(figure))
		return true;
	figure_remove(figure, figure->count - 1);
	return false;
}

static Figure *
any_polygon(Scene *scene, int extent)
{
	const Window window = any_window(scene);
	const bool wants_holes = random_one_in(scene->random, 4);
	Figure *polygon = figure_new(FIGURE_POLYGON);

	if (wants_holes && random_one_in(scene->random, 2))
		try_part(scene, polygon, rectangle(scene, window, true));
	for (int i = 0; i < MAX_ATTEMPTS && (wants_holes || !polygon->count); i++)
		try_part(scene, polygon, any_ring(scene, window));
	return polygon;
}

static Figure *
any_mosaic(Scene *scene)
{
	for (int i = 0; i < MAX_ATTEMPTS; i++)
	{
		Figure *figure;

		if (scene->last_mosaic.side > 0 && !random_one_in(scene->random, 3))
			mosaic_vary(scene->random, &scene->last_mosaic);
		else
			scene->last_mosaic = mosaic_new(scene->random, &scene->lattice);
		figure =
			mosaic_figure(scene->random, &scene->last_mosaic, &scene->lattice);
		if (scene->allows_invalid || oracle_is_fit(figure))
			return figure;
		figure_free(figure);
	}
	return figure_new(FIGURE_MULTIPOLYGON);
}

static Figure *
several(Scene *scene, FigureKind kind, int extent,
		Figure *(*any_part)(Scene *scene, int extent))
{
	Figure *figure = figure_new(kind);

	for (int i = random_between(scene->random, 1, extent); i > 0; i--)
	{
		Figure *part = any_part(scene, SMALL_EXTENT - 1);

		if (kind != FIGURE_COLLECTION && random_one_in(scene->random, 40))
		{
			while (part->count > 0)
				figure_remove(part, part->count - 1);
		}
		if (kind == FIGURE_MULTIPOLYGON)
			try_part(scene, figure, part);
		else
			figure_add_part(figure, part);
	}
	return figure;
}

static Figure *
any_member(Scene *scene, int extent)
{
	const int choice = random_below(scene->random, 64);

	if (choice < 8)
		return any_point(scene, extent);
	if (choice < 20)
		return any_line(scene, extent);
	if (choice < 42)
		return any_polygon(scene, extent);
	if (choice < 47)
		return several(scene, FIGURE_MULTIPOINT, extent, any_point);
	if (choice < 56)
		return several(scene, FIGURE_MULTILINE, extent, any_line);
	if (choice < 61)
		return several(scene, FIGURE_MULTIPOLYGON, SMALL_EXTENT, any_polygon);
	if (choice < 63)
		return several(scene, FIGURE_COLLECTION, 2, any_member);
	return figure_new(
		random_between(scene->random, FIGURE_POLYGON, FIGURE_COLLECTION));
}

Figure *
scene_area(Scene *scene)
{
	Figure *layers;

	switch (random_below(scene->random, 6))
	{
		case 0:
			return several(scene, FIGURE_COLLECTION, scene->extent,
						   any_polygon);
		case 1:
			layers = figure_add_part(figure_new(FIGURE_COLLECTION),
									 any_mosaic(scene));
			return figure_add_part(layers,
								   random_one_in(scene->random, 2)
									   ? any_mosaic(scene)
									   : any_member(scene, scene->extent));
		default:
			return any_mosaic(scene);
	}
}

Figure *
scene_figure(Scene *scene)
{
	if (random_one_in(scene->random, scene->extent > SMALL_EXTENT ? 2 : 5))
		return scene_area(scene);
	if (random_one_in(scene->random, 4))
		return several(scene, FIGURE_COLLECTION, scene->extent, any_member);
	return any_member(scene, scene->extent);
}

/* A vertex of a leaf, a stretch of it, all of it, or what it encloses. */
static Figure *
piece_of_leaf(Scene *scene, const Figure *leaf)
{
	Figure *piece = figure_copy(leaf);
	const int choice = random_below(scene->random, 4);

	if (leaf->kind == FIGURE_RING && choice == 0)
		return figure_add_part(figure_new(FIGURE_POLYGON), piece);
	if (choice > 1 && leaf->count > 0)
	{
		const int count = random_between(scene->random, 1, (int) leaf->count);

		while (piece->count > (size_t) count)
			figure_remove(
				piece, random_one_in(scene->random, 2) ? 0 : piece->count - 1);
	}
	piece->kind = piece->count > 1 ? FIGURE_LINE : FIGURE_POINT;
	return piece;
}

static Figure *
piece_of(Scene *scene, const Figure *figure)
{
	if (figure_is_leaf(figure))
		return piece_of_leaf(scene, figure);
	if (figure->count == 0 || random_one_in(scene->random, 3))
		return figure_copy(figure);
	return piece_of(
		scene,
		figure->parts[random_below(scene->random, (int64_t) figure->count)]);
}

/* Moves one vertex elsewhere, or just to the next double. */
static void
move_vertex(Scene *scene, Figure *figure)
{
	Position *vertex;
	int index;

	if (figure->count == 0)
		return;
	index = random_below(scene->random, (int64_t) figure->count);
	if (!figure_is_leaf(figure))
	{
		move_vertex(scene, figure->parts[index]);
		return;
	}
	vertex = &figure->positions[index];
	if (random_one_in(scene->random, 2))
		*vertex = scene_position(scene);
	else if (random_one_in(scene->random, 2))
		vertex->x = nextafter(vertex->x, DBL_MAX);
	else
		vertex->y = nextafter(vertex->y, -DBL_MAX);
}

static Figure *
echo_of(Scene *scene, const Figure *figure)
{
	Figure *echo = piece_of(scene, figure);

	while (random_one_in(scene->random, 3))
	{
		echo = figure_add_part(figure_new(FIGURE_COLLECTION), echo);
		figure_add_part(echo, random_one_in(scene->random, 2)
								  ? piece_of(scene, figure)
								  : any_member(scene, SMALL_EXTENT));
	}
	if (random_one_in(scene->random, 2))
		move_vertex(scene, echo);
	if (scene->allows_invalid || oracle_is_fit(echo))
		return echo;
	figure_free(echo);
	return scene_figure(scene);
}

Pair
scene_pair(Scene *scene)
{
	Pair pair = {.a = scene_figure(scene)};

	pair.b = random_one_in(scene->random, 4) ? echo_of(scene, pair.a)
											 : scene_figure(scene);
	if (random_one_in(scene->random, 2))
		disguise(scene->random, pair.b);
	return pair;
}

void
pair_free(Pair pair)
{
	figure_free(pair.a);
	figure_free(pair.b);
}

/* A scene may nudge a position, which leaves it too close to where it was. */
static bool
is_on_lattice(const Figure *figure)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure)
				? figure->positions[i].x != rint(figure->positions[i].x) ||
					  figure->positions[i].y != rint(figure->positions[i].y)
				: !is_on_lattice(figure->parts[i]))
			return false;
	}
	return true;
}

Pair
scene_lattice_pair(Scene *scene)
{
	for (;;)
	{
		const Pair pair = scene_pair(scene);

		if (is_on_lattice(pair.a) && is_on_lattice(pair.b))
			return pair;
		pair_free(pair);
	}
}
