/*
 * overlay.h
 *	  Shapes and pictures made from two geodetic shapes.
 *
 * A snap is in metres, and counts as at least the least one.
 */
#ifndef DE9IM_SPHERE_OVERLAY_H
#define DE9IM_SPHERE_OVERLAY_H

#include "graph/overlay.h"

/* Like overlay_cells and overlay_each_cell, for the shapes as snapped. */
extern StoredShape sphere_overlay_cells(Host *host, Prepared *a, Prepared *b,
										BoundaryRule rule, double snap,
										CellSet cells);
extern void sphere_overlay_each_cell(Host *host, const Prepared *a,
									 const Prepared *b, double snap,
									 CellSet cells,
									 StoredShape parts[CELL_EE]);

/* Like store_snapped.  A shape that does not move gets no bytes. */
extern void sphere_store_snapped(Host *host, Prepared *a, Prepared *b,
								 double snap, StoredShape snapped[2]);

/*
 * Gives planar shapes with the topology of the snapped ones, and no frame.
 * Returns false if it finds no place outside both to open the sphere at.
 */
extern bool sphere_flatten_pair(Host *host, Prepared *a, Prepared *b,
								double snap, Prepared *flat[2]);

/* Like append_outline, for a window in longitude and latitude. */
extern size_t sphere_append_outline(Builder *builder, const Prepared *shape,
									Box window);

#endif /* DE9IM_SPHERE_OVERLAY_H */
