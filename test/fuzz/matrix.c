/*
 * matrix.c
 *	  The readers of matrices and patterns accept just what they should.
 */
#include <ctype.h>
#include <strings.h>

#include "matrix/matrix.h"
#include "support/check.h"
#include "support/exercise.h"

static bool
is_nine_of(Span text, const char *symbols)
{
	for (size_t i = 0; i < text.length; i++)
	{
		if (text.start[i] == '\0' ||
			strchr(symbols, toupper((unsigned char) text.start[i])) == NULL)
			return false;
	}
	return text.length == MATRIX_CELLS;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const Span text = {(const char *) data, size};
	const Span trimmed = span_trim(text);
	const char *stop = text.start;
	char written[MATRIX_CELLS + 1];
	Pattern pattern;
	Matrix matrix;

	REQUIRE(pattern_read(text, &pattern, &stop) ==
			is_nine_of(trimmed, "FT012*"));
	REQUIRE(stop >= text.start && stop <= text.start + size);
	REQUIRE(matrix_read(text, &matrix, &stop) == is_nine_of(trimmed, "F012"));
	REQUIRE(stop >= text.start && stop <= text.start + size);
	if (is_nine_of(trimmed, "F012"))
	{
		matrix_write(matrix, written);
		REQUIRE(strncasecmp(written, trimmed.start, MATRIX_CELLS) == 0);
		REQUIRE(pattern_fits(pattern, matrix));
	}
	return 0;
}
