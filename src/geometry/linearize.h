/*
 * linearize.h
 *	  Turns curves and surfaces into lines and polygons.
 */
#ifndef DE9IM_LINEARIZE_H
#define DE9IM_LINEARIZE_H

#include "geometry/builder.h"

/*
 * Returns the linear twin of a shape that shape_compute_box accepts, without Z
 * or M.  Arcs become chords; a TIN or POLYHEDRALSURFACE becomes a collection
 * of its faces.
 */
extern StoredShape linearize_shape(Host *host, const Shape *shape);

/* Writes that twin as the builder's next element. */
extern void linearize_into(Builder *builder, const Shape *shape);

#endif /* DE9IM_LINEARIZE_H */
