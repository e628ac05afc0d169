/*
 * metric.h
 *	  What coordinates mean: how shapes in them are related and measured.
 *
 * Shapes and boxes are in coordinates; a snap, a distance or a reach is in the
 * metric's unit.  Code that has a Metric should call its members and read its
 * traits, and not ask which one it has.
 *
 * "Adding a metric" in CONTRIBUTING.md lists what a new one must touch, and
 * the code that still tells the globe by its SRID.
 */
#ifndef DE9IM_METRIC_H
#define DE9IM_METRIC_H

#include "prepared/radius.h"
#include "snap/condition.h"
#include "graph/overlay.h"
#include "measure/shared_edges.h"
#include "valid/spike.h"
#include "valid/validate.h"
#include "sphere/gaps.h"

typedef struct Metric
{
	/*
	 * Edges are straight in the coordinates.  Planar algorithms then apply as
	 * they are, and a shape's box covers the boxes of all that it covers.
	 */
	bool has_straight_edges;

	/* Coordinates are degrees, and the unit is the metre. */
	bool in_metres;

	double coordinate_length; /* about the most that a coordinate's unit is */
	double least_snap;		  /* a smaller snap counts as this */
	Box range;				  /* a shape that leaves it is meaningless */
	const Ruler *ruler;		  /* for find_spikes */

	/* As shape_compute_box, prepare_shape and validate_shape. */
	bool (*compute_box)(Host *host, const Shape *shape, Box *box,
						ShapeError *fault);
	Prepared *(*prepare)(Host *host, const Shape *shape, ShapeError *fault);
	ValidityFaultList (*validate)(Host *host, const Shape *shape,
								  Prepared *prepared, size_t limit);

	/* As their namesakes in valid/.  The shape can be related. */
	StoredShape (*make_valid)(Host *host, const Shape *shape);
	StoredShape (*find_loops)(Host *host, const Shape *shape);
	StoredShape (*repair_rounding)(Host *host, const Shape *shape);

	/* A finite box that holds every point within the distance of this one. */
	Box (*expand)(Box box, double distance);

	/* A lower bound on the distance between any shapes in the boxes. */
	double (*box_distance)(Box a, Box b);

	/* As condition_holds and snapped_matrix. */
	bool (*holds)(Host *host, SpatialCondition condition, Prepared *a,
				  Prepared *b, BoundaryRule rule);
	Matrix (*matrix)(Host *host, Prepared *a, Prepared *b, BoundaryRule rule,
					 double snap);

	/* False if either shape is empty. */
	bool (*within)(Host *host, Prepared *a, Prepared *b, double distance);

	/*
	 * The least distance for which that holds, or infinity if it is above the
	 * limit.  Neither shape is empty.
	 */
	double (*distance)(Host *host, Prepared *a, Prepared *b, double limit);

	/* As directed_hausdorff. */
	double (*reach)(Host *host, Prepared *part, const Prepared *target);

	/* As overlay_cells on the snapped shapes.  The cells must lie in a. */
	StoredShape (*overlay)(Host *host, Prepared *a, Prepared *b,
						   BoundaryRule rule, double snap, CellSet cells);

	/* As derive_area, derive_boundary and append_outline. */
	StoredShape (*area)(Host *host, Prepared *shape);
	StoredShape (*boundary)(Host *host, Prepared *area);
	size_t (*append_outline)(Builder *builder, const Prepared *shape,
							 Box window);

	/*
	 * As sphere_cover_add, sphere_cover_gaps and sphere_cover_chart.  Only
	 * curved edges need the chart.
	 */
	void (*cover_add)(AreaCover *cover, const Prepared *area);
	StoredShapeList (*cover_gaps)(Host *host, AreaCover *cover, int32_t srid,
								  double snap);
	Prepared *(*cover_outline)(Host *host, AreaCover *cover, int32_t srid,
							   double snap, Chart *chart);

	/* Only for straight edges; otherwise NULL. */
	Prepared *(*snap_to_itself)(Host *host, Prepared *shape, double snap);

	/* Only for curved edges.  The chart shows all within the focus's snap. */
	Chart (*chart_around)(Host *host, const Prepared *focus, double snap);
	Chart (*chart_at)(Host *host, int32_t srid, Vertex focus, double snap);

	/*
	 * Checks use none of the rest, so it is NULL unless metric_of can return
	 * the metric.  The next three are as their namesakes in sphere/overlay.h.
	 */
	Matrix (*overlay_each_cell)(Host *host, Prepared *a, Prepared *b,
								double snap, CellSet cells,
								StoredShape parts[CELL_EE]);
	void (*store_snapped)(Host *host, Prepared *a, Prepared *b, double snap,
						  StoredShape snapped[2]);
	bool (*flatten_pair)(Host *host, Prepared *a, Prepared *b, double snap,
						 Prepared *flat[2]);

	/* As shared_measure. */
	double (*shared_measure)(Host *host, Prepared *a, Prepared *b,
							 SharedPart part, double snap);

	/*
	 * The box_distance of each box of a node, or infinity for an empty one.
	 * All the boxes are rounded to floats.
	 */
	void (*node_distances)(const Box *from, const BoxNode *node,
						   double distances[BOXTREE_FANOUT]);
} Metric;

extern const Metric plane_metric;  /* in the coordinates' own unit */
extern const Metric lonlat_metric; /* metres, with edges straight in degrees */
extern const Metric globe_metric;  /* metres, with great circles for edges */

/* The metric of shapes with this tagged SRID. */
static inline const Metric *
metric_of(int32_t srid)
{
	return srid_is_geodetic(srid) ? &globe_metric : &plane_metric;
}

/* The same, where a user may ask for metres on longitude and latitude. */
static inline const Metric *
metric_for_units(int32_t srid, bool in_metres)
{
	return in_metres && !srid_is_geodetic(srid) ? &lonlat_metric
												: metric_of(srid);
}

static inline const Metric *
metric_of_shape(const Shape *shape)
{
	return metric_of(shape_tagged_srid(shape));
}

static inline Prepared *
prepare_any_shape(Host *host, const Shape *shape, ShapeError *fault)
{
	return metric_of_shape(shape)->prepare(host, shape, fault);
}

/* For a shape that can be related. */
static inline Prepared *
prepare_any_stored(Host *host, StoredShape stored)
{
	const Shape shape = stored_shape_view(stored);
	ShapeError fault;

	return prepare_any_shape(host, &shape, &fault);
}

/* The shapes have the same tagged SRID. */
static inline bool
any_condition_holds(Host *host, SpatialCondition condition, Prepared *a,
					Prepared *b, BoundaryRule rule)
{
	return metric_of(a->srid)->holds(host, condition, a, b, rule);
}

/* A length, for a planar algorithm in a metric with straight edges. */
static inline Radius
metric_radius(const Metric *metric, double length)
{
	return (Radius){length, metric->in_metres};
}

#endif /* DE9IM_METRIC_H */
