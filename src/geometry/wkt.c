/*
 * wkt.c
 *	  Reads well-known text by recursive descent, in the OGC, SQL/MM and
 *	  PostGIS dialects.
 */
#include <errno.h>
#include <stdlib.h>

#include "geometry/reader.h"

typedef struct WktReader
{
	const char *start;
	const char *next;
	bool is_tagged;		  /* the whole shape says that it has Z or M */
	bool ordinates_known; /* a tag or a vertex has set the next two */
	bool has_z;			  /* of the vertices as they are written here */
	bool has_m;
	size_t steps;
	Builder builder;
	ReadError *error;
} WktReader;

static bool
fail_as(WktReader *reader, ReadErrorKind kind, const char *expected)
{
	*reader->error =
		(ReadError){kind, (size_t) (reader->next - reader->start), expected};
	return false;
}

static bool
fail(WktReader *reader, const char *expected)
{
	return fail_as(reader, READ_MALFORMED, expected);
}

static bool
is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static char
peek(WktReader *reader)
{
	while (is_space(*reader->next))
		reader->next++;
	return *reader->next;
}

static bool
accept(WktReader *reader, char symbol)
{
	if (peek(reader) != symbol)
		return false;
	reader->next++;
	return true;
}

/*
 * Accepts the upper-case word in either case.  Words need no space between
 * them, as in POINTZ.
 */
static bool
accept_word(WktReader *reader, const char *word)
{
	size_t length = 0;

	peek(reader);
	for (; word[length] != '\0'; length++)
	{
		if ((reader->next[length] & ~('a' - 'A')) != word[length])
			return false;
	}
	reader->next += length;
	return true;
}

static bool
ends_vertex(char c)
{
	return c == ',' || c == ')' || c == '\0';
}

static bool
read_number(WktReader *reader, double *number)
{
	char *end;

	errno = 0;
	*number = strtod(reader->next, &end);
	if (end == reader->next || !(is_space(*end) || ends_vertex(*end)))
		return fail(reader, "a number");
	if (errno == ERANGE && isinf(*number))
		return fail_as(reader, READ_OUT_OF_RANGE, RANGE_EXPECTATION);
	reader->next = end;
	return true;
}

static void
set_ordinates(WktReader *reader, bool has_z, bool has_m)
{
	reader->has_z = has_z;
	reader->has_m = has_m;
	reader->ordinates_known = true;
	reader->builder.has_z |= has_z;
	reader->builder.has_m |= has_m;
}

static bool
read_vertex(WktReader *reader, Vertex *vertex)
{
	static const char *const expectations[] = {
		"a number", "a number for y",
		"a third number, as in the rest of the shape",
		"a fourth number, as in the rest of the shape"};
	Builder *builder = &reader->builder;
	const int least = 2 + reader->has_z + reader->has_m;
	const int most = reader->ordinates_known ? least
					 : reader->is_tagged ? 2 + builder->has_z + builder->has_m
										 : MAX_ORDINATES;
	double ordinates[MAX_ORDINATES] = {0};
	int count = 0;

	host_poll_at(builder->host, reader->steps++);
	if (builder->size > SHAPE_MAX_SIZE)
		return fail_as(reader, READ_PAST_LIMIT, "a shape of at most 500 MB");
	for (; count < most && !ends_vertex(peek(reader)); count++)
	{
		/* SQL Server prints a missing Z before an M as NULL. */
		if (count >= 2 && accept_word(reader, "NULL"))
			ordinates[count] = NAN;
		else if (!read_number(reader, &ordinates[count]))
			return false;
	}
	if (count < least)
		return fail(reader, expectations[count]);
	if (!reader->ordinates_known)
	{
		const bool has_z = count > 2 && (builder->has_z || !builder->has_m);

		set_ordinates(reader, has_z, count > 2 + has_z);
	}
	builder_pad_vertex(builder, ordinates, reader->has_z, reader->has_m);
	*vertex = (Vertex){ordinates[0], ordinates[1]};
	return true;
}

static bool
end_list(WktReader *reader)
{
	return accept(reader, ')') || fail(reader, "\",\" or \")\"");
}

/* Reads the vertices after an opening parenthesis. */
static bool
read_vertices(WktReader *reader, bool must_close, size_t *count)
{
	Vertex first = {0, 0};
	Vertex last;

	do
	{
		if (!read_vertex(reader, &last))
			return false;
		if ((*count)++ == 0)
			first = last;
	} while (accept(reader, ','));

	if (must_close && peek(reader) == ')' && !vertex_equal(first, last))
		return fail(reader, "the ring's first vertex again");
	return end_list(reader);
}

/* An unclosed ring is accepted, so that validation can report it. */
static bool
read_ring(WktReader *reader, size_t *count)
{
	if (accept_word(reader, "EMPTY"))
		return true;
	if (!accept(reader, '('))
		return fail(reader, "\"(\" to begin a ring");
	return read_vertices(reader, false, count);
}

static bool
read_rings(WktReader *reader, size_t *count)
{
	do
	{
		size_t vertices = 0;

		host_poll_at(reader->builder.host, reader->steps++);
		if (!read_ring(reader, &vertices))
			return false;
		builder_end_ring(&reader->builder, vertices);
		(*count)++;
	} while (accept(reader, ','));
	return end_list(reader);
}

/*
 * Each member of a collection with a tag may have fewer ordinates, as shapely
 * prints them.  Anywhere else a change is likelier to be a missing comma.
 */
