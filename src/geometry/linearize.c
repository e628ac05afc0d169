/*
 * linearize.c
 *	  Turns curves and surfaces into lines and polygons.
 *
 * This is what SQL/MM calls ST_CurveToLine, with the chords of arc.h.  Of a
 * malformed curve, as of an unclosed ring, we make the nearest sense: straight
 * segments reach a point left over after the last arc, and join the pieces of
 * a compound curve that do not meet.
 */
#include "geometry/linearize.h"

#include "geometry/arc.h"

static const ShapeType linear_types[SHAPE_TYPE_COUNT] = {
	[SHAPE_POINT] = SHAPE_POINT,
	[SHAPE_LINESTRING] = SHAPE_LINESTRING,
	[SHAPE_POLYGON] = SHAPE_POLYGON,
	[SHAPE_MULTIPOINT] = SHAPE_MULTIPOINT,
	[SHAPE_MULTILINESTRING] = SHAPE_MULTILINESTRING,
	[SHAPE_MULTIPOLYGON] = SHAPE_MULTIPOLYGON,
	[SHAPE_COLLECTION] = SHAPE_COLLECTION,
	[SHAPE_CIRCULARSTRING] = SHAPE_LINESTRING,
	[SHAPE_COMPOUNDCURVE] = SHAPE_LINESTRING,
	[SHAPE_CURVEPOLYGON] = SHAPE_POLYGON,
	[SHAPE_MULTICURVE] = SHAPE_MULTILINESTRING,
	[SHAPE_MULTISURFACE] = SHAPE_MULTIPOLYGON,
	[SHAPE_POLYHEDRALSURFACE] = SHAPE_COLLECTION,
	[SHAPE_TRIANGLE] = SHAPE_POLYGON,
	[SHAPE_TIN] = SHAPE_COLLECTION};

/* The line or ring that is being written. */
typedef struct LineWriter
{
	Builder *builder;
	size_t count;
	Vertex last;
} LineWriter;

static Vertex *
extend_line(LineWriter *line, size_t count)
{
	line->count += count;
	return (Vertex *) builder_add_vertices(line->builder, count);
}

/* Appends an element's own vertices, but not a first that repeats the last. */
static void
append_piece(LineWriter *line, const Shape *shape, const Element *piece)
{
	Host *host = line->builder->host;
	const size_t count = piece->vertex_count;

	for (size_t i = 0; i < count; i++)
	{
		const Vertex vertex = shape_vertex(shape, piece->ordinates, i);

		host_poll_at(host, i);
		if (piece->type == SHAPE_CIRCULARSTRING && i > 0 && i + 1 < count)
		{
			const Arc arc =
				arc_through(line->last, vertex,
							shape_vertex(shape, piece->ordinates, ++i));

			host->poll(host);
			arc_write_chords(&arc, extend_line(line, (size_t) arc.chords));
			line->last = arc.to;
		}
		else if (i > 0 || line->count == 0 ||
				 !vertex_equal(vertex, line->last))
			line->last = *extend_line(line, 1) = vertex;
	}
}

/* Writes the element just read, and its members, as one run of vertices. */
static size_t
write_curve(Builder *builder, ShapeCursor *cursor, Element element)
{
	const uint64_t after = shape_pending_after(cursor, &element);
	LineWriter line = {builder};
	size_t step = 0;

	do
	{
		host_poll_at(builder->host, step++);
		append_piece(&line, cursor->shape, &element);
	} while (cursor->pending > after && shape_next(cursor, &element));
	return line.count;
}

/* Returns the count of the element written: of vertices, rings or members. */
static size_t
write_contents(Builder *builder, ShapeCursor *cursor, const Element *element)
{
	Element ring;

	switch (element->type)
	{
		case SHAPE_POINT:
		case SHAPE_LINESTRING:
		case SHAPE_CIRCULARSTRING:
		case SHAPE_COMPOUNDCURVE:
			return write_curve(builder, cursor, *element);
		case SHAPE_TRIANGLE:
			if (element->count == 0)
				return 0;
			builder_end_ring(builder, write_curve(builder, cursor, *element));
			return 1;
		case SHAPE_POLYGON:
			write_curve(builder, cursor, *element);
			for (uint32_t i = 0; i < element->count; i++)
				builder_end_ring(builder, element->ring_sizes[i]);
			return element->count;
		case SHAPE_CURVEPOLYGON:
			for (uint32_t i = 0;
				 i < element->count && shape_next(cursor, &ring); i++)
				builder_end_ring(builder, write_curve(builder, cursor, ring));
			return element->count;
		default:
			return element->count;
	}
}

void
linearize_into(Builder *builder, const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	for (size_t step = 0; shape_next(&cursor, &element); step++)
	{
		const size_t opened =
			builder_open(builder, linear_types[element.type]);

		host_poll_at(builder->host, step);
		builder_close(builder, opened,
					  write_contents(builder, &cursor, &element));
	}
}

StoredShape
linearize_shape(Host *host, const Shape *shape)
{
	Builder builder = builder_start(host, shape_tagged_srid(shape));

	linearize_into(&builder, shape);
	return builder_finish(&builder);
}
