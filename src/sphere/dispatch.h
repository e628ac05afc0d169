/*
 * dispatch.h
 *	  The entry points that take shapes in the plane and on the sphere alike.
 *
 * Each is its planar namesake for planar shapes.  Two shapes must have the
 * same tagged SRID.
 */
#ifndef DE9IM_DISPATCH_H
#define DE9IM_DISPATCH_H

#include "measure/shape_distance.h"
#include "sphere/bounds.h"
#include "sphere/overlay.h"
#include "sphere/prepare.h"
#include "sphere/proximity.h"
#include "sphere/relate.h"
#include "sphere/validate.h"

static inline bool
any_shape_compute_box(Host *host, const Shape *shape, Box *box,
					  ShapeError *fault)
{
	return shape->geodetic ? sphere_compute_box(host, shape, box, fault)
						   : shape_compute_box(shape, box, fault);
}

static inline Prepared *
prepare_any_shape(Host *host, const Shape *shape, ShapeError *fault)
{
	return shape->geodetic ? sphere_prepare(host, shape, fault)
						   : prepare_shape(host, shape, fault);
}

/* For a shape that can be related. */
static inline Prepared *
prepare_any_stored(Host *host, StoredShape stored)
{
	const Shape shape = stored_shape_view(stored);
	ShapeError fault;

	return prepare_any_shape(host, &shape, &fault);
}

static inline bool
any_condition_holds(Host *host, SpatialCondition condition, Prepared *a,
					Prepared *b, BoundaryRule rule)
{
	return srid_is_geodetic(a->srid)
			   ? sphere_condition_holds(host, condition, a, b, rule)
			   : condition_holds(host, condition, a, b, rule);
}

static inline Matrix
any_matrix(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
		   double snap)
{
	return srid_is_geodetic(a->srid) ? sphere_matrix(host, a, b, rule, snap)
									 : snapped_matrix(host, a, b, rule, snap);
}

static inline double
any_shapes_distance(Host *host, Prepared *a, Prepared *b)
{
	return srid_is_geodetic(a->srid) ? sphere_distance(host, a, b)
									 : shapes_distance(host, a, b);
}

static inline ValidityFaultList
any_validate_shape(Host *host, const Shape *shape, Prepared *prepared,
				   size_t limit)
{
	return shape->geodetic ? sphere_validate(host, shape, prepared, limit)
						   : validate_shape(host, shape, prepared, limit);
}

#endif /* DE9IM_DISPATCH_H */
