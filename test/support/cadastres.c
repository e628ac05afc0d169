/*
 * cadastres.c
 *	  Random coverages: a grid of cells about 10 wide, warped and then damaged.
 */
#include "support/cadastres.h"

#define MAX_SIDE 4
#define MAX_BENDS 2

/*
 * Lattice points lie at the corners of cells, and at the bends of their edges.
 */
#define PITCH (MAX_BENDS + 1)
#define LATTICE (MAX_SIDE * PITCH + 1)

typedef struct Grid
{
	int size[2];
	Position points[LATTICE][LATTICE];
	bool is_used[LATTICE][LATTICE];
} Grid;

static double
noise(Random *random, double size)
{
	return (2 * random_fraction(random) - 1) * size;
}

static void
lay_out(Random *random, Survey *survey, Grid *grid)
{
	const double angle = survey->is_regular ? 0 : noise(random, M_PI);
	const double offset = random_one_in(random, 2) ? 0 : 450000;
	const int thin = survey->has_thin_cells
						 ? random_below(random, grid->size[0])
						 : MAX_SIDE;
	const double thin_width = survey->layer.max_move / 2;

	for (int i = 0; i <= grid->size[0] * PITCH; i++)
	{
		for (int k = 0; k <= grid->size[1] * PITCH; k++)
		{
			const bool is_thin = i >= thin * PITCH && i <= (thin + 1) * PITCH;
			const bool is_border = i == 0 || i == grid->size[0] * PITCH ||
								   k == 0 || k == grid->size[1] * PITCH;
			const double warp =
				survey->is_regular || is_thin || is_border ? 0 : 0.8;
			const int squeezed = i < thin * PITCH ? 0
								 : is_thin		  ? i - thin * PITCH
												  : PITCH;
			const double x = 4 * (i - squeezed) +
							 thin_width * squeezed / PITCH +
							 noise(random, warp);
			const double y = 4 * k + noise(random, warp);

			grid->points[i][k] =
				(Position){offset + x * cos(angle) - y * sin(angle),
						   offset + x * sin(angle) + y * cos(angle)};
			grid->is_used[i][k] =
				(i % PITCH == 0 && k % PITCH == 0) ||
				(random_one_in(random, 2) && !(is_thin && i % PITCH != 0));
		}
	}
}

/* Anticlockwise around so many cells from this one, and not closed. */
static Figure *
trace_block(const Grid *grid, int column, int row, int width, int height)
{
	static const int steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
	Figure *ring = figure_new(FIGURE_RING);
	int i = column * PITCH;
	int k = row * PITCH;

	for (int side = 0; side < 4; side++)
	{
		for (int left = PITCH * (side % 2 ? height : width); left > 0; left--)
		{
			if (grid->is_used[i][k])
				figure_add_position(ring, grid->points[i][k]);
			i += steps[side][0];
			k += steps[side][1];
		}
	}
	return ring;
}

