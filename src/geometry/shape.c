/*
 * shape.c
 *	  Reads the stored form of a shape in place.
 */
#include "geometry/shape.h"

#include <float.h>

#include "geometry/arc.h"

#define HEADER_SIZE 8

/* PostGIS 3.7 stores this type, in a layout of its own. */
#define STORED_NURBSCURVE 16

#define ONLY(type) (1U << (type))
#define ANY_CURVE                                                             \
	(ONLY(SHAPE_LINESTRING) | ONLY(SHAPE_CIRCULARSTRING) |                    \
	 ONLY(SHAPE_COMPOUNDCURVE))

/* clang-format off */
const ShapeTypeInfo shape_types[SHAPE_TYPE_COUNT] = {
	[SHAPE_POINT] = {"POINT", 1, LAYOUT_VERTICES},
	[SHAPE_LINESTRING] = {"LINESTRING", 2, LAYOUT_VERTICES},
	[SHAPE_POLYGON] = {"POLYGON", 3, LAYOUT_RINGS},
	[SHAPE_MULTIPOINT] = {"MULTIPOINT", 4, LAYOUT_MEMBERS,
		SHAPE_POINT, ONLY(SHAPE_POINT)},
	[SHAPE_MULTILINESTRING] = {"MULTILINESTRING", 5, LAYOUT_MEMBERS,
		SHAPE_LINESTRING, ONLY(SHAPE_LINESTRING)},
	[SHAPE_MULTIPOLYGON] = {"MULTIPOLYGON", 6, LAYOUT_MEMBERS,
		SHAPE_POLYGON, ONLY(SHAPE_POLYGON)},
	[SHAPE_COLLECTION] = {"GEOMETRYCOLLECTION", 7, LAYOUT_MEMBERS,
		SHAPE_NO_TYPE, ~ONLY(SHAPE_NO_TYPE)},
	[SHAPE_CIRCULARSTRING] = {"CIRCULARSTRING", 8, LAYOUT_VERTICES},
	[SHAPE_COMPOUNDCURVE] = {"COMPOUNDCURVE", 9, LAYOUT_MEMBERS,
		SHAPE_LINESTRING, ANY_CURVE},
	[SHAPE_CURVEPOLYGON] = {"CURVEPOLYGON", 10, LAYOUT_MEMBERS,
		SHAPE_LINESTRING, ANY_CURVE},
	[SHAPE_MULTICURVE] = {"MULTICURVE", 11, LAYOUT_MEMBERS,
		SHAPE_LINESTRING, ANY_CURVE},
	[SHAPE_MULTISURFACE] = {"MULTISURFACE", 12, LAYOUT_MEMBERS,
		SHAPE_POLYGON, ONLY(SHAPE_POLYGON) | ONLY(SHAPE_CURVEPOLYGON)},
	[SHAPE_POLYHEDRALSURFACE] = {"POLYHEDRALSURFACE", 15, LAYOUT_MEMBERS,
		SHAPE_POLYGON, ONLY(SHAPE_POLYGON)},
	[SHAPE_TRIANGLE] = {"TRIANGLE", 17, LAYOUT_VERTICES},
	[SHAPE_TIN] = {"TIN", 16, LAYOUT_MEMBERS,
		SHAPE_TRIANGLE, ONLY(SHAPE_TRIANGLE)},
};
/* clang-format on */

static inline bool
is_known_type(uint32_t type)
{
	return type > SHAPE_NO_TYPE && type < SHAPE_TYPE_COUNT;
}

/* Like shape_peek, but of any type. */
static inline bool
read_header(const void *bytes, size_t size, Shape *shape)
{
	const uint8_t *header = bytes;
	size_t offset = HEADER_SIZE;
	uint32_t srid;
	uint8_t flags;

	if (size < HEADER_SIZE)
		return false;

	/* The SRID is a signed number of 21 bits. */
	srid = (header[4] & 0x1FU) << 16 | header[5] << 8 | header[6];
	shape->srid = (int32_t) (srid ^ 0x100000) - 0x100000;

	flags = header[7];
	shape->has_z = flags & SHAPE_FLAG_Z;
	shape->has_m = flags & SHAPE_FLAG_M;
	shape->geodetic = flags & SHAPE_FLAG_GEODETIC;
	shape->stride = 2 + shape->has_z + shape->has_m;
	if ((flags & SHAPE_FLAG_VERSION_2) && (flags & SHAPE_FLAG_EXTENDED))
		offset += sizeof(uint64_t);

	shape->box = NULL;
	if (flags & SHAPE_FLAG_BOX)
	{
		/* A geodetic box is geocentric, and of no use in the plane. */
		if (!shape->geodetic && offset <= size)
			shape->box = (const float *) (header + offset);
		offset +=
			2 * sizeof(float) * (shape->geodetic ? 3 : (size_t) shape->stride);
	}
	if (size < offset + ELEMENT_HEADER_SIZE)
		return false;

	shape->body = header + offset;
	shape->end = header + size;
	shape->type = (ShapeType) * (const uint32_t *) shape->body;
	return true;
}

