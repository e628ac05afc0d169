/*
 * enclosed_area.h
 *	  The area that the rings of invalid polygons are taken to mean.
 *
 * The results are valid polygons or multipolygons, which may be empty.  They
 * have no SRID, Z or M.
 */
#ifndef DE9IM_ENCLOSED_AREA_H
#define DE9IM_ENCLOSED_AREA_H

#include "prepared/prepared.h"

/* How rings get into the plane, if they are not there. */
typedef struct RingProjection
{
	/* Is given a polygon of one ring.  The result does not point into it. */
	Prepared *(*project)(void *context, const Shape *ring);
	void *context;
	double error; /* rings that only touch may come to overlap this far */
} RingProjection;

/*
 * A ring encloses all that it winds around.  A hole is taken from its own
 * shell, or is an area itself if it is wholly outside.  Parts are united.
 * The shape can be related, and the projection may be NULL.
 */
extern StoredShape enclosed_area(Host *host, const Shape *shape,
								 const RingProjection *projection);

/*
 * What a ring winds around more than once, or against its main direction.
 * Returns NO_SHAPE if holes or parts are misplaced outside such loops.
 */
extern StoredShape find_projected_loops(Host *host, const Shape *shape,
										const RingProjection *projection);
extern StoredShape find_loops(Host *host, const Shape *shape);

/* Where the shape's depth is above 0. */
extern StoredShape covered_area(Host *host, Prepared *shape);

/* About the width of a sliver: twice its signed area, over its perimeter. */
extern double mean_width(const Prepared *area);

#endif /* DE9IM_ENCLOSED_AREA_H */
