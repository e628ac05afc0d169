/*
 * figure.c
 *	  Makes, changes and frees figures.
 */
#include <stdlib.h>
#include <string.h>

#include "oracle/figure.h"

void *
room_for_next(void *items, size_t count, size_t item_size)
{
	/* The capacity is the power of two at or above the count. */
	if ((count & (count - 1)) != 0)
		return items;
	items = realloc(items, (count == 0 ? 1 : 2 * count) * item_size);
	if (items == NULL)
		abort();
	return items;
}

Figure *
figure_new(FigureKind kind)
{
	Figure *figure = room_for_next(NULL, 0, sizeof(Figure));

	*figure = (Figure){.kind = kind};
	return figure;
}

Figure *
figure_copy(const Figure *figure)
{
	Figure *copy = figure_new(figure->kind);

	for (size_t i = 0; i < figure->count; i++)
	{
		if (figure_is_leaf(figure))
			figure_add_position(copy, figure->positions[i]);
		else
			figure_add_part(copy, figure_copy(figure->parts[i]));
	}
	return copy;
}

void
figure_free(Figure *figure)
{
	for (size_t i = 0; !figure_is_leaf(figure) && i < figure->count; i++)
		figure_free(figure->parts[i]);
	free(figure->parts);
	free(figure->positions);
	free(figure);
}

void
figure_add_position(Figure *leaf, Position position)
{
	leaf->positions =
		room_for_next(leaf->positions, leaf->count, sizeof(Position));
	leaf->positions[leaf->count++] = position;
}

Figure *
figure_add_part(Figure *figure, Figure *part)
{
	figure->parts =
		room_for_next(figure->parts, figure->count, sizeof(Figure *));
	figure->parts[figure->count++] = part;
	return figure;
}

void
figure_remove(Figure *figure, size_t index)
{
	const size_t following = --figure->count - index;

	if (figure_is_leaf(figure))
		memmove(&figure->positions[index], &figure->positions[index + 1],
				following * sizeof(Position));
	else
	{
		figure_free(figure->parts[index]);
		memmove(&figure->parts[index], &figure->parts[index + 1],
				following * sizeof(Figure *));
	}
}

bool
figure_has_length(const Figure *leaf)
{
	for (size_t i = 1; i < leaf->count; i++)
	{
		if (!position_equal(leaf->positions[0], leaf->positions[i]))
			return true;
	}
	return false;
}

static void
extract_into(Figure *collection, const Figure *figure, FigureKind kind)
{
	if (figure->kind == kind && figure->count > 0)
		figure_add_part(collection, figure_copy(figure));
	for (size_t i = 0; !figure_is_leaf(figure) && i < figure->count; i++)
		extract_into(collection, figure->parts[i], kind);
}

Figure *
figure_extract(const Figure *figure, FigureKind kind)
{
	Figure *collection = figure_new(FIGURE_COLLECTION);

	extract_into(collection, figure, kind);
	return collection;
}
