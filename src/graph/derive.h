/*
 * derive.h
 *	  Shapes made from other shapes.  None has Z, M or curves.
 *
 * Only derive_copy may be given a shape with curves.
 */
#ifndef DE9IM_DERIVE_H
#define DE9IM_DERIVE_H

#include "prepared/prepared.h"
#include "geometry/builder.h"

#define NO_SHAPE ((StoredShape){NULL, 0})

extern StoredShape derive_point(Host *host, int32_t srid, Vertex vertex);
extern StoredShape derive_copy(Host *host, const Shape *shape);

/* The box as a polygon, with another as its hole unless that is empty. */
extern StoredShape derive_box(Host *host, int32_t srid, Box shell, Box hole);

/* One point, line or polygon of the shape. */
extern StoredShape derive_element(Host *host, int32_t srid, const Shape *shape,
								  const Element *element);

/* One or more of those, as the simplest type that holds them. */
extern StoredShape derive_elements(Host *host, const Shape *shape,
								   const Element *elements, size_t count);

/* What the shape has in a box. */
extern StoredShape derive_clipped(Host *host, Prepared *shape, Box box);

/* Takes over the shape, and drops its lines and points if it has areas. */
extern StoredShape keep_only_areas(Host *host, StoredShape whole);

/* The union of a shape's areas, without its lines and points. */
extern StoredShape derive_area(Host *host, Prepared *shape);

/* The rings around the area, as lines. */
extern StoredShape derive_boundary(Host *host, Prepared *area);

/* The ends of the lines, a closed line's too. */
extern StoredShape derive_ends(Host *host, const Prepared *lines);

/* The members of at least this dimension; NO_SHAPE if there are none. */
extern StoredShape derive_at_least(Host *host, const Shape *shape,
								   int dimension);

#endif /* DE9IM_DERIVE_H */