static Position
between(Position a, Position b, double share)
{
	return (Position){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

static Position
centre_of(const Figure *ring)
{
	Position centre = ring->positions[0];

	for (size_t i = 1; i < ring->count; i++)
		centre = between(centre, ring->positions[i], 1.0 / (double) (i + 1));
	return centre;
}

static Position
towards(Position from, Position to, double distance)
{
	return between(from, to, distance / hypot(to.x - from.x, to.y - from.y));
}

static Position
shaken(Random *random, Position at, double shift)
{
	return (Position){at.x + noise(random, shift / 1.5),
					  at.y + noise(random, shift / 1.5)};
}

static Figure *
damage_ring(Random *random, const Figure *ring, Damage damage, double shift)
{
	const Position centre = centre_of(ring);
	const size_t spiked = (size_t) random_below(random, (int64_t) ring->count);
	Figure *damaged = figure_new(FIGURE_RING);

	for (size_t i = 0; i < ring->count; i++)
	{
		const Position at = ring->positions[i];
		const Position next = ring->positions[(i + 1) % ring->count];

		figure_add_position(
			damaged, damage == DAMAGE_SHAKEN || damage == DAMAGE_DUPLICATE
						 ? shaken(random, at, shift)
					 : damage == DAMAGE_SHRUNK ? towards(at, centre, shift)
					 : damage == DAMAGE_NESTED ? between(centre, at, 0.2)
											   : at);
		if (damage == DAMAGE_SLIVERS && random_one_in(random, 2))
			figure_add_position(
				damaged, between(at, next, 0.2 + random_fraction(random) / 2));
		if (damage == DAMAGE_SPIKE && i == spiked)
		{
			const Position root = between(at, next, 0.5);

			figure_add_position(damaged, root);
			figure_add_position(damaged, between(centre, root, 1.6));
			figure_add_position(damaged, between(at, next, 0.51));
		}
	}
	return damaged;
}

static void
add_parcel(Cadastre *cadastre, Figure *ring)
{
	figure_add_position(ring, ring->positions[0]);
	cadastre->parcels[cadastre->count++] =
		(Parcel){figure_add_part(figure_new(FIGURE_POLYGON), ring)};
}

static bool
adds_a_row(Damage damage)
{
	return damage == DAMAGE_NESTED || damage == DAMAGE_DUPLICATE;
}

static void
add_cells(Random *random, Survey *survey, const Grid *grid)
{
	const int count = grid->size[0] * grid->size[1];
	const int odds = random_between(random, 1, 6);
	const int kinds = random_one_in(random, 3) ? DAMAGE_COUNT : DAMAGE_SPIKE;
	const Damage usual = (Damage) random_between(random, 1, kinds - 1);
	const bool is_mixed = random_one_in(random, 3);
	Figure *extras[MAX_PARCELS];
	int extra_count = 0;

	for (int i = 0; i < count; i++)
	{
		Figure *ring =
			trace_block(grid, i % grid->size[0], i / grid->size[0], 1, 1);
		Damage damage =
			is_mixed ? (Damage) random_between(random, 1, kinds - 1) : usual;

		survey->damage[i] = damage =
			random_one_in(random, odds) ? damage : DAMAGE_NONE;
		if (adds_a_row(damage))
			extras[extra_count++] =
				damage_ring(random, ring, damage, survey->shift);
		add_parcel(&survey->layer,
				   damage_ring(random, ring,
							   adds_a_row(damage) ? DAMAGE_NONE : damage,
							   survey->shift));
		add_parcel(&survey->truth, ring);
	}
	for (int i = 0; i < extra_count; i++)
		add_parcel(&survey->layer, extras[i]);
}

static void
choose_options(Random *random, Cadastre *layer)
{
	const bool has_priorities = random_one_in(random, 4);
	const bool has_roles = random_one_in(random, 5);

	layer->rules = ALL_AREA_RULES;
	if (random_one_in(random, 4))
		layer->rules = (RepairRules) random_between(random, 1, ALL_AREA_RULES);
	if (!(layer->rules & REPAIR_NARROW_GAPS) && random_one_in(random, 2))
		layer->max_move = INFINITY;
	layer->has_only_polygons = random_one_in(random, 2);
	for (int i = 0; i < layer->count; i++)
	{
		if (has_priorities)
			layer->parcels[i].priority = (uint32_t) random_below(random, 3);
		if (has_roles && random_one_in(random, 4))
			layer->parcels[i].role =
				random_one_in(random, 3) ? ROLE_FILTERED : ROLE_LOCKED;
	}
}

Survey
survey_new(Random *random)
{
	Grid grid = {{random_between(random, 2, MAX_SIDE),
				  random_between(random, 1, MAX_SIDE)}};
	Survey survey = {.layer.max_move = 0.2, .columns = grid.size[0]};

	/* From a few centimetres down to the rounding of the coordinates. */
	survey.shift = random_one_in(random, 3)
					   ? ldexp(0.04, -random_below(random, 32))
					   : 0.04;
	survey.has_thin_cells = random_one_in(random, 5);
	survey.is_regular = random_one_in(random, 5);
	lay_out(random, &survey, &grid);
	add_cells(random, &survey, &grid);
	choose_options(random, &survey.layer);
	survey.border = trace_block(&grid, 0, 0, grid.size[0], grid.size[1]);
	figure_add_position(survey.border, survey.border->positions[0]);
	survey.border->kind = FIGURE_LINE;
	return survey;
}

void
survey_free(Survey *survey)
{
	cadastre_free(&survey->layer);
	cadastre_free(&survey->truth);
	figure_free(survey->border);
}