bool
shape_peek(const void *bytes, size_t size, Shape *shape)
{
	return read_header(bytes, size, shape) && is_known_type(shape->type);
}

/* Returns false at the end, and short of the end if the bytes are corrupt. */
bool
shape_next(ShapeCursor *cursor, Element *element)
{
	const uint32_t *words = (const uint32_t *) cursor->next;
	const uint64_t room = (uint64_t) (cursor->shape->end - cursor->next);
	uint64_t size = ELEMENT_HEADER_SIZE;
	uint64_t vertices = 0;
	uint32_t members = 0;

	if (cursor->pending == 0 || room < size || !is_known_type(words[0]))
		return false;
	element->type = (ShapeType) words[0];
	element->count = words[1];
	element->ring_sizes = words + 2;

	switch (shape_types[element->type].layout)
	{
		case LAYOUT_VERTICES:
			if (element->type == SHAPE_POINT && element->count > 1)
				return false;
			vertices = element->count;
			break;
		case LAYOUT_RINGS:
			size += ((uint64_t) element->count + 1) / 2 * sizeof(double);
			if (room < size)
				return false;
			for (uint32_t ring = 0; ring < element->count; ring++)
				vertices += element->ring_sizes[ring];
			break;
		case LAYOUT_MEMBERS:
			members = element->count;
			break;
	}
	if (vertices > room)
		return false;
	element->ordinates = (const double *) (cursor->next + size);
	element->vertex_count = (size_t) vertices;
	size += vertices * (uint64_t) cursor->shape->stride * sizeof(double);
	if (room < size)
		return false;

	cursor->next += size;
	cursor->pending = cursor->pending - 1 + members;
	return true;
}

bool
shape_open(const void *bytes, size_t size, Shape *shape)
{
	ShapeCursor cursor;
	Element element;

	if (!shape_peek(bytes, size, shape))
		return false;
	cursor = shape_walk(shape);
	while (cursor.pending > 0)
	{
		if (!shape_next(&cursor, &element))
			return false;
	}
	return cursor.next == shape->end;
}

bool
shape_bytes_hold_nurbs(const void *bytes, size_t size)
{
	Shape shape;
	ShapeCursor cursor;
	Element element;

	if (!read_header(bytes, size, &shape))
		return false;
	cursor = shape_walk(&shape);
	while (shape_next(&cursor, &element))
		continue;
	return cursor.pending > 0 &&
		   (size_t) (shape.end - cursor.next) >= ELEMENT_HEADER_SIZE &&
		   *(const uint32_t *) cursor.next == STORED_NURBSCURVE;
}

bool
shape_is_linear(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	if (shape->type >= SHAPE_POINT && shape->type <= SHAPE_POLYGON)
		return true;
	while (shape_next(&cursor, &element))
	{
		if (element.type > SHAPE_COLLECTION)
			return false;
	}
	return true;
}

typedef struct Measurement
{
	const Shape *shape;
	bool with_holes;
	size_t vertices_before; /* the current element */
	size_t chords;
	ShapeError *fault;
} Measurement;

static bool
fail_at(Measurement *measurement, ShapeErrorKind kind, size_t index,
		Vertex vertex)
{
	*measurement->fault =
		(ShapeError){kind, measurement->vertices_before + index + 1, vertex};
	return false;
}

static bool
measure_arcs(Measurement *measurement, const Element *string, Box *box)
{
	const Shape *shape = measurement->shape;

	for (size_t i = 0; i + 2 < string->vertex_count; i += 2)
	{
		const Arc arc =
			arc_through(shape_vertex(shape, string->ordinates, i),
						shape_vertex(shape, string->ordinates, i + 1),
						shape_vertex(shape, string->ordinates, i + 2));
		Box arc_box;

		if (!arc_compute_box(&arc, &arc_box))
			return fail_at(measurement, SHAPE_ERROR_ARC_TOO_LARGE, i,
						   arc.from);
		measurement->chords += (size_t) arc.chords;
		if (measurement->chords > SHAPE_MAX_CHORDS)
			return fail_at(measurement, SHAPE_ERROR_TOO_MANY_CHORDS, i,
						   arc.from);
		*box = box_union(*box, arc_box);
	}
	return true;
}

