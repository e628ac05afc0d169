/*
 * overlay.h
 *	  Assembles the part of the plane that lies in given cells of a matrix.
 */
#ifndef DE9IM_OVERLAY_H
#define DE9IM_OVERLAY_H

#include "prepared/prepared.h"
#include "geometry/builder.h"
#include "graph/cell_set.h"

/*
 * Returns the closure of the points in these cells, which must not include
 * EE: polygons, then the lines outside them, then the points outside both, as
 * the simplest type that holds them.  The structure is found exactly, and
 * crossings are rounded last.  It has a's SRID.
 *
 * Like all in this folder, it releases its working memory before it returns.
 */
extern StoredShape overlay_cells(Host *host, Prepared *a, Prepared *b,
								 BoundaryRule rule, CellSet cells);

/* The same for each of the cells, at little more than the cost of one. */
extern void overlay_each_cell(Host *host, Prepared *a, Prepared *b,
							  CellSet cells, StoredShape parts[CELL_EE]);

/*
 * Returns the bounded faces outside a shape's area, as a multipolygon.  The
 * shape may be a collection of areas that overlap, or come from prepare_paths.
 */
extern StoredShape overlay_gaps(Host *host, Prepared *shape);

#endif /* DE9IM_OVERLAY_H */
