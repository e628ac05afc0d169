/*
 * arguments.c
 *	  Matrices and relations as text arguments and results.
 */
#include "postgres.h"

#include <limits.h>

#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/varlena.h"

#include "pg/type/arguments.h"

#define EXCERPT_BYTES 60

char *
span_excerpt(Span text)
{
	const int length =
		pg_mbcliplen(text.start, (int) text.length, EXCERPT_BYTES);

	return psprintf("%s%s", pnstrdup(text.start, length),
					(size_t) length < text.length ? "..." : "");
}

Span
span_skip_prefix(Span text, const char *prefix)
{
	const size_t length = strlen(prefix);

	if (text.length < length ||
		pg_strncasecmp(text.start, prefix, length) != 0)
		return text;
	return (Span){text.start + length, text.length - length};
}

int
span_position(Span text, const char *place)
{
	return pg_mbstrlen_with_len(text.start, (int) (place - text.start)) + 1;
}

static char *
lower_case(char *text)
{
	for (char *c = text; *c; c++)
		*c = (char) pg_ascii_tolower((unsigned char) *c);
	return text;
}

NearestName
nearest_name_start(Span typed)
{
	return (NearestName){lower_case(span_excerpt(typed)), NULL, INT_MAX};
}

void
nearest_name_offer(NearestName *nearest, const char *name)
{
	const char *lower = lower_case(pstrdup(name));
	const int distance =
		varstr_levenshtein(nearest->typed, (int) strlen(nearest->typed), lower,
						   (int) strlen(lower), 1, 1, 1, true);

	if (distance < nearest->distance)
	{
		nearest->name = name;
		nearest->distance = distance;
	}
}

/* Reports where the nine cells, which are a part of the text, went wrong. */
static void
raise_bad_cells(const char *kind, const char *symbols, Span text, Span cells,
				const char *stop)
{
	const size_t cell = (size_t) (stop - span_trim(cells).start);

	ereport(
		ERROR,
		(errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
		 errmsg("invalid DE-9IM %s \"%s\": expected %s at position %d", kind,
				span_excerpt(text),
				cell < MATRIX_CELLS ? symbols : "nothing more",
				span_position(text, stop)),
		 errdetail(
			 "A %s has nine characters, for the cells II IB IE BI BB BE EI EB EE.",
			 kind)));
}

Matrix
span_get_matrix(Span text)
{
	Matrix matrix;
	const char *stop;

	if (!matrix_read(text, &matrix, &stop))
		raise_bad_cells("matrix", "F, 0, 1 or 2", text, text, stop);
	return matrix;
}

static const char *
nearest_relation(Span typed)
{
	NearestName nearest = nearest_name_start(span_skip_prefix(typed, "ST_"));

	for (const Definition *entry = definitions; entry->name; entry++)
	{
		const char *prefix_end = strchr(entry->name, '_');

		/* Oracle's own spelling of a mask has no prefix. */
		if (prefix_end && span_spells(typed, prefix_end + 1))
			return entry->name;
		nearest_name_offer(&nearest, entry->name);
	}
	return nearest.name;
}

void
span_get_relation(Span text, PatternSet *relation)
{
	Span term;
	Pattern pattern;
	const char *stop;

	switch (relation_read(text, relation, &term))
	{
		case RELATION_OK:
			break;
		case RELATION_BAD_PATTERN:
			pattern_read(term, &pattern, &stop);
			raise_bad_cells("pattern", "T, F, *, 0, 1 or 2", text, term, stop);
			break;
		case RELATION_MISSING_TERM:
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				 errmsg(
					 "invalid relation \"%s\": expected a name or a pattern at position %d",
					 span_excerpt(text), span_position(text, term.start))));
			break;
		case RELATION_UNKNOWN_NAME:
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg(
					 "unknown relation \"%s\": expected a name or a pattern at position %d",
					 span_excerpt(term), span_position(text, term.start)),
				 errhint("Perhaps you meant \"%s\".",
						 nearest_relation(term))));
			break;
		case RELATION_TOO_LONG:
			ereport(
				ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("relation has more than %d patterns, at position %d",
						RELATION_MAX_PATTERNS,
						span_position(text, term.start))));
			break;
	}
}

Datum
matrix_get_datum(Matrix matrix)
{
	char cells[MATRIX_CELLS + 1];

	matrix_write(matrix, cells);
	return PointerGetDatum(cstring_to_text_with_len(cells, MATRIX_CELLS));
}

const PatternSet *
predicate_relation(Predicate predicate)
{
	static PatternSet relations[PREDICATE_COUNT];

	if (relations[predicate].count == 0)
		relation_from_definition(&definitions[predicate],
								 &relations[predicate]);
	return &relations[predicate];
}

void
relation_memo_replace(RelationMemo *memo, MemoryContext context, Span text,
					  RelationReader read)
{
	char *copy;

	/* Forget the old text first: reading may raise halfway through. */
	if (memo->text.start != NULL)
		pfree(unconstify(char *, memo->text.start));
	memo->text.start = NULL;

	read(text, &memo->relation);
	copy = MemoryContextAlloc(context, text.length);
	memcpy(copy, text.start, text.length);
	memo->text = (Span){copy, text.length};
}
