/*
 * exact_point.h
 *	  An exact point: a vertex, or the crossing of two segments.
 */
#ifndef DE9IM_EXACT_POINT_H
#define DE9IM_EXACT_POINT_H

#include <stddef.h>

#include "geometry/box.h"

typedef struct ExactPoint
{
	/*
	 * Each coordinate is either both of its bounds, or strictly between two
	 * neighbouring doubles.  So the box alone decides any comparison with a
	 * double c: x > c just if xmax > c, and x < c just if xmin < c.
	 */
	Box box;
	Vertex rounded; /* for display only */

	/* The crossing segments; NULL if both coordinates are doubles. */
	const Vertex *first;
	const Vertex *second;
} ExactPoint;

static inline ExactPoint
exact_point_of_vertex(Vertex vertex)
{
	return (ExactPoint){box_of_vertex(vertex), vertex, NULL, NULL};
}

static inline bool
exact_point_is(const ExactPoint *point, Vertex vertex)
{
	return point->first == NULL && vertex_equal(point->rounded, vertex);
}

/* The segments must cross, and outlive the point. */
extern ExactPoint exact_point_of_crossing(const Vertex first[2],
										  const Vertex second[2]);

/* As orient and vertex_compare, but for exact points. */
extern int exact_point_orient(const Vertex segment[2],
							  const ExactPoint *point);
extern int exact_point_compare(const ExactPoint *a, const ExactPoint *b);

#endif /* DE9IM_EXACT_POINT_H */
