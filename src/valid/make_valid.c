/*
 * make_valid.c
 *	  Makes a shape valid member by member, and keeps those that are.
 *
 * An area is rebuilt by enclosed_area.c, and restore.c gives it back its Z, M
 * and arcs.  A curve is mended as linearize.c reads it, so that it stays the
 * same set of points.
 */
#include "valid/make_valid.h"

#include <assert.h>

#include "geometry/members.h"
#include "geometry/portable.h"
#include "graph/derive.h"
#include "valid/enclosed_area.h"
#include "valid/restore.h"

typedef struct Mender
{
	Host *host;
	const ValidityMethod *method;
} Mender;

/* A valid shape, in the original's bytes or in new ones. */
typedef struct Mended
{
	Shape shape;
	bool has_collapsed; /* so that it has a lower dimension than it had */
} Mended;

typedef ARRAY(Shape) ShapeList;

static Mended mend(const Mender *mender, const Shape *shape);

static Shape
path_shape(Host *host, ShapeType type, const Shape *shape,
		   const double *ordinates, size_t count)
{
	Builder builder = builder_start_like(host, shape);

	builder_copy_element(
		&builder, &(Element){type, (uint32_t) count, NULL, ordinates, count});
	return stored_shape_view(builder_finish(&builder));
}

StoredShape
collect_members(Host *host, ShapeType parent, const Shape *members,
				size_t count)
{
	Builder builder = builder_start_like(host, members);

	if (parent != SHAPE_NO_TYPE)
		builder_close(&builder, builder_open(&builder, parent), count);
	for (size_t i = 0; i < count; i++)
	{
		ShapeCursor cursor = shape_walk(&members[i]);
		Element element;

		for (size_t step = i; shape_next(&cursor, &element); step++)
		{
			host_poll_at(host, step);
			builder_copy_element(&builder, &element);
		}
	}
	return builder_finish(&builder);
}

static Shape
collect(const Mender *mender, ShapeType parent, ShapeList members)
{
	assert(members.items != NULL);
	return stored_shape_view(
		collect_members(mender->host, parent, members.items, members.count));
}

/* NULL if the shape is empty. */
static const double *
first_vertex(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	while (shape_next(&cursor, &element))
	{
		if (element.vertex_count > 0)
			return element.ordinates;
	}
	return NULL;
}

static bool
is_valid(const Mender *mender, const Shape *shape)
{
	const ValidityFaultList faults =
		mender->method->validate(mender->host, shape, NULL, 1);
	const char *reason;

	host_release(mender->host, faults.items);
	return faults.count == 0 && shape_is_portable(shape, &reason);
}

static bool
is_line_type(ShapeType type)
{
	return type == SHAPE_LINESTRING || type == SHAPE_CIRCULARSTRING ||
		   type == SHAPE_COMPOUNDCURVE;
}

static void
add_straight_piece(Builder *builder, const double *from, const double *to)
{
	builder_close(builder, builder_open(builder, SHAPE_LINESTRING), 2);
	builder_copy_vertices(builder, from, 1);
	builder_copy_vertices(builder, to, 1);
}

/* Straight pieces reach a point left over after an arc, and bridge breaks. */
static Shape
join_pieces(Host *host, const Shape *curve)
{
	Builder builder = builder_start_like(host, curve);
	const size_t compound = builder_open(&builder, SHAPE_COMPOUNDCURVE);
	const size_t stride = (size_t) curve->stride;
	ShapeCursor cursor = shape_walk(curve);
	Element piece;
	const double *end = NULL;
	size_t pieces = 0;

	while (shape_next(&cursor, &piece))
	{
		size_t whole = piece.vertex_count;

		host_poll_at(host, pieces);
		if (whole == 0)
			continue;
		if (end != NULL &&
			!vertex_equal(shape_vertex(curve, end, 0),
						  shape_vertex(curve, piece.ordinates, 0)))
		{
			add_straight_piece(&builder, end, piece.ordinates);
			pieces++;
		}
		end = piece.ordinates + (whole - 1) * stride;
		whole -= piece.type == SHAPE_CIRCULARSTRING && whole % 2 == 0;
		if (whole > 1)
			builder_copy_element(&builder,
								 &(Element){piece.type, (uint32_t) whole, NULL,
											piece.ordinates, whole});
		if (whole < piece.vertex_count)
			add_straight_piece(&builder, end - stride, end);
		pieces += (whole > 1) + (whole < piece.vertex_count);
	}
	builder_close(&builder, compound, pieces);
	return stored_shape_view(builder_finish(&builder));
}

/* Once its pieces are joined, a line is invalid only if it has no length. */
static Mended
mend_line(const Mender *mender, const Shape *line)
{
	const Shape joined = join_pieces(mender->host, line);

	if (first_vertex(&joined) != NULL && is_valid(mender, &joined))
		return (Mended){joined};
	return (Mended){
		path_shape(mender->host, SHAPE_POINT, line, first_vertex(line), 1),
		true};
}

