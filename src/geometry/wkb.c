/*
 * wkb.c
 *	  Reads ISO and extended well-known binary, bare or in a GeoPackage blob,
 *	  and writes the extended form.
 */
#include <string.h>

#include "geometry/reader.h"

#define WKB_LITTLE_ENDIAN 1
#define WKB_NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

#define EWKB_Z 0x80000000U
#define EWKB_M 0x40000000U
#define EWKB_SRID 0x20000000U

/*
 * WKB writes an empty point as NaNs.  This flag, which is our own, marks a
 * point whose coordinates really are NaN, so that it reads back unchanged.
 */
#define EWKB_NAN_POINT 0x08000000U
#define EWKB_FLAGS (EWKB_Z | EWKB_M | EWKB_SRID | EWKB_NAN_POINT)

/* The ISO code of a type that PostGIS has from 3.7 on, and we do not. */
#define WKB_NURBSCURVE 21

/* GeoPackage, clause 2.1.3: "GP", a version, flags, an SRID, an envelope. */
#define GPKG_MAGIC "GP"
#define GPKG_FLAGS_OFFSET 3
#define GPKG_FLAG_LITTLE_ENDIAN 0x01
#define GPKG_FLAG_EXTENDED 0x20
#define GPKG_ENVELOPE_CODE(flags) ((flags) >> 1 & 7U)

/* What GDAL writes for a layer that has no coordinate system. */
#define GPKG_UNDEFINED_SRID 99999

/* A byte order, a type and a count. */
#define SMALLEST_ELEMENT 9

typedef struct WkbReader
{
	const uint8_t *start;
	const uint8_t *next;
	const uint8_t *end;
	bool swapped;
	bool has_z; /* of this element, which may have less than the whole */
	bool has_m;
	size_t steps;
	Builder builder;
	ReadError *error;
} WkbReader;

static bool
fail(WkbReader *reader, const uint8_t *place, ReadErrorKind kind,
	 const char *expected)
{
	*reader->error =
		(ReadError){kind, (size_t) (place - reader->start), expected};
	return false;
}

static size_t
bytes_left(const WkbReader *reader)
{
	return (size_t) (reader->end - reader->next);
}

static size_t
vertex_size(const WkbReader *reader)
{
	return (2U + reader->has_z + reader->has_m) * sizeof(double);
}

static bool
read_word(WkbReader *reader, const char *meaning, uint32_t *word)
{
	if (bytes_left(reader) < sizeof(*word))
		return fail(reader, reader->next, READ_MALFORMED, meaning);
	memcpy(word, reader->next, sizeof(*word));
	reader->next += sizeof(*word);
	if (reader->swapped)
		*word = __builtin_bswap32(*word);
	return true;
}

static bool
read_count(WkbReader *reader, size_t least_item_size, uint32_t *count)
{
	const uint8_t *place = reader->next;

	host_poll_at(reader->builder.host, reader->steps++);
	if (!read_word(reader, "a count", count))
		return false;
	if (*count > bytes_left(reader) / least_item_size)
		return fail(reader, place, READ_MALFORMED,
					"a count that the remaining bytes can hold");
	return true;
}

/* The caller has checked that the bytes are there. */
static void
take_ordinates(WkbReader *reader, double *ordinates, size_t size)
{
	memcpy(ordinates, reader->next, size);
	reader->next += size;
	for (size_t i = 0; reader->swapped && i < size / sizeof(double); i++)
	{
		uint64_t bits;

		memcpy(&bits, &ordinates[i], sizeof(bits));
		bits = __builtin_bswap64(bits);
		memcpy(&ordinates[i], &bits, sizeof(bits));
	}
}

static bool
read_vertices(WkbReader *reader, uint32_t *count)
{
	Builder *builder = &reader->builder;
	const size_t size = vertex_size(reader);

	if (!read_count(reader, size, count))
		return false;
	if (reader->has_z == builder->has_z && reader->has_m == builder->has_m)
	{
		take_ordinates(reader, builder_add_vertices(builder, *count),
					   *count * size);
		return true;
	}
	for (uint32_t i = 0; i < *count; i++)
	{
		double ordinates[MAX_ORDINATES];

		host_poll_at(builder->host, reader->steps++);
		take_ordinates(reader, ordinates, size);
		builder_pad_vertex(builder, ordinates, reader->has_z, reader->has_m);
	}
	return true;
}

