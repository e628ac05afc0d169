/*
 * metric.h
 *	  Relates and measures shapes in the way that a check's layers call for.
 *
 * Shapes and boxes are in the layer's coordinates; a snap, a reach or a
 * distance is in the metric's unit.  Rules use distances in no other way.
 */
#ifndef DE9IM_METRIC_H
#define DE9IM_METRIC_H

#include "snap/condition.h"
#include "prepared/radius.h"
#include "valid/spike.h"
#include "sphere/dispatch.h"

typedef enum Metric
{
	METRIC_PLANE,  /* the coordinates' own unit */
	METRIC_LONLAT, /* metres, with edges that are straight in degrees */
	METRIC_SPHERE  /* metres, for geodetic shapes */
} Metric;

/* For planar functions, and so not for the sphere. */
static inline Radius
metric_radius(Metric metric, double length)
{
	return (Radius){length, metric == METRIC_LONLAT};
}

/* A finite box that holds every point within the distance of this one. */
extern Box metric_expand(Metric metric, Box box, double distance);

/* At most the distance between any shapes in the boxes. */
extern double metric_box_distance(Metric metric, Box a, Box b);

extern bool metric_holds(Host *host, Metric metric, SpatialCondition condition,
						 Prepared *a, Prepared *b, BoundaryRule rule);
extern Matrix metric_matrix(Host *host, Metric metric, Prepared *a,
							Prepared *b, BoundaryRule rule, double snap);

/* As overlay_cells on the snapped shapes.  The cells must lie in a. */
extern StoredShape metric_overlay(Host *host, Metric metric, Prepared *a,
								  Prepared *b, BoundaryRule rule, double snap,
								  CellSet cells);

/* As snap_to_itself; not for the sphere. */
extern Prepared *metric_snap_to_itself(Host *host, Metric metric,
									   Prepared *shape, double snap);

extern bool metric_within(Host *host, Metric metric, Prepared *a, Prepared *b,
						  double distance);

/* Infinite if it is above the limit. */
extern double metric_distance(Host *host, Metric metric, Prepared *a,
							  Prepared *b, double limit);

/* As directed_hausdorff. */
extern double metric_reach(Host *host, Metric metric, Prepared *part,
						   const Prepared *target);

/* As derive_area and derive_boundary. */
extern StoredShape metric_area(Host *host, Metric metric, Prepared *shape);
extern StoredShape metric_boundary(Host *host, Metric metric, Prepared *area);

extern const Ruler *metric_ruler(Metric metric);

#endif /* DE9IM_METRIC_H */
