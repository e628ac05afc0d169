/*
 * oriented_box.h
 *	  A box in a turned frame, as in Ballard's strip trees: a tight bound on
 *	  segments that run side by side.  All tests allow for rounding.
 */
#ifndef DE9IM_ORIENTED_BOX_H
#define DE9IM_ORIENTED_BOX_H

#include <float.h>

#include "geometry/box.h"

/* Sizes between its inverse and this can be multiplied safely. */
#define ORIENTED_BOX_RANGE 1e100

typedef struct OrientedBox
{
	Vertex origin;
	Vertex direction; /* of the frame's x axis; a unit vector, or zero */
	Box extent;		  /* in the frame */
} OrientedBox;

/*
 * An empty box along a segment, for vertices within the limits.  At sizes out
 * of range it gets no direction, and then rules nothing out.
 */
static inline OrientedBox
oriented_box_along(const Vertex ends[2], Box limits)
{
	const Vertex along = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
	const double length = sqrt(along.x * along.x + along.y * along.y);

	if (length < 1 / ORIENTED_BOX_RANGE ||
		box_magnitude(limits) > ORIENTED_BOX_RANGE)
		return (OrientedBox){{0, 0}, {0, 0}, EMPTY_BOX};
	return (OrientedBox){
		ends[0], {along.x / length, along.y / length}, EMPTY_BOX};
}

static inline Vertex
oriented_box_project(const OrientedBox *box, Vertex vertex)
{
	const Vertex offset = {vertex.x - box->origin.x, vertex.y - box->origin.y};

	return (Vertex){box->direction.x * offset.x + box->direction.y * offset.y,
					box->direction.x * offset.y - box->direction.y * offset.x};
}

static inline void
oriented_box_add(OrientedBox *box, Vertex vertex)
{
	box->extent = box_union(box->extent,
							box_of_vertex(oriented_box_project(box, vertex)));
}

/*
 * True only if the segment is farther than the distance from all that was
 * added.  It is the separating axis test: the box's axes, then the segment's
 * normal.  The margin is some thirty times what rounding can do.
 */
static inline bool
oriented_box_misses(const OrientedBox *box, const Vertex ends[2],
					double distance)
{
	const Box extent = box->extent;
	const Vertex from = oriented_box_project(box, ends[0]);
	const Vertex to = oriented_box_project(box, ends[1]);
	const Vertex along = {to.x - from.x, to.y - from.y};
	const Vertex centre = {(extent.xmin + extent.xmax) / 2 - from.x,
						   (extent.ymin + extent.ymax) / 2 - from.y};
	const double size = box_magnitude(extent) + fabs(from.x) + fabs(from.y) +
						fabs(to.x) + fabs(to.y) + distance;
	const double margin = distance + size * 0x1p-44;
	const Vertex half = {(extent.xmax - extent.xmin) / 2 + margin,
						 (extent.ymax - extent.ymin) / 2 + margin};

	return size < ORIENTED_BOX_RANGE &&
		   (fabs(centre.x - along.x / 2) > half.x + fabs(along.x) / 2 ||
			fabs(centre.y - along.y / 2) > half.y + fabs(along.y) / 2 ||
			fabs(along.x * centre.y - along.y * centre.x) >
				fabs(along.x) * half.y + fabs(along.y) * half.x + DBL_MIN);
}

#endif /* DE9IM_ORIENTED_BOX_H */
