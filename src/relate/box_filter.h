/*
 * box_filter.h
 *	  What a relation implies about the boxes of two shapes.
 *
 * This is the filter step of filter and refine, as JTS's envelope tests are:
 * shapes in contact have boxes that meet, and a shape that covers another has
 * a box that covers the other's.  The boxes may be exact or stored ones.
 */
#ifndef DE9IM_BOX_FILTER_H
#define DE9IM_BOX_FILTER_H

#include <float.h>

#include "geometry/box.h"
#include "matrix/relation.h"

typedef struct BoxFilter
{
	bool meet;		/* if not, every pair passes */
	bool covers[2]; /* the first box covers the second; and the converse */
} BoxFilter;

#define BOXES_MEET ((BoxFilter){.meet = true})

extern BoxFilter relation_box_filter(const PatternSet *relation);

/* The same filter for the shapes in the other order. */
static inline BoxFilter
box_filter_transpose(BoxFilter filter)
{
	return (BoxFilter){filter.meet, {filter.covers[1], filter.covers[0]}};
}

/*
 * How far the box of a covered shape may stick out of the other's.  Snapping
 * moves each shape by up to twice the distance.  The stored box of an arc
 * exceeds that of its chords by up to a millionth of its length, and rounding
 * to a float can widen any such excess.
 */
static inline double
box_cover_margin(Box inner, double distance)
{
	const double size = (inner.xmax - inner.xmin) + (inner.ymax - inner.ymin);
	const double magnitude = greater(greater(inner.xmax, -inner.xmin),
									 greater(inner.ymax, -inner.ymin));

	return 4.001 * distance + 1e-5 * size + 2 * FLT_EPSILON * magnitude +
		   FLT_MIN;
}

/* Whether no side of the inner box is further than this outside the outer. */
static inline bool
box_covers_within(Box outer, Box inner, double margin)
{
	return outer.xmin - inner.xmin <= margin &&
		   inner.xmax - outer.xmax <= margin &&
		   outer.ymin - inner.ymin <= margin &&
		   inner.ymax - outer.ymax <= margin;
}

/* The part of the filter that is left once the boxes are known to be near. */
static inline bool
box_filter_covers(BoxFilter filter, Box a, Box b, double distance)
{
	return (!filter.covers[0] ||
			box_covers_within(a, b, box_cover_margin(b, distance))) &&
		   (!filter.covers[1] ||
			box_covers_within(b, a, box_cover_margin(a, distance)));
}

/*
 * False only if the shapes cannot be in the relation under that distance,
 * which must not be negative.  Rounding is monotonic, so a gap that is at most
 * the distance is still so when rounded.
 */
static inline bool
box_filter_passes(BoxFilter filter, Box a, Box b, double distance)
{
	if (!filter.meet)
		return true;
	return a.xmin - b.xmax <= distance && b.xmin - a.xmax <= distance &&
		   a.ymin - b.ymax <= distance && b.ymin - a.ymax <= distance &&
		   box_filter_covers(filter, a, b, distance);
}

#endif /* DE9IM_BOX_FILTER_H */
