/*
 * grid.h
 *	  A raster over a shape's area that settles most probes in one step.
 */
#ifndef DE9IM_GRID_H
#define DE9IM_GRID_H

#include "engine/probe.h"

/* Sets shape->grid, unless doubles are too coarse to divide the box. */
extern void grid_build(Host *host, Prepared *shape);

/* The vertex lies in the shape's area_box. */
extern Probe grid_probe(const Prepared *shape, Vertex vertex);

#endif /* DE9IM_GRID_H */
