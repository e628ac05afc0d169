/*
 * members.h
 *	  Views the members of a shape as shapes of their own.
 */
#ifndef DE9IM_GEOMETRY_MEMBERS_H
#define DE9IM_GEOMETRY_MEMBERS_H

#include "geometry/shape.h"

/* A walk that has passed the first element, which has members. */
extern ShapeCursor shape_members(const Shape *shape);

/*
 * A view of the next, with its own members.  A collection is opened instead.
 */
extern bool shape_next_member(ShapeCursor *cursor, Shape *member);

#endif /* DE9IM_GEOMETRY_MEMBERS_H */