static bool
looks_empty(const double *ordinates)
{
	return isnan(ordinates[0]) && isnan(ordinates[1]);
}

static bool
read_point(WkbReader *reader, uint32_t code, uint32_t *count)
{
	const size_t size = vertex_size(reader);
	double ordinates[MAX_ORDINATES] = {0};

	if (bytes_left(reader) < size)
		return fail(reader, reader->next, READ_MALFORMED, "coordinates");
	take_ordinates(reader, ordinates, size);
	*count = !looks_empty(ordinates) || (code & EWKB_NAN_POINT);
	if (*count > 0)
		builder_pad_vertex(&reader->builder, ordinates, reader->has_z,
						   reader->has_m);
	return true;
}

/* A triangle is stored as bare vertices, but sent as a ring. */
static bool
read_triangle(WkbReader *reader, uint32_t *count)
{
	const uint8_t *place = reader->next;

	if (!read_word(reader, "a count", count))
		return false;
	if (*count > 1)
		return fail(reader, place, READ_MALFORMED, "one ring in a triangle");
	return *count == 0 || read_vertices(reader, count);
}

static bool
read_rings(WkbReader *reader, uint32_t *count)
{
	if (!read_count(reader, sizeof(uint32_t), count))
		return false;
	for (uint32_t ring = 0; ring < *count; ring++)
	{
		uint32_t vertices;

		if (!read_vertices(reader, &vertices))
			return false;
		builder_end_ring(&reader->builder, vertices);
	}
	return true;
}

static ShapeType
type_of_code(uint32_t code)
{
	const uint32_t iso_code = code & ~EWKB_FLAGS;

	for (ShapeType type = SHAPE_POINT; type < SHAPE_TYPE_COUNT; type++)
	{
		if (iso_code < 4000 && shape_types[type].wkb_code == iso_code % 1000)
			return type;
	}
	return SHAPE_NO_TYPE;
}

static bool
read_srid(WkbReader *reader, bool outermost)
{
	const uint8_t *place = reader->next;
	uint32_t word;
	int32_t srid;

	if (!read_word(reader, "an SRID", &word))
		return false;
	srid = (int32_t) word < 0 ? 0 : (int32_t) word;
	if (srid > SHAPE_MAX_SRID)
		return fail(reader, place, READ_OUT_OF_RANGE, SRID_EXPECTATION);
	if (outermost)
		reader->builder.srid = srid;
	else if (srid != 0 && srid != reader->builder.srid)
		return fail(reader, place, READ_MALFORMED,
					"the SRID of the whole shape");
	return true;
}

/* Reads the byte order, the type code and the SRID. */
static bool
read_element_header(WkbReader *reader, bool outermost, uint32_t *code)
{
	const uint8_t *place = reader->next;
	Builder *builder = &reader->builder;
	uint32_t thousands;

	if (bytes_left(reader) == 0 || *place > WKB_LITTLE_ENDIAN)
		return fail(reader, place, READ_MALFORMED, "a byte order of 0 or 1");
	reader->swapped = *reader->next++ != WKB_NATIVE_ORDER;

	if (!read_word(reader, "a geometry type", code))
		return false;
	if ((*code & ~EWKB_FLAGS) % 1000 == WKB_NURBSCURVE)
		return fail(reader, place + 1, READ_UNSUPPORTED, NURBS_EXPECTATION);
	if (type_of_code(*code) == SHAPE_NO_TYPE)
		return fail(reader, place + 1, READ_MALFORMED, "a geometry type");

	thousands = (*code & ~EWKB_FLAGS) / 1000;
	reader->has_z = (*code & EWKB_Z) || (thousands & 1);
	reader->has_m = (*code & EWKB_M) || (thousands & 2);
	if (outermost)
	{
		builder->has_z = reader->has_z;
		builder->has_m = reader->has_m;
	}
	else if (reader->has_z > builder->has_z || reader->has_m > builder->has_m)
		return fail(reader, place + 1, READ_MALFORMED, ORDINATES_EXPECTATION);

	return !(*code & EWKB_SRID) || read_srid(reader, outermost);
}

