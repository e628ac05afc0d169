/*
 * matrix.c
 *	  Reads and writes matrices and patterns.
 */
#include "matrix/matrix.h"

#include <limits.h>

/* What one character says of its cell. */
typedef struct Symbol
{
	uint8_t needed;
	uint8_t banned;
	bool in_pattern;
	bool in_matrix;
} Symbol;

static const Symbol symbols[UCHAR_MAX + 1] = {
	['F'] = {0, 7, true, true},	 ['f'] = {0, 7, true, true},
	['0'] = {1, 6, true, true},	 ['1'] = {3, 4, true, true},
	['2'] = {7, 0, true, true},	 ['T'] = {1, 0, true, false},
	['t'] = {1, 0, true, false}, ['*'] = {0, 0, true, false},
};

static inline bool
is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

Span
span_trim(Span text)
{
	while (text.length > 0 && is_space(text.start[0]))
	{
		text.start++;
		text.length--;
	}
	while (text.length > 0 && is_space(text.start[text.length - 1]))
		text.length--;
	return text;
}

/* Not tolower: in a Turkish locale it does not turn I into i. */
static inline int
ascii_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool
span_spells(Span text, const char *word)
{
	text = span_trim(text);
	if (text.length != strlen(word))
		return false;
	for (size_t i = 0; i < text.length; i++)
	{
		if (ascii_lower(text.start[i]) != ascii_lower(word[i]))
			return false;
	}
	return true;
}

static bool
read_cells(Span text, bool is_matrix, Pattern *pattern, const char **stop)
{
	size_t cell = 0;

	text = span_trim(text);
	*pattern = (Pattern){0, 0};
	for (; cell < MATRIX_CELLS && cell < text.length; cell++)
	{
		const Symbol symbol = symbols[(unsigned char) text.start[cell]];

		if (!(is_matrix ? symbol.in_matrix : symbol.in_pattern))
			break;
		pattern->needed |= (Matrix) symbol.needed << (3 * cell);
		pattern->banned |= (Matrix) symbol.banned << (3 * cell);
	}
	*stop = text.start + cell;
	return cell == MATRIX_CELLS && text.length == MATRIX_CELLS;
}

bool
pattern_read(Span text, Pattern *pattern, const char **stop)
{
	return read_cells(text, false, pattern, stop);
}

bool
matrix_read(Span text, Matrix *matrix, const char **stop)
{
	Pattern pattern;
	bool valid;

	/* Stored matrices are read by the million, so try without branches. */
	if (text.length == MATRIX_CELLS)
	{
		Matrix bits = 0;

		valid = true;
#pragma GCC unroll 9
		for (int cell = 0; cell < MATRIX_CELLS; cell++)
		{
			const Symbol *symbol = &symbols[(unsigned char) text.start[cell]];

			bits |= (Matrix) symbol->needed << (3 * cell);
			valid &= symbol->in_matrix;
		}
		*matrix = bits;
		if (valid)
			return true;
	}
	valid = read_cells(text, true, &pattern, stop);
	*matrix = pattern.needed;
	return valid;
}

void
matrix_write(Matrix matrix, char text[MATRIX_CELLS + 1])
{
	for (Cell cell = CELL_II; cell <= CELL_EE; cell++)
		text[cell] = "F012"[matrix_cell(matrix, cell) + 1];
	text[MATRIX_CELLS] = '\0';
}

const char *
cell_name(Cell cell)
{
	static const char *const names[MATRIX_CELLS] = {
		"II", "IB", "IE", "BI", "BB", "BE", "EI", "EB", "EE"};

	return names[cell];
}