static bool
measure_element(Measurement *measurement, const Element *element, Box *result)
{
	const size_t outline = measurement->with_holes
							   ? element->vertex_count
							   : element_outline_size(element);
	Box box = EMPTY_BOX;

	for (size_t i = 0; i < element->vertex_count; i++)
	{
		const Vertex vertex =
			shape_vertex(measurement->shape, element->ordinates, i);

		if (!vertex_is_finite(vertex))
			return fail_at(measurement, SHAPE_ERROR_NOT_FINITE, i, vertex);
		if (i < outline)
			box = box_union(box, box_of_vertex(vertex));
	}
	*result = box;
	return element->type != SHAPE_CIRCULARSTRING ||
		   measure_arcs(measurement, element, result);
}

bool
shape_compute_box(const Shape *shape, Box *box, ShapeError *fault)
{
	ShapeCursor cursor = shape_walk(shape);
	Measurement measurement = {.shape = shape, .fault = fault};
	Element element;

	/* The values of cursor.pending between which a curve polygon has holes. */
	uint64_t after_shell = UINT64_MAX;
	uint64_t after_holes = UINT64_MAX;
	bool in_holes = false;

	*box = EMPTY_BOX;
	while (shape_next(&cursor, &element))
	{
		Box own;

		if (!measure_element(&measurement, &element, &own))
			return false;
		measurement.vertices_before += element.vertex_count;
		if (!in_holes)
			*box = box_union(*box, own);

		if (element.type == SHAPE_CURVEPOLYGON && element.count > 1 &&
			after_holes == UINT64_MAX)
		{
			after_shell = cursor.pending - 1;
			after_holes = cursor.pending - element.count;
		}
		else if (cursor.pending == after_holes)
		{
			after_shell = after_holes = UINT64_MAX;
			in_holes = false;
		}
		else if (cursor.pending == after_shell)
			in_holes = true;
	}
	fault->kind = SHAPE_ERROR_NONE;
	return true;
}

Box
shape_box_with_holes(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	ShapeError fault;
	Measurement measurement = {shape, .with_holes = true, .fault = &fault};
	Element element;
	Box box = EMPTY_BOX;
	Box own;

	while (shape_next(&cursor, &element))
	{
		if (!measure_element(&measurement, &element, &own))
			return EMPTY_BOX;
		box = box_union(box, own);
	}
	return box;
}

static inline bool
fits_in_floats(Box box)
{
	return box.xmin > -FLT_MAX && box.ymin > -FLT_MAX && box.xmax < FLT_MAX &&
		   box.ymax < FLT_MAX;
}

/* Returns false if it does not fit in floats. */
static inline bool
extend_loose_box(Box *box, Box part)
{
	*box = box_union(*box, part);
	return fits_in_floats(part);
}

/* A stored box can be trusted for all but the arcs. */
bool
shape_loose_box(const Shape *shape, Box *box)
{
	const float *stored = shape->box;
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	bool fits = true;

	*box = EMPTY_BOX;
	if (stored != NULL)
		fits = extend_loose_box(
			box, (Box){stored[0], stored[2], stored[1], stored[3]});
	while (fits && shape_next(&cursor, &element))
	{
		const double *ordinates = element.ordinates;
		const bool has_arcs = element.type == SHAPE_CIRCULARSTRING;

		for (size_t i = 0;
			 (stored == NULL || has_arcs) && i < element.vertex_count; i++)
			fits &= extend_loose_box(
				box, box_of_vertex(shape_vertex(shape, ordinates, i)));
		for (size_t i = 0; has_arcs && i + 2 < element.vertex_count; i += 2)
			fits &= extend_loose_box(
				box, arc_loose_box(shape_vertex(shape, ordinates, i),
								   shape_vertex(shape, ordinates, i + 1),
								   shape_vertex(shape, ordinates, i + 2)));
	}
	return fits && cursor.pending == 0 && !box_is_empty(*box);
}

float
stored_lower_bound(double value)
{
	const double bounded = lesser(greater(value, -FLT_MAX), FLT_MAX);
	const float nearest = (float) bounded;

	return nearest <= bounded ? nearest : nextafterf(nearest, -FLT_MAX);
}

float
stored_upper_bound(double value)
{
	return -stored_lower_bound(-value);
}
