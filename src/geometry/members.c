/*
 * members.c
 *	  Views the members of a shape as shapes of their own.
 */
#include "geometry/members.h"

ShapeCursor
shape_members(const Shape *shape)
{
	ShapeCursor cursor = shape_walk(shape);
	Element parent;

	shape_next(&cursor, &parent);
	return cursor;
}

bool
shape_next_member(ShapeCursor *cursor, Shape *member)
{
	Element element;
	uint64_t after;

	*member = *cursor->shape;
	do
	{
		member->body = cursor->next;
		if (!shape_next(cursor, &element))
			return false;
	} while (element.type == SHAPE_COLLECTION);

	member->type = element.type;
	member->box = NULL;
	after = shape_pending_after(cursor, &element);
	while (cursor->pending > after && shape_next(cursor, &element))
		;
	member->end = cursor->next;
	return true;
}
