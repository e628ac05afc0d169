/*
 * matrix.h
 *	  DE-9IM matrices and patterns, as sets of bits.
 */
#ifndef DE9IM_MATRIX_H
#define DE9IM_MATRIX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MATRIX_CELLS 9

/* Where a point lies with respect to one shape. */
typedef enum Region
{
	INTERIOR,
	BOUNDARY,
	EXTERIOR
} Region;

/* Cells are numbered in the order in which a matrix is written. */
typedef enum Cell
{
	CELL_II,
	CELL_IB,
	CELL_IE,
	CELL_BI,
	CELL_BB,
	CELL_BE,
	CELL_EI,
	CELL_EB,
	CELL_EE
} Cell;

/*
 * Three bits a cell; bit d says "of dimension d or more".  So F is 000 and 2
 * is 111, and evidence is combined with a bitwise or.
 */
typedef uint32_t Matrix;

#define CELL_OF(region_a, region_b) ((Cell) (3 * (region_a) + (region_b)))

/* The matrix with this cell at this dimension (-1 to 2), and F elsewhere. */
#define MATRIX_OF(cell, dimension)                                            \
	((Matrix) ((1U << ((dimension) + 1)) - 1) << (3 * (cell)))

/* The four cells that say that the shapes share a point. */
#define MATRIX_CONTACT                                                        \
	(MATRIX_OF(CELL_II, 2) | MATRIX_OF(CELL_IB, 2) | MATRIX_OF(CELL_BI, 2) |  \
	 MATRIX_OF(CELL_BB, 2))

/* A matrix fits a pattern if it has every needed bit and no banned one. */
typedef struct Pattern
{
	Matrix needed;
	Matrix banned;
} Pattern;

static inline bool
pattern_fits(Pattern pattern, Matrix matrix)
{
	return (matrix & (pattern.needed | pattern.banned)) == pattern.needed;
}

/* The dimension of one cell: -1 for F. */
static inline int
matrix_cell(Matrix matrix, Cell cell)
{
	const Matrix bits = matrix >> (3 * cell);

	return (int) ((bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1)) - 1;
}

/* The greatest dimension in any cell. */
static inline int
matrix_greatest(Matrix matrix)
{
	const Matrix low_bits = 0111111111;

	return ((matrix & low_bits) != 0) + ((matrix & low_bits << 1) != 0) +
		   ((matrix & low_bits << 2) != 0) - 1;
}

/* In octal a digit is a cell, with II last. */
static inline Matrix
matrix_transpose(Matrix matrix)
{
	return (matrix & 0700070007) | (matrix & 0000700070) << 6 |
		   (matrix & 0070007000) >> 6 | (matrix & 0000000700) << 12 |
		   (matrix & 0007000000) >> 12;
}

/* The dimension of shape a: the greatest cell in rows I and B. */
static inline int
matrix_dimension_a(Matrix matrix)
{
	return matrix_greatest(matrix & 0000777777);
}

static inline int
matrix_dimension_b(Matrix matrix)
{
	return matrix_greatest(matrix & 0077077077);
}

/* A stretch of the caller's text, which need not end in a NUL. */
typedef struct Span
{
	const char *start;
	size_t length;
} Span;

static inline Span
span_of(const char *text)
{
	return (Span){text, strlen(text)};
}

extern Span span_trim(Span text);

/* Whether the text is the word, letter case and surrounding space aside. */
extern bool span_spells(Span text, const char *word);

/*
 * The readers ignore letter case and surrounding white space.  On failure
 * *stop is the first byte that does not belong, or the end of short text.
 */
extern bool matrix_read(Span text, Matrix *matrix, const char **stop);
extern bool pattern_read(Span text, Pattern *pattern, const char **stop);
extern void matrix_write(Matrix matrix, char text[MATRIX_CELLS + 1]);

extern const char *cell_name(Cell cell);

#endif /* DE9IM_MATRIX_H */