/* The lists are of points and of lines. */
static void
add_remains(const Mender *mender, const Shape *shape, ShapeList remains[2])
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	Shape part;

	if (first_vertex(shape) == NULL)
		return;
	mender->host->poll(mender->host);
	if (is_line_type(shape->type))
	{
		const Mended line = mend(mender, shape);

		*ARRAY_PUSH(mender->host, remains[!line.has_collapsed]) = line.shape;
		return;
	}

	/* It has members, or rings, or is a triangle. */
	shape_next(&cursor, &element);
	while (shape_next_member(&cursor, &part))
		add_remains(mender, &part, remains);
	for (size_t ring = 0, first = 0; first < element.vertex_count; ring++)
	{
		const size_t count = element.type == SHAPE_POLYGON
								 ? element.ring_sizes[ring]
								 : element.count;

		part = path_shape(mender->host, SHAPE_LINESTRING, shape,
						  element.ordinates + first * (size_t) shape->stride,
						  count);
		add_remains(mender, &part, remains);
		first += count;
	}
}

/* Its rings and lines that have a length, or else its points. */
static Mended
collapse(const Mender *mender, const Shape *shape)
{
	ShapeList remains[2] = {{0}, {0}};
	ShapeType parent;
	int dimension;

	add_remains(mender, shape, remains);
	dimension = remains[1].count > 0;
	parent = dimension == 0 ? SHAPE_MULTIPOINT : SHAPE_MULTILINESTRING;
	for (size_t i = 0; i < remains[1].count; i++)
	{
		if (remains[1].items[i].type != SHAPE_LINESTRING)
			parent = SHAPE_MULTICURVE;
	}
	return (Mended){
		collect(mender, remains[dimension].count > 1 ? parent : SHAPE_NO_TYPE,
				remains[dimension]),
		true};
}

static Mended
mend_area(const Mender *mender, const Shape *area)
{
	const StoredShape rebuilt =
		mender->method->rebuild_area(mender->host, area);

	return rebuilt.bytes != NULL ? (Mended){stored_shape_view(rebuilt)}
								 : collapse(mender, area);
}

/*
 * For a type whose members are judged one by one.  Collections within a
 * collection are opened, which bounds the recursion.
 */
static Mended
mend_members(const Mender *mender, const Shape *parent)
{
	ShapeList kept = {0};
	ShapeList collapsed = {0};
	ShapeCursor cursor = shape_members(parent);
	Shape member;
	bool keeps_any = false;

	while (shape_next_member(&cursor, &member))
	{
		const Mended mended = mend(mender, &member);

		mender->host->poll(mender->host);
		if (mended.has_collapsed)
		{
			*ARRAY_PUSH(mender->host, collapsed) = mended.shape;
			continue;
		}

		/* A surface cannot hold the two halves of a bow tie as one face. */
		if (!shape_type_admits(parent->type, mended.shape.type))
			return mend_area(mender, parent);
		keeps_any |= first_vertex(&mended.shape) != NULL;
		*ARRAY_PUSH(mender->host, kept) = mended.shape;
	}
	if (keeps_any)
		return (Mended){collect(mender, parent->type, kept)};
	if (parent->type == SHAPE_COLLECTION)
		return (Mended){collect(mender, parent->type, collapsed), true};
	return collapse(mender, parent);
}

static Mended
mend_invalid(const Mender *mender, const Shape *shape)
{
	/* It has empty rings or parts, and nothing else. */
	if (first_vertex(shape) == NULL)
		return (Mended){path_shape(mender->host, shape->type, shape, NULL, 0)};
	if (is_line_type(shape->type))
		return mend_line(mender, shape);
	switch (shape->type)
	{
		case SHAPE_POLYGON:
		case SHAPE_MULTIPOLYGON:
		case SHAPE_CURVEPOLYGON:
		case SHAPE_MULTISURFACE:
		case SHAPE_TRIANGLE:
			return mend_area(mender, shape);
		default:
			return mend_members(mender, shape);
	}
}

static Mended
mend(const Mender *mender, const Shape *shape)
{
	return is_valid(mender, shape) ? (Mended){*shape}
								   : mend_invalid(mender, shape);
}

StoredShape
make_valid_by(Host *host, const Shape *shape, const ValidityMethod *method)
{
	const Mender mender = {host, method};
	Mended mended;

	if (is_valid(&mender, shape))
		return NO_SHAPE;
	mended = mend_invalid(&mender, shape);
	return collect_members(host, SHAPE_NO_TYPE, &mended.shape, 1);
}

static StoredShape
rebuild_planar_area(Host *host, const Shape *area)
{
	const Shape enclosed = stored_shape_view(enclosed_area(host, area, NULL));

	return first_vertex(&enclosed) != NULL
			   ? restore_shape(host, area, &enclosed)
			   : NO_SHAPE;
}

StoredShape
make_valid(Host *host, const Shape *shape)
{
	static const ValidityMethod planar = {validate_shape, rebuild_planar_area};

	return make_valid_by(host, shape, &planar);
}
