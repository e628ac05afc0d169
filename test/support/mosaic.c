/*
 * mosaic.c
 *	  Intricate multipolygons, as unions of the triangles of a tiling.
 */
#include "support/mosaic.h"

#define MAX_TILES (2 * MOSAIC_MAX_SIDE * MOSAIC_MAX_SIDE)
#define MAX_CORNERS ((MOSAIC_MAX_SIDE + 1) * (MOSAIC_MAX_SIDE + 1))

typedef struct Corner
{
	int x;
	int y;
} Corner;

/* The border of one connected set of tiles, with the tiles on its left. */
typedef struct Border
{
	int exit_count[MAX_CORNERS];
	Corner exits[MAX_CORNERS][3];
} Border;

typedef struct Tracer
{
	Random *random;
	const Mosaic *mosaic;
	const Lattice *lattice;
	bool drops_straight_corners;
	bool is_visited[MAX_TILES];
	Border border;
} Tracer;

/* A square's lower and upper tile, and the square across each one's sides. */
static const Corner tile_corners[2][3] = {{{0, 0}, {1, 0}, {1, 1}},
										  {{1, 1}, {0, 1}, {0, 0}}};
static const Corner squares_across[2][3] = {{{0, -1}, {1, 0}, {0, 0}},
											{{0, 1}, {-1, 0}, {0, 0}}};

static int
tile_count(const Mosaic *mosaic)
{
	return 2 * mosaic->side * mosaic->side;
}

static Corner
tile_square(const Mosaic *mosaic, int tile)
{
	return (Corner){tile / 2 % mosaic->side, tile / 2 / mosaic->side};
}

static Corner
corner_sum(Corner a, Corner b)
{
	return (Corner){a.x + b.x, a.y + b.y};
}

static int
corner_number(Corner corner)
{
	return corner.y * (MOSAIC_MAX_SIDE + 1) + corner.x;
}

/* Flips the tiles within a disc, so that discs in discs become holes. */
static void
flip_disc(Random *random, Mosaic *mosaic)
{
	const int x = random_below(random, mosaic->side);
	const int y = random_below(random, mosaic->side);
	const int radius = random_between(random, 0, mosaic->side * 2 / 3);

	for (int tile = 0; tile < tile_count(mosaic); tile++)
	{
		const Corner away =
			corner_sum(tile_square(mosaic, tile), (Corner){-x, -y});

		if (away.x * away.x + away.y * away.y <= radius * radius)
			mosaic->is_filled[tile] ^= true;
	}
}

Mosaic
mosaic_new(Random *random, const Lattice *lattice)
{
	Mosaic mosaic = {.mirrored = random_one_in(random, 2)};
	const int noise =
		random_one_in(random, 2) ? random_between(random, 2, 9) : 60;

	mosaic.pitch = (lattice->side - 1) / MOSAIC_MAX_SIDE + 1;
	if (lattice->side >= 4)
		mosaic.pitch += random_below(random, 2);
	mosaic.side = lattice->side / mosaic.pitch;
	if (mosaic.side > 2 && random_one_in(random, 2))
		mosaic.side = random_between(random, 2, mosaic.side);
	for (int axis = 0; axis < 2; axis++)
		mosaic.offset[axis] = random_between(
			random, 0, lattice->side - mosaic.side * mosaic.pitch);

	for (int tile = 0; tile < tile_count(&mosaic); tile++)
		mosaic.is_filled[tile] = random_one_in(random, noise);
	for (int discs = random_between(random, 1, 4); discs > 0; discs--)
		flip_disc(random, &mosaic);
	return mosaic;
}

void
mosaic_vary(Random *random, Mosaic *mosaic)
{
	const bool inverts = random_one_in(random, 2);
	const bool fills = random_one_in(random, 2);

	for (int tile = 0; tile < tile_count(mosaic); tile++)
		mosaic->is_filled[tile] ^= inverts;

	/* Only filling, or only clearing, keeps one mosaic within the other. */
	for (int changes = random_below(random, 6); changes > 0; changes--)
		mosaic->is_filled[random_below(random, tile_count(mosaic))] = fills;
}

