/*
 * index_keys.c
 *	  Tells which shapes reach beyond the box that an index holds for them.
 *
 * There are two kinds.  A hole outside its shell is checked as an area, but
 * only shells are boxed.  And PostGIS boxes some arcs wrongly.
 */
#include "postgres.h"

#include "geometry/arc.h"
#include "check/layer/decode.h"
#include "check/layer/index_keys.h"

/*
 * PostGIS takes a length or a determinant below 1e-8 for zero.  Twice that
 * leaves room for its rounding.
 */
#define NEARLY_ZERO 2e-8

/*
 * PostGIS takes an arc whose ends nearly meet for the circle through the
 * middle point opposite them, and one that spans a tiny triangle for a line.
 */
static bool
arc_exceeds_key(Vertex from, Vertex middle, Vertex to)
{
	const Vertex chord = {to.x - from.x, to.y - from.y};
	const double determinant =
		2 * ((middle.x - from.x) * chord.y - (middle.y - from.y) * chord.x);
	Arc arc;
	Box box;

	if (!isfinite(determinant) || vertex_compare(from, to) == 0 ||
		(fabs(determinant) > NEARLY_ZERO &&
		 greater(fabs(chord.x), fabs(chord.y)) > NEARLY_ZERO))
		return false;
	arc = arc_through(from, middle, to);
	return arc_compute_box(&arc, &box) &&
		   !box_covers(box_expand(box_of_segment(from, to), OMITTED_BULGE),
					   box);
}

static bool
any_arc_exceeds_key(const Shape *shape, const Element *string)
{
	for (size_t i = 0; i + 2 < string->vertex_count; i += 2)
	{
		if (arc_exceeds_key(shape_vertex(shape, string->ordinates, i),
							shape_vertex(shape, string->ordinates, i + 1),
							shape_vertex(shape, string->ordinates, i + 2)))
			return true;
	}
	return false;
}

static bool
hole_exceeds_key(const Shape *shape, Box whole)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	const Box key = box_of_shape(shape);
	Shape valid;

	if (box_covers(key, whole))
		return false;

	/* A hole that crosses its shell adds nothing. */
	valid = stored_shape_view(plane_metric.make_valid(&memory.host, shape));
	return !box_covers(key, box_of_shape(&valid));
}

bool
shape_exceeds_key(const Shape *shape, KeyKind keys)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	bool has_holes = false;
	bool has_suspect_arc = false;
	Box whole;

	/* A geodetic box covers the holes, and PostGIS's geography has no arcs. */
	if (shape->geodetic)
		return false;
	while (shape_next(&cursor, &element))
	{
		if (element.type == SHAPE_POLYGON ||
			element.type == SHAPE_CURVEPOLYGON)
			has_holes |= element.count > 1;
		else if (element.type == SHAPE_CIRCULARSTRING)
			has_suspect_arc |= keys == KEYS_OMIT_BULGES &&
							   any_arc_exceeds_key(shape, &element);
	}
	if (!has_holes && !has_suspect_arc)
		return false;
	whole = shape_box_with_holes(shape);
	return !box_is_empty(whole) &&
		   (has_suspect_arc || hole_exceeds_key(shape, whole));
}
