/*
 * gaps.h
 *	  Finds the faces of the sphere that geodetic areas leave uncovered.
 */
#ifndef DE9IM_SPHERE_GAPS_H
#define DE9IM_SPHERE_GAPS_H

#include "graph/edge_sum.h"
#include "sphere/chart.h"

/* Start it as {{host}}.  The host must last until the faces are found. */
typedef struct AreaCover
{
	EdgeSum edges;
	int depth; /* how many areas cover one fixed point of the sphere */
} AreaCover;

extern void sphere_cover_add(AreaCover *cover, const Prepared *area);

/*
 * The uncovered faces under a snap, but for the outside: one that is over half
 * of the sphere.  They are from the cover's host, and the cover is freed.
 */
extern StoredShapeList sphere_cover_gaps(Host *host, AreaCover *cover,
										 int32_t srid, double snap);

/* The snapped cover in a chart; NULL, with no chart, if it has no edge. */
extern Prepared *sphere_cover_chart(Host *host, AreaCover *cover, int32_t srid,
									double snap, Chart *chart);

#endif /* DE9IM_SPHERE_GAPS_H */
