/*
 * input.c
 *	  Reads shapes from text and bytes, with errors that can be soft.
 *
 * This chooses the parser by the first character, and turns a parser's error
 * into a SQLSTATE and a message.
 */
#include "postgres.h"

#include <ctype.h>

#include "common/jsonapi.h"
#include "mb/pg_wchar.h"
#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#endif
#include "utils/builtins.h"

#include "geometry/reader.h"
#include "pg/type/arguments.h"
#include "pg/type/input.h"

#define UTF8_BOM "\xEF\xBB\xBF"

static int
error_sqlstate(ReadErrorKind kind, int malformed)
{
	switch (kind)
	{
		case READ_MALFORMED:
			break;
		case READ_OUT_OF_RANGE:
			return ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE;
		case READ_PAST_LIMIT:
			return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
		case READ_UNSUPPORTED:
			return ERRCODE_FEATURE_NOT_SUPPORTED;
	}
	return malformed;
}

static bool
fail(InputError *error, ReadErrorKind kind, int malformed, const char *message)
{
	*error = (InputError){error_sqlstate(kind, malformed), message};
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

/* Replaces a shape that was just read. */
static void
make_geodetic(Datum *shape)
{
	void *planar = DatumGetPointer(*shape);
	const Shape view = varlena_get_shape(planar);

	*shape = shape_with_geodetic_flag(&view, true);
	pfree(planar);
}

/* A GeoPackage blob starts with the same byte, in its magic "GP". */
static bool
has_geography_byte(const char *bytes, size_t size)
{
	return size > 0 && bytes[0] == GEOGRAPHY_BYTE &&
		   (size == 1 || bytes[1] != 'P');
}

bool
input_wkb(const char *bytes, size_t size, Datum *shape, InputError *error)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	const bool geodetic = has_geography_byte(bytes, size);
	StoredShape stored;
	ReadError cause;

	if (!wkb_read(&memory.host, (const uint8 *) bytes + geodetic,
				  size - geodetic, &stored, &cause))
		return fail(error, cause.kind, ERRCODE_INVALID_BINARY_REPRESENTATION,
					psprintf("invalid WKB: expected %s at byte %zu of %zu",
							 cause.expected, geodetic + cause.offset + 1,
							 size));
	*shape = stored_shape_get_datum(stored);
	if (geodetic)
		make_geodetic(shape);
	return true;
}

static bool
read_hex(const char *whole, Span text, int32 srid, Datum *shape,
		 InputError *error)
{
	/* PostgreSQL prints bytes after \x, and SQL Server after 0x. */
	const Span digits = span_skip_prefix(span_skip_prefix(text, "\\x"), "0x");
	ContextHost memory = context_host(CurrentMemoryContext);
	const size_t length = strspn(digits.start, "0123456789ABCDEFabcdef");
	ReadError cause = {READ_MALFORMED, length, "a hexadecimal digit"};
	StoredShape stored;

	if (length == digits.length && length % 2 == 0)
	{
		char *bytes = palloc(length / 2);
		const size_t size = hex_decode(digits.start, length, bytes);
		const bool ok = wkb_read_with_srid(&memory.host, (uint8 *) bytes, size,
										   srid, &stored, &cause);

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

/* Like jsonb_in, but returns an error in the data instead of raising it. */
static ErrorData *
parse_jsonb(char *text, Datum *json)
{
#if PG_VERSION_NUM >= 160000
	ErrorSaveContext context = {.type = T_ErrorSaveContext,
								.details_wanted = true};

	DirectInputFunctionCallSafe(jsonb_in, text, InvalidOid, -1,
								(Node *) &context, json);
	return context.error_data;
#else
	MemoryContext caller = CurrentMemoryContext;
	ErrorData *volatile failure = NULL;

	/* jsonb_in takes nothing but memory, so it needs no subtransaction. */
	PG_TRY();
	{
		*json = DirectFunctionCall1(jsonb_in, CStringGetDatum(text));
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(caller);
		if (ERRCODE_TO_CATEGORY(geterrcode()) != ERRCODE_DATA_EXCEPTION)
			PG_RE_THROW();
		failure = CopyErrorData();
		FlushErrorState();
	}
	PG_END_TRY();
	return failure;
#endif
}

static bool
read_json(const char *whole, Span text, Datum *shape, InputError *error)
{
	char *start = unconstify(char *, text.start);
	Datum json = (Datum) 0;
	const ErrorData *failure =
		parse_jsonb(pnstrdup(start, text.length), &json);
	JsonLexContext *lexer;

	if (failure == NULL)
		return input_geojson(DatumGetJsonbP(json), shape, error);

	/* Parse it again, for the position of a syntax error. */
	lexer = makeJsonLexContextCstringLen(
#if PG_VERSION_NUM >= 170000
		NULL,
#endif
		start, (int) text.length, GetDatabaseEncoding(), false);
	if (pg_parse_json(lexer, &nullSemAction) != JSON_SUCCESS)
	{
		const char *place =
			lexer->token_start ? lexer->token_start : start + text.length;

		return fail_in_text(error, "GeoJSON", whole, start,
							(ReadError){READ_MALFORMED,
										(size_t) (place - start),
										"well-formed JSON"});
	}

	/* It is well-formed, but has a number or an escape that jsonb refuses. */
	*error =
		(InputError){failure->sqlerrcode,
					 psprintf("invalid GeoJSON: %s", failure->detail != NULL
														 ? failure->detail
														 : failure->message)};
	return false;
}

/* Reads the content, which is part of the user's text. */
static bool
read_planar(const char *text, Span content, Datum *shape, InputError *error)
{
	ReadError cause;
	int32 srid;
	size_t prefix;
	Span body;

	if (content.start[0] == '{')
		return read_json(text, content, shape, error);

	if (!wkt_read_srid(content.start, &srid, &prefix, &cause))
		return fail_in_text(error, "WKT", text, content.start, cause);
	body = span_trim((Span){content.start + prefix, content.length - prefix});
	if (isdigit((unsigned char) body.start[0]) || body.start[0] == '\\')
		return read_hex(text, body, srid, shape, error);
	return read_wkt(text, content.start, shape, error);
}

bool
input_text(const char *text, Datum *shape, InputError *error)
{
	const Span content = span_trim(span_skip_prefix(span_of(text), UTF8_BOM));
	const Span rest = span_skip_prefix(content, GEOGRAPHY_PREFIX);

	if (!read_planar(text, span_trim(rest), shape, error))
		return false;
	if (rest.start != content.start)
		make_geodetic(shape);
	return true;
}
