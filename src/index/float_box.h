/*
 * float_box.h
 *	  Boxes rounded to floats, as indexes, joins and statistics keep them.
 */
#ifndef DE9IM_FLOAT_BOX_H
#define DE9IM_FLOAT_BOX_H

#include <float.h>

#include "geometry/box.h"

/* Holds a box that is already rounded in half the space, and loses nothing. */
typedef struct FloatBox
{
	float xmin;
	float ymin;
	float xmax;
	float ymax;
} FloatBox;

static inline FloatBox
narrow_box(Box box)
{
	return (FloatBox){(float) box.xmin, (float) box.ymin, (float) box.xmax,
					  (float) box.ymax};
}

static inline Box
widen_box(FloatBox box)
{
	return (Box){box.xmin, box.ymin, box.xmax, box.ymax};
}

/* Whether it would lose nothing.  It must be within the range of floats. */
static inline bool
box_is_rounded(Box box)
{
	const Box rounded = widen_box(narrow_box(box));

	return box_covers(rounded, box) && box_covers(box, rounded);
}

/*
 * A box that reaches the end of the floats may stand for a shape that has no
 * true box.  Any other is the very box that PostGIS's operators compare.
 */
static inline bool
box_is_bounded(Box box)
{
	return box.xmin > -FLT_MAX && box.ymin > -FLT_MAX && box.xmax < FLT_MAX &&
		   box.ymax < FLT_MAX;
}

#endif /* DE9IM_FLOAT_BOX_H */
