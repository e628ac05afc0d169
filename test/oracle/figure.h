/*
 * figure.h
 *	  The tests' own model of a shape: a tree that is easy to make and change.
 *
 * Nothing in this directory uses anything from src/.
 */
#ifndef TEST_FIGURE_H
#define TEST_FIGURE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Position
{
	double x;
	double y;
} Position;

typedef enum FigureKind
{
	FIGURE_POINT,
	FIGURE_LINE,
	FIGURE_RING, /* only as a part of a polygon */
	FIGURE_POLYGON,
	FIGURE_MULTIPOINT,
	FIGURE_MULTILINE,
	FIGURE_MULTIPOLYGON,
	FIGURE_COLLECTION
} FigureKind;

/*
 * Points, lines and rings are leaves, and have positions; others have parts.
 */
typedef struct Figure
{
	FigureKind kind;
	size_t count;
	Position *positions;
	struct Figure **parts;
} Figure;

static inline bool
figure_is_leaf(const Figure *figure)
{
	return figure->kind <= FIGURE_RING;
}

static inline bool
position_equal(Position a, Position b)
{
	return a.x == b.x && a.y == b.y;
}

/* Makes room for one more item in an array that only this has grown. */
extern void *room_for_next(void *items, size_t count, size_t item_size);

extern Figure *figure_new(FigureKind kind);
extern Figure *figure_copy(const Figure *figure);
extern void figure_free(Figure *figure);

extern void figure_add_position(Figure *leaf, Position position);

/* The figure owns the part from then on, and is returned. */
extern Figure *figure_add_part(Figure *figure, Figure *part);

/* Removes one position, or removes and frees one part. */
extern void figure_remove(Figure *figure, size_t index);

/* Whether a leaf has two different positions. */
extern bool figure_has_length(const Figure *leaf);

/* A collection of copies of its points, lines or polygons, if not empty. */
extern Figure *figure_extract(const Figure *figure, FigureKind kind);

/* Returns NULL for text that is not the WKT of a figure. */
extern Figure *figure_read(const char *text);

/* WKT for the caller to free.  The tag is "", "Z", "M" or "ZM". */
extern char *figure_write(const Figure *figure, const char *tag);

#endif /* TEST_FIGURE_H */