/* Reads an element, but not its members, and gives its type and count. */
static bool
read_element(WkbReader *reader, ShapeType parent, ShapeType *type,
			 uint32_t *count)
{
	const uint8_t *place = reader->next;
	uint32_t code;
	size_t element;
	bool ok;

	host_poll_at(reader->builder.host, reader->steps++);
	if (!read_element_header(reader, parent == SHAPE_NO_TYPE, &code))
		return false;
	*type = type_of_code(code);
	if (parent != SHAPE_NO_TYPE && !shape_type_admits(parent, *type))
		return fail(reader, place + 1, READ_MALFORMED, MEMBER_EXPECTATION);

	element = builder_open(&reader->builder, *type);
	if (*type == SHAPE_POINT)
		ok = read_point(reader, code, count);
	else if (*type == SHAPE_TRIANGLE)
		ok = read_triangle(reader, count);
	else if (shape_types[*type].layout == LAYOUT_VERTICES)
		ok = read_vertices(reader, count);
	else if (shape_types[*type].layout == LAYOUT_RINGS)
		ok = read_rings(reader, count);
	else
		ok = read_count(reader, SMALLEST_ELEMENT, count);
	if (ok)
		builder_close(&reader->builder, element, *count);
	return ok;
}

/* An element with members that are still to be read. */
typedef struct OpenElement
{
	ShapeType type;
	uint32_t members_left;
} OpenElement;

/*
 * Does not recurse, and so has no limit on nesting: a dump must give back
 * whatever was stored, and a cast from geometry checks nothing.
 */
static bool
read_elements(WkbReader *reader)
{
	Host *host = reader->builder.host;
	ARRAY(OpenElement) open = {0};
	bool ok;

	do
	{
		ShapeType parent = SHAPE_NO_TYPE;
		ShapeType type;
		uint32_t count = 0;

		if (open.count > 0)
		{
			parent = open.items[open.count - 1].type;
			if (--open.items[open.count - 1].members_left == 0)
				open.count--;
		}
		ok = read_element(reader, parent, &type, &count);
		if (ok && count > 0 && shape_types[type].layout == LAYOUT_MEMBERS)
			*ARRAY_PUSH(host, open) = (OpenElement){type, count};
	} while (ok && open.count > 0);
	host_release(host, open.items);
	return ok;
}

static bool
is_geopackage(const WkbReader *reader)
{
	return bytes_left(reader) > GPKG_FLAGS_OFFSET &&
		   memcmp(reader->start, GPKG_MAGIC, strlen(GPKG_MAGIC)) == 0;
}

/* Takes the SRID.  The envelope is skipped, as we compute our own box. */
static bool
read_geopackage_header(WkbReader *reader)
{
	static const size_t envelope_sizes[] = {0, 32, 48, 48, 64};
	const uint8_t *version = reader->start + strlen(GPKG_MAGIC);
	const uint8_t *flags = reader->start + GPKG_FLAGS_OFFSET;
	const size_t envelope = GPKG_ENVELOPE_CODE(*flags);

	if (*version != 0)
		return fail(reader, version, READ_UNSUPPORTED,
					"version 0 of the GeoPackage header");
	if (*flags & GPKG_FLAG_EXTENDED)
		return fail(reader, flags, READ_UNSUPPORTED,
					"a standard GeoPackage geometry, not an extended one,");
	if (envelope >= sizeof(envelope_sizes) / sizeof(*envelope_sizes))
		return fail(reader, flags, READ_MALFORMED,
					"a GeoPackage envelope code from 0 to 4");

	reader->swapped = (*flags & GPKG_FLAG_LITTLE_ENDIAN) != WKB_NATIVE_ORDER;
	reader->next = flags + 1;
	if (!read_srid(reader, true))
		return false;
	if (reader->builder.srid == GPKG_UNDEFINED_SRID)
		reader->builder.srid = 0;

	if (bytes_left(reader) < envelope_sizes[envelope])
		return fail(reader, reader->next, READ_MALFORMED,
					"a GeoPackage envelope");
	reader->next += envelope_sizes[envelope];
	return true;
}

