/*
 * mending.c
 *	  What making valid promises of any shape.
 */
#include "support/mending.h"

#include "geometry/portable.h"

static bool
is_valid(Host *host, const Shape *shape)
{
	const char *reason;

	return metric_of_shape(shape)->validate(host, shape, NULL, 1).count == 0 &&
		   shape_is_portable(shape, &reason);
}

static size_t
count_vertices(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element element;
	size_t count = 0;

	while (shape_next(&cursor, &element))
		count += element.vertex_count;
	return count;
}

const char *
mend_and_check(Host *host, const Shape *shape, Shape *mended)
{
	const StoredShape stored = metric_of_shape(shape)->make_valid(host, shape);

	*mended = *shape;
	if ((stored.bytes == NULL) != is_valid(host, shape))
		return "a valid shape is changed, or an invalid one is not";
	if (stored.bytes == NULL)
		return NULL;
	if (!shape_open(stored.bytes, stored.size, mended))
		return "the result is corrupt";
	if (!is_valid(host, mended))
		return "the result is invalid";
	if (shape_tagged_srid(mended) != shape_tagged_srid(shape) ||
		mended->has_z != shape->has_z || mended->has_m != shape->has_m)
		return "the SRID, Z or M is lost";
	if ((count_vertices(mended) == 0) != (count_vertices(shape) == 0))
		return "the shape is emptied";

	/* On the sphere, no ring can enclose a large enough area. */
	if (mended->type == SHAPE_COLLECTION && shape->type != SHAPE_COLLECTION &&
		!shape->geodetic)
		return "the result is a collection";
	return NULL;
}
