/*
 * rounding.h
 *	  Makes the result of an overlay valid again, where rounding has spoilt it.
 */
#ifndef DE9IM_ROUNDING_H
#define DE9IM_ROUNDING_H

#include "geometry/builder.h"

/*
 * Each ring must have its area on the left, as an overlay's do.  Areas that
 * collapse are dropped, unless all do: then they remain as lines or a point.
 * Returns NO_SHAPE if the shape is valid as it is.
 *
 * Its working memory is left to the host.
 */
extern StoredShape repair_rounding(Host *host, const Shape *shape);

#endif /* DE9IM_ROUNDING_H */
