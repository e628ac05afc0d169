/*
 * depth_grid.h
 *	  A raster over a shape's area that settles most probes in one step.
 */
#ifndef DE9IM_DEPTH_GRID_H
#define DE9IM_DEPTH_GRID_H

#include "relate/point_locator.h"

/* Sets shape->grid, unless doubles are too coarse to divide the box. */
extern void grid_build(Host *host, Prepared *shape);

/* The vertex lies in the shape's area_box. */
extern PointLocation grid_probe(const Prepared *shape, Vertex vertex);

/* Finds the depth throughout a box, if that lies in a few clear cells. */
extern bool grid_probe_box(const struct Grid *grid, Box box, int *depth);

#endif /* DE9IM_DEPTH_GRID_H */