/* Visits the filled tiles that are joined to this one by their sides. */
static void
collect_border(Tracer *tracer, int tile)
{
	const Mosaic *mosaic = tracer->mosaic;
	const Corner square = tile_square(mosaic, tile);
	const int half = tile % 2;

	tracer->is_visited[tile] = true;
	for (int i = 0; i < 3; i++)
	{
		const Corner across = corner_sum(square, squares_across[half][i]);
		const int neighbour =
			2 * (across.y * mosaic->side + across.x) + 1 - half;
		const int from =
			corner_number(corner_sum(square, tile_corners[half][i]));

		if (across.x < 0 || across.x >= mosaic->side || across.y < 0 ||
			across.y >= mosaic->side || !mosaic->is_filled[neighbour])
			tracer->border.exits[from][tracer->border.exit_count[from]++] =
				corner_sum(square, tile_corners[half][(i + 1) % 3]);
		else if (!tracer->is_visited[neighbour])
			collect_border(tracer, neighbour);
	}
}

static int
turn(Corner a, Corner b, Corner c)
{
	return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The loop that runs anticlockwise is the shell, and goes first. */
static void
add_ring(Tracer *tracer, Figure *polygon, const Corner *loop, int count)
{
	const Mosaic *mosaic = tracer->mosaic;
	Figure *ring = figure_new(FIGURE_RING);
	int area = 0;

	for (int i = 0; i < count; i++)
	{
		const Corner previous = loop[(i + count - 1) % count];
		const Corner next = loop[(i + 1) % count];
		const int x = mosaic->mirrored ? mosaic->side - loop[i].x : loop[i].x;

		area += turn(loop[0], loop[i], next);
		if (tracer->drops_straight_corners &&
			turn(previous, loop[i], next) == 0 &&
			!random_one_in(tracer->random, 4))
			continue;
		figure_add_position(
			ring, lattice_position(
					  tracer->lattice, mosaic->offset[0] + x * mosaic->pitch,
					  mosaic->offset[1] + loop[i].y * mosaic->pitch));
	}
	figure_add_position(ring, ring->positions[0]);
	figure_add_part(polygon, ring);
	if (area > 0)
	{
		polygon->parts[polygon->count - 1] = polygon->parts[0];
		polygon->parts[0] = ring;
	}
}

/* Walks the border, and cuts off a ring whenever the path meets itself. */
static void
trace_rings(Tracer *tracer, Figure *polygon, Corner start)
{
	Border *border = &tracer->border;
	Corner path[MAX_CORNERS + 1] = {start};
	int length = 1;

	for (int at = corner_number(start); border->exit_count[at] > 0;)
	{
		int earlier = 0;

		path[length] = border->exits[at][--border->exit_count[at]];
		at = corner_number(path[length]);
		while (corner_number(path[earlier]) != at)
			earlier++;
		if (earlier < length)
			add_ring(tracer, polygon, &path[earlier], length - earlier);
		length = earlier + 1;
	}
}

Figure *
mosaic_figure(Random *random, const Mosaic *mosaic, const Lattice *lattice)
{
	Tracer tracer = {.random = random,
					 .mosaic = mosaic,
					 .lattice = lattice,
					 .drops_straight_corners = random_one_in(random, 3)};
	Figure *multipolygon = figure_new(FIGURE_MULTIPOLYGON);

	for (int tile = 0; tile < tile_count(mosaic); tile++)
	{
		Figure *polygon;

		if (!mosaic->is_filled[tile] || tracer.is_visited[tile])
			continue;
		collect_border(&tracer, tile);
		polygon = figure_new(FIGURE_POLYGON);
		for (int y = 0; y <= mosaic->side; y++)
		{
			for (int x = 0; x <= mosaic->side; x++)
			{
				if (tracer.border.exit_count[corner_number((Corner){x, y})])
					trace_rings(&tracer, polygon, (Corner){x, y});
			}
		}
		figure_add_part(multipolygon, polygon);
	}
	return multipolygon;
}
