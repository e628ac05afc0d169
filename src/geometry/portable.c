/*
 * portable.c
 *	  Finds structures that we can read but that are unsafe to give PostGIS.
 *
 * A shape becomes a geometry without passing through PostGIS's parsers, and
 * PostGIS's functions rely on what those refuse or leave out: some crash on an
 * empty ring.  Shapes that are merely invalid, such as an unclosed ring, are
 * portable.  PostGIS stores them too, and users need it to repair them.
 */
#include "geometry/portable.h"

#define EMPTY_RING "ring is empty"

/* PostGIS recurses into members with no check of its stack. */
#define PORTABLE_MAX_DEPTH 5000

static const char *
check_element(const Element *element)
{
	/* Standard WKB cannot tell this from an empty point. */
	if (element->type == SHAPE_POINT && element->count > 0 &&
		isnan(element->ordinates[0]) && isnan(element->ordinates[1]))
		return "point has NaN for both coordinates";

	/* A lone empty ring is a common spelling of an empty polygon. */
	if (element->type == SHAPE_POLYGON && element->count > 1)
	{
		for (uint32_t ring = 0; ring < element->count; ring++)
		{
			if (element->ring_sizes[ring] == 0)
				return EMPTY_RING;
		}
	}
	return NULL;
}

/* Reads the members of a COMPOUNDCURVE or a CURVEPOLYGON. */
static const char *
check_curves(ShapeCursor *cursor, const Element *parent)
{
	const bool is_compound = parent->type == SHAPE_COMPOUNDCURVE;
	const char *reason = NULL;
	Element curve;

	for (uint32_t i = 0;
		 reason == NULL && i < parent->count && shape_next(cursor, &curve);
		 i++)
	{
		if (curve.count == 0)
			reason =
				is_compound ? "compound curve has an empty part" : EMPTY_RING;
		else if (curve.type == SHAPE_COMPOUNDCURVE)
			reason = is_compound ? "compound curve is inside another"
								 : check_curves(cursor, &curve);
	}
	return reason;
}

static bool
is_nested_too_deep(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	/* What cursor.pending falls to at the end of each open collection. */
	uint32_t ends[PORTABLE_MAX_DEPTH];
	int depth = 0;

	while (shape_next(&cursor, &element))
	{
		if (element.type == SHAPE_COLLECTION)
		{
			if (depth == PORTABLE_MAX_DEPTH)
				return true;
			ends[depth++] = (uint32_t) shape_pending_after(&cursor, &element);
		}
		while (depth > 0 && ends[depth - 1] == cursor.pending)
			depth--;
	}
	return false;
}

bool
shape_is_portable(const Shape *shape, const char **reason)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;

	*reason = shape->type == SHAPE_COLLECTION && is_nested_too_deep(shape)
				  ? "collections are nested over 5000 deep"
				  : NULL;
	while (*reason == NULL && shape_next(&cursor, &element))
	{
		if (element.type == SHAPE_COMPOUNDCURVE ||
			element.type == SHAPE_CURVEPOLYGON)
			*reason = check_curves(&cursor, &element);
		else
			*reason = check_element(&element);
	}
	return *reason == NULL;
}
