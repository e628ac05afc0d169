/*
 * plane.h
 *	  What the plane shares with other metrics that have straight edges.
 */
#ifndef DE9IM_PLANE_H
#define DE9IM_PLANE_H

#include "metric/metric.h"

/* As snap_pair_around. */
typedef void (*SnapAround)(Host *host, Prepared *a, Prepared *b, double snap,
						   BoundaryRule rule, Prepared *snapped[2]);

extern bool plane_compute_box(Host *host, const Shape *shape, Box *box,
							  ShapeError *fault);
extern StoredShape overlay_snapped(Host *host, Prepared *a, Prepared *b,
								   BoundaryRule rule, double snap,
								   CellSet cells, SnapAround snap_around);

extern void plane_cover_add(AreaCover *cover, const Prepared *area);

/* As Metric.cover_gaps, given the cover's snapped outline. */
extern StoredShapeList gaps_in_outline(Host *host, AreaCover *cover,
									   int32_t srid, Prepared *outline);

#endif /* DE9IM_PLANE_H */
