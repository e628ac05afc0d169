/*
 * index_keys.c
 *	  Tells which shapes reach beyond the box that an index holds for them.
 *
 * There are three kinds.  A hole outside its shell is checked as an area, but
 * only shells are boxed.  PostGIS boxes some arcs wrongly.  And a function of
 * its may move the vertices and keep the stored box.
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
	const Vertex chord = vertex_step(from, to);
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
hole_exceeds_key(const Shape *shape, Box key, Box whole)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	Shape valid;

	if (box_covers(key, whole))
		return false;

	/* A hole that crosses its shell adds nothing. */
	valid = stored_shape_view(plane_metric.make_valid(&memory.host, shape));
	return !box_covers(key, box_of_shape(&valid));
}

bool
stored_box_covers(const Shape *shape, Box box, double margin)
{
	const float *stored = shape->box;

	return stored == NULL || box_is_empty(box) ||
		   box_covers(
			   box_expand((Box){stored[0], stored[2], stored[1], stored[3]},
						  margin),
			   box_as_stored(box));
}

/* PostGIS rounds the extremes of an arc otherwise, and omits small bulges. */
static bool
stored_box_is_stale(const Shape *shape, Box box, bool has_arcs)
{
	return !stored_box_covers(
		shape, box,
		has_arcs ? OMITTED_BULGE + FLT_EPSILON * box_magnitude(box) : 0);
}

bool
shape_exceeds_key(const Shape *shape, KeyKind keys)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	bool has_holes = false;
	bool has_arcs = false;
	bool has_suspect_arc = false;
	Box box;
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
		{
			has_arcs = true;
			has_suspect_arc |= keys == KEYS_OMIT_BULGES &&
							   any_arc_exceeds_key(shape, &element);
		}
	}
	box = shape->box != NULL || has_holes ? box_of_shape(shape) : EMPTY_BOX;
	if (stored_box_is_stale(shape, box, has_arcs))
		return true;
	if (!has_holes && !has_suspect_arc)
		return false;
	whole = shape_box_with_holes(shape);
	return !box_is_empty(whole) &&
		   (has_suspect_arc || hole_exceeds_key(shape, box, whole));
}