static bool
read_ordinate_tag(WktReader *reader, ShapeType parent, int depth)
{
	const Builder *builder = &reader->builder;
	const char *place = (peek(reader), reader->next);
	const bool has_z = accept_word(reader, "Z");
	const bool has_m = accept_word(reader, "M");
	const char *expected = NULL;

	if (reader->is_tagged && parent == SHAPE_COLLECTION)
		reader->ordinates_known = reader->has_z = reader->has_m = false;
	if (!has_z && !has_m)
		return true;

	if (reader->ordinates_known &&
		(has_z != reader->has_z || has_m != reader->has_m))
		expected = "the same Z and M as in the rest of the shape";
	else if (reader->is_tagged &&
			 (has_z > builder->has_z || has_m > builder->has_m))
		expected = ORDINATES_EXPECTATION;
	if (expected != NULL)
	{
		reader->next = place;
		return fail(reader, expected);
	}
	set_ordinates(reader, has_z, has_m);
	reader->is_tagged |= depth == 1;
	return true;
}

static ShapeType
accept_type(WktReader *reader, bool *is_ring)
{
	*is_ring = accept_word(reader, "LINEARRING");
	if (*is_ring)
		return SHAPE_LINESTRING;
	for (ShapeType type = SHAPE_POINT; type < SHAPE_TYPE_COUNT; type++)
	{
		if (accept_word(reader, shape_types[type].name))
			return type;
	}
	/* The spelling of the SQL/MM standard, and of MySQL. */
	return accept_word(reader, "GEOMCOLLECTION") ? SHAPE_COLLECTION
												 : SHAPE_NO_TYPE;
}

static bool read_element(WktReader *reader, ShapeType parent, int depth);

/* Reads what follows an element's opening parenthesis. */
static bool
read_contents(WktReader *reader, ShapeType type, bool is_ring, int depth,
			  size_t *count)
{
	Vertex vertex;

	if (type == SHAPE_POINT)
	{
		*count = 1;
		return read_vertex(reader, &vertex) &&
			   (accept(reader, ')') || fail(reader, "\")\""));
	}
	if (type == SHAPE_TRIANGLE)
		return read_ring(reader, count) &&
			   (accept(reader, ')') || fail(reader, "\")\""));
	if (shape_types[type].layout == LAYOUT_VERTICES)
		return read_vertices(reader, is_ring, count);
	if (shape_types[type].layout == LAYOUT_RINGS)
		return read_rings(reader, count);
	do
	{
		if (!read_element(reader, type, depth + 1))
			return false;
		(*count)++;
	} while (accept(reader, ','));
	return end_list(reader);
}

static bool
read_element(WktReader *reader, ShapeType parent, int depth)
{
	const char *place = (peek(reader), reader->next);
	size_t count = 0;
	size_t element;
	bool is_ring;
	ShapeType type;
	Vertex vertex;
	bool ok;

	host_poll_at(reader->builder.host, reader->steps++);
	if (depth > SHAPE_MAX_DEPTH)
		return fail_as(reader, READ_PAST_LIMIT, DEPTH_EXPECTATION);

	if (accept_word(reader, "NURBSCURVE"))
	{
		reader->next = place;
		return fail_as(reader, READ_UNSUPPORTED, NURBS_EXPECTATION);
	}

	type = accept_type(reader, &is_ring);
	if (type == SHAPE_NO_TYPE)
	{
		type = shape_types[parent].plain_member;
		if (type == SHAPE_NO_TYPE)
			return fail(reader, "a geometry type, such as POINT or POLYGON");
	}
	else if (!shape_type_admits(parent, type))
	{
		reader->next = place;
		return fail(reader, MEMBER_EXPECTATION);
	}
	else if (!read_ordinate_tag(reader, parent, depth))
		return false;

	element = builder_open(&reader->builder, type);
	if (accept(reader, '('))
		ok = read_contents(reader, type, is_ring, depth, &count);
	else if (accept_word(reader, "EMPTY"))
		ok = true;
	else if (parent == SHAPE_MULTIPOINT)
	{
		count = 1;
		ok = read_vertex(reader, &vertex);
	}
	else
		ok = fail(reader, "\"(\" or EMPTY");

	if (ok)
		builder_close(&reader->builder, element, count);
	return ok;
}

static bool
read_srid(WktReader *reader)
{
	char *end;
	long srid;

	if (!accept_word(reader, "SRID"))
		return true;
	if (!accept(reader, '='))
		return fail(reader, "\"=\"");
	srid = strtol(reader->next, &end, 10);
	if (end == reader->next)
		return fail(reader, "a whole number");
	if (srid > SHAPE_MAX_SRID)
		return fail_as(reader, READ_OUT_OF_RANGE, SRID_EXPECTATION);

	/* Old tools write -1 for an unknown SRID. */
	reader->builder.srid = srid < 0 ? 0 : (int32_t) srid;
	reader->next = end;
	return accept(reader, ';') || fail(reader, "\";\"");
}

bool
wkt_read_srid(const char *text, int32_t *srid, size_t *length,
			  ReadError *error)
{
	WktReader reader = {.start = text, .next = text, .error = error};

	if (!read_srid(&reader))
		return false;
	*srid = reader.builder.srid;
	*length = (size_t) (reader.next - text);
	return true;
}

bool
wkt_read(Host *host, const char *text, StoredShape *result, ReadError *error)
{
	WktReader reader = {.start = text,
						.next = text,
						.builder = builder_start(host, 0),
						.error = error};

	if (!read_srid(&reader) || !read_element(&reader, SHAPE_COLLECTION, 1))
		return false;
	if (peek(&reader) != '\0')
		return fail(&reader, "nothing more");
	*result = builder_finish(&reader.builder);
	return true;
}