bool
wkb_read_with_srid(Host *host, const uint8_t *bytes, size_t size, int32_t srid,
				   StoredShape *result, ReadError *error)
{
	WkbReader reader = {.start = bytes,
						.next = bytes,
						.end = bytes + size,
						.builder = builder_start(host, 0),
						.error = error};

	if (is_geopackage(&reader) && !read_geopackage_header(&reader))
		return false;
	if (!read_elements(&reader))
		return false;
	if (bytes_left(&reader) > 0)
		return fail(&reader, reader.next, READ_MALFORMED, "nothing more");
	if (srid != 0)
		reader.builder.srid = srid;
	*result = builder_finish(&reader.builder);
	return true;
}

bool
wkb_read(Host *host, const uint8_t *bytes, size_t size, StoredShape *result,
		 ReadError *error)
{
	return wkb_read_with_srid(host, bytes, size, 0, result, error);
}

/* With no output, a writer only counts. */
typedef struct WkbWriter
{
	uint8_t *output;
	size_t size;
} WkbWriter;

static void
put_bytes(WkbWriter *writer, const void *bytes, size_t size)
{
	if (writer->output != NULL)
		memcpy(writer->output + writer->size, bytes, size);
	writer->size += size;
}

static void
put_word(WkbWriter *writer, uint32_t word)
{
	put_bytes(writer, &word, sizeof(word));
}

static void
put_contents(WkbWriter *writer, const Shape *shape, const Element *element)
{
	static const double empty_point[] = {NAN, NAN, NAN, NAN};
	const size_t size = (size_t) shape->stride * sizeof(double);
	const double *ordinates = element->ordinates;

	if (element->type == SHAPE_POINT)
	{
		put_bytes(writer, element->count > 0 ? ordinates : empty_point, size);
		return;
	}
	if (element->type == SHAPE_TRIANGLE && element->count > 0)
		put_word(writer, 1);
	put_word(writer, element->count);
	if (element->type != SHAPE_POLYGON)
	{
		put_bytes(writer, ordinates, element->vertex_count * size);
		return;
	}
	for (uint32_t ring = 0; ring < element->count; ring++)
	{
		put_word(writer, element->ring_sizes[ring]);
		put_bytes(writer, ordinates, element->ring_sizes[ring] * size);
		ordinates += element->ring_sizes[ring] * (size_t) shape->stride;
	}
}

static size_t
put_shape(const Shape *shape, uint8_t *output)
{
	const uint8_t order = WKB_NATIVE_ORDER;
	WkbWriter writer = {output, 0};
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	while (shape_next(&cursor, &element))
	{
		const bool with_srid = writer.size == 0 && shape->srid != 0;
		const bool at_nan = element.type == SHAPE_POINT && element.count > 0 &&
							looks_empty(element.ordinates);

		put_bytes(&writer, &order, sizeof(order));
		put_word(&writer, shape_types[element.type].wkb_code |
							  (shape->has_z ? EWKB_Z : 0) |
							  (shape->has_m ? EWKB_M : 0) |
							  (with_srid ? EWKB_SRID : 0) |
							  (at_nan ? EWKB_NAN_POINT : 0));
		if (with_srid)
			put_word(&writer, (uint32_t) shape->srid);
		put_contents(&writer, shape, &element);
	}
	return writer.size;
}

size_t
wkb_size(const Shape *shape)
{
	return put_shape(shape, NULL);
}

void
wkb_write(const Shape *shape, uint8_t *output)
{
	put_shape(shape, output);
}
