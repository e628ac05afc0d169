/*
 * restore.h
 *	  Gives a rebuilt area back what the graph does not carry.
 */
#ifndef DE9IM_RESTORE_H
#define DE9IM_RESTORE_H

#include "prepared/prepared.h"

/*
 * The original is an area with a vertex, and the rebuilt shape is polygons
 * without Z, M or repeated vertices.  The result has the rebuilt shape's
 * rings, and of the original:
 *
 * - its SRID, and its type unless that cannot hold the result;
 * - the order of its parts and rings, and each ring's start and direction;
 * - the Z, M and repeats of each vertex that is still there.  A new vertex
 *	 takes Z and M from the vertex that it replaces, or from the nearest edge;
 * - each arc whose chords are all still there;
 * - the lines and points of a collection.
 */
extern StoredShape restore_shape(Host *host, const Shape *original,
								 const Shape *rebuilt);

/* How an area's arcs are to match those of its neighbours. */
typedef struct ArcMatching
{
	/* New edges that are the chords of an arc of these become that arc. */
	const Shape *lenders;
	size_t lender_count;

	/* An arc with one of these points inside it stays as chords.  Or NULL. */
	const Prepared *cuts;
} ArcMatching;

/* The type changes if it cannot hold an arc that is lent. */
extern StoredShape restore_shape_matching(Host *host, const Shape *original,
										  const Shape *rebuilt,
										  ArcMatching matching);

/* The type that restore_shape gives a result of several polygons. */
extern ShapeType type_with_parts(ShapeType original);

#endif /* DE9IM_RESTORE_H */
