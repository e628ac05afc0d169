/*
 * depth_grid.h
 *	  A raster over a shape's area that locates most points in one step.
 */
#ifndef DE9IM_DEPTH_GRID_H
#define DE9IM_DEPTH_GRID_H

#include "prepared/ray_crossing.h"

/* Sets shape->grid, unless doubles are too coarse to divide the box. */
extern void depth_grid_build(Host *host, Prepared *shape);

/* The vertex lies in the shape's area_box. */
extern PointLocation depth_grid_locate(const Prepared *shape, Vertex vertex);

/* Finds the depth throughout a box, if that lies in a few clear cells. */
extern bool depth_grid_locate_box(const struct DepthGrid *grid, Box box,
								  int *depth);

#endif /* DE9IM_DEPTH_GRID_H */
