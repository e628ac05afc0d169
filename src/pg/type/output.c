/*
 * output.c
 *	  Prints shapes as extended WKT or WKB, which read back bit for bit.
 */
#include "postgres.h"

#include "common/shortest_dec.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/float.h"
#include "utils/memutils.h"

#include "geometry/reader.h"
#include "pg/type/arguments.h"
#include "pg/type/datum.h"
#include "pg/type/output.h"

/* An ordinate of 8 bytes prints as up to 25 characters. */
#define LARGEST_AS_WKT (MaxAllocSize / 4)

typedef struct WktWriter
{
	StringInfoData text;
	ShapeCursor cursor;
	const char *tag; /* for Z and M, after each type's name */
	bool is_lossless;
} WktWriter;

static void
write_ordinate(WktWriter *writer, double ordinate)
{
	const double plain_nan = get_float8_nan();
	StringInfo text = &writer->text;

	/* Text has one NaN, and doubles have many. */
	if (isnan(ordinate) &&
		memcmp((const char *) &ordinate, (const char *) &plain_nan,
			   sizeof(double)) != 0)
		writer->is_lossless = false;

	enlargeStringInfo(text, DOUBLE_SHORTEST_DECIMAL_LEN);
	text->len +=
		double_to_shortest_decimal_buf(ordinate, text->data + text->len);
}

static void
write_vertices(WktWriter *writer, const double *ordinates, size_t count,
			   bool bare)
{
	const size_t stride = (size_t) writer->cursor.shape->stride;

	if (count == 0)
	{
		appendStringInfoString(&writer->text, "EMPTY");
		return;
	}
	appendStringInfoString(&writer->text, bare ? "" : "(");
	for (size_t i = 0; i < count * stride; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (i > 0)
			appendStringInfoCharMacro(&writer->text,
									  i % stride == 0 ? ',' : ' ');
		write_ordinate(writer, ordinates[i]);
	}
	appendStringInfoString(&writer->text, bare ? "" : ")");
}

static void write_element(WktWriter *writer, ShapeType parent, int depth);

/* Writes the rings or the members. */
static void
write_parts(WktWriter *writer, const Element *element, int depth)
{
	const bool is_triangle = element->type == SHAPE_TRIANGLE;
	const double *ordinates = element->ordinates;

	for (uint32 i = 0; i < (is_triangle ? 1 : element->count); i++)
	{
		CHECK_FOR_INTERRUPTS();
		appendStringInfoChar(&writer->text, i == 0 ? '(' : ',');
		if (shape_types[element->type].layout == LAYOUT_MEMBERS)
			write_element(writer, element->type, depth + 1);
		else
		{
			const size_t count =
				is_triangle ? element->count : element->ring_sizes[i];

			write_vertices(writer, ordinates, count, false);
			ordinates += count * (size_t) writer->cursor.shape->stride;
		}
	}
	appendStringInfoChar(&writer->text, ')');
}

static void
write_element(WktWriter *writer, ShapeType parent, int depth)
{
	Element element;

	if (!writer->is_lossless || !shape_next(&writer->cursor, &element) ||
		depth > SHAPE_MAX_DEPTH || !shape_type_admits(parent, element.type))
	{
		writer->is_lossless = false;
		return;
	}

	if (element.type != shape_types[parent].plain_member)
		appendStringInfo(&writer->text, "%s%s%s",
						 shape_types[element.type].name, writer->tag,
						 element.count == 0 ? " " : "");
	if (element.count == 0 ||
		(shape_types[element.type].layout == LAYOUT_VERTICES &&
		 element.type != SHAPE_TRIANGLE))
		write_vertices(writer, element.ordinates, element.count,
					   parent == SHAPE_MULTIPOINT);
	else
		write_parts(writer, &element, depth);
}

/* As in extended WKT, Z needs no tag unless there is no vertex to show it. */
static const char *
ordinate_tag(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	if (!shape->has_z)
		return shape->has_m ? "M" : "";
	while (shape_next(&cursor, &element))
	{
		if (element.vertex_count > 0)
			return "";
	}
	return shape->has_m ? " ZM" : " Z";
}

bytea *
output_wkb(const Shape *shape)
{
	const size_t size = VARHDRSZ + shape->geodetic + wkb_size(shape);
	bytea *wkb = palloc(size);
	uint8 *next = (uint8 *) VARDATA(wkb);

	SET_VARSIZE(wkb, size);
	if (shape->geodetic)
		*next++ = GEOGRAPHY_BYTE;
	wkb_write(shape, next);
	return wkb;
}

static char *
output_hex(const Shape *shape)
{
	const bytea *wkb = output_wkb(shape);
	const size_t size = VARSIZE(wkb) - VARHDRSZ - shape->geodetic;
	char *text = palloc(sizeof(GEOGRAPHY_PREFIX) + 2 * size);
	char *digits = stpcpy(text, shape->geodetic ? GEOGRAPHY_PREFIX : "");

	digits[hex_encode(VARDATA(wkb) + shape->geodetic, size, digits)] = '\0';
	return text;
}

char *
output_text(const Shape *shape)
{
	WktWriter writer = {.cursor = shape_walk(shape),
						.tag = ordinate_tag(shape),
						.is_lossless = (size_t) (shape->end - shape->body) <=
									   LARGEST_AS_WKT};

	initStringInfo(&writer.text);
	if (shape->geodetic)
		appendStringInfoString(&writer.text, GEOGRAPHY_PREFIX);
	if (shape->srid != 0)
		appendStringInfo(&writer.text, "SRID=%d;", shape->srid);
	write_element(&writer, SHAPE_COLLECTION, 1);
	return writer.is_lossless ? writer.text.data : output_hex(shape);
}

char *
output_excerpt(const Shape *shape)
{
	return span_excerpt(span_of(output_text(shape)));
}
