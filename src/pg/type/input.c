/*
 * input.c
 *	  Reads shapes from text and bytes, and words what is wrong with them.
 */
#include "postgres.h"

#include "common/jsonapi.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "geometry/reader.h"
#include "pg/type/arguments.h"
#include "pg/type/input.h"

#define UTF8_BOM "\xEF\xBB\xBF"

static bool
fail(InputError *error, ReadErrorKind kind, int malformed, const char *message)
{
	error->sqlstate = kind == READ_PAST_LIMIT ? ERRCODE_PROGRAM_LIMIT_EXCEEDED
					  : kind == READ_OUT_OF_RANGE
						  ? ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE
						  : malformed;
	error->message = message;
	error->hint = NULL;
	return false;
}

/* The offset counts from start, which is in the user's whole text. */
static bool
fail_in_text(InputError *error, const char *format, const char *whole,
			 const char *start, ReadError cause)
{
	const char *place = start + cause.offset;

	return fail(
		error, cause.kind, ERRCODE_INVALID_TEXT_REPRESENTATION,
		psprintf("invalid %s: expected %s at position %d, found %s", format,
				 cause.expected, span_position(span_of(whole), place),
				 *place == '\0'
					 ? "the end"
					 : psprintf("\"%s\"", span_excerpt(span_of(place)))));
}

bool
input_wkb(const char *bytes, size_t size, Datum *shape, InputError *error)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	StoredShape stored;
	ReadError cause;

	if (!wkb_read(&memory.host, (const uint8 *) bytes, size, &stored, &cause))
		return fail(error, cause.kind, ERRCODE_INVALID_BINARY_REPRESENTATION,
					psprintf("invalid WKB: expected %s at byte %zu of %zu",
							 cause.expected, cause.offset + 1, size));
	*shape = stored_shape_get_datum(stored);
	return true;
}

static bool
read_hex(const char *whole, Span digits, Datum *shape, InputError *error)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	const size_t length = strspn(digits.start, "0123456789ABCDEFabcdef");
	ReadError cause = {READ_MALFORMED, length, "a hexadecimal digit"};
	StoredShape stored;

	if (length == digits.length && length % 2 == 0)
	{
		char *bytes = palloc(length / 2);
		const size_t size = hex_decode(digits.start, length, bytes);
		const bool ok =
			wkb_read(&memory.host, (uint8 *) bytes, size, &stored, &cause);

		pfree(bytes);
		if (ok)
		{
			*shape = stored_shape_get_datum(stored);
			return true;
		}
		cause.offset *= 2;
	}
	return fail_in_text(error, "hexadecimal WKB", whole, digits.start, cause);
}

static bool
read_wkt(const char *whole, const char *start, Datum *shape, InputError *error)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	StoredShape stored;
	ReadError cause;

	if (!wkt_read(&memory.host, start, &stored, &cause))
		return fail_in_text(error, "WKT", whole, start, cause);
	*shape = stored_shape_get_datum(stored);
	return true;
}

/* The syntax is checked first, because jsonb_in would raise its error. */
static bool
read_json(const char *whole, Span json, Datum *shape, InputError *error)
{
	char *start = unconstify(char *, json.start);
	JsonLexContext *lexer = makeJsonLexContextCstringLen(
#if PG_VERSION_NUM >= 170000
		NULL,
#endif
		start, (int) json.length, GetDatabaseEncoding(), false);

	if (pg_parse_json(lexer, &nullSemAction) != JSON_SUCCESS)
	{
		const char *place =
			lexer->token_start ? lexer->token_start : start + json.length;

		return fail_in_text(error, "GeoJSON", whole, start,
							(ReadError){READ_MALFORMED,
										(size_t) (place - start),
										"well-formed JSON"});
	}
	return input_geojson(
		DatumGetJsonbP(DirectFunctionCall1(
			jsonb_in, CStringGetDatum(pnstrdup(start, json.length)))),
		shape, error);
}

bool
input_text(const char *text, Datum *shape, InputError *error)
{
	const Span content = span_trim(span_skip_prefix(span_of(text), UTF8_BOM));

	if (content.start[0] == '{')
		return read_json(text, content, shape, error);

	/* PostgreSQL prints bytes after \x, and SQL Server after 0x. */
	if (content.start[0] == '0' || content.start[0] == '\\')
		return read_hex(
			text, span_skip_prefix(span_skip_prefix(content, "\\x"), "0x"),
			shape, error);
	return read_wkt(text, content.start, shape, error);
}
