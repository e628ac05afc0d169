/*
 * disguise.c
 *	  Changes to a figure that change none of its relations.
 */
#include <stdlib.h>

#include "support/disguise.h"

static void
rewrite_leaf(Random *random, Figure *leaf)
{
	const Figure old = *leaf;
	const size_t last = old.count - 1;
	const bool is_closed_ring =
		old.kind == FIGURE_RING && last > 0 &&
		position_equal(old.positions[0], old.positions[last]);
	const size_t start =
		is_closed_ring ? (size_t) random_below(random, (int64_t) last) : 0;
	const bool reverses = random_one_in(random, 2);
	const bool stutters = old.kind != FIGURE_POINT && random_one_in(random, 4);

	*leaf = (Figure){.kind = old.kind};
	for (size_t i = 0; i <= last; i++)
	{
		const size_t step = start + (reverses ? last - i : i);
		Position position = old.positions[is_closed_ring ? step % last : step];

		if (position.x == 0 && random_one_in(random, 8))
			position.x = -position.x;
		if (position.y == 0 && random_one_in(random, 8))
			position.y = -position.y;
		do
			figure_add_position(leaf, position);
		while (stutters && random_one_in(random, 4));
	}
	free(old.positions);
}

void
disguise(Random *random, Figure *figure)
{
	/* A shell stays first. */
	const int first_movable = figure->kind == FIGURE_POLYGON;

	if (figure_is_leaf(figure))
	{
		if (figure->count > 0)
			rewrite_leaf(random, figure);
		return;
	}
	if (figure->kind == FIGURE_POLYGON && random_one_in(random, 16))
		figure_add_part(figure, figure_new(FIGURE_RING));
	for (int i = 0; i < (int) figure->count; i++)
	{
		Figure *part = figure->parts[i];
		const int place =
			i < first_movable ? i : random_between(random, first_movable, i);

		disguise(random, part);
		figure->parts[i] = figure->parts[place];
		figure->parts[place] = part;
	}
}

void
apply_symmetry(int symmetry, Figure *figure)
{
	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure))
		{
			const Position old = figure->positions[i];
			const double x = symmetry & 1 ? -old.x : old.x;
			const double y = symmetry & 2 ? -old.y : old.y;

			figure->positions[i] =
				symmetry & 4 ? (Position){y, x} : (Position){x, y};
		}
		else
			apply_symmetry(symmetry, figure->parts[i]);
	}
}
