/*
 * cell_set.h
 *	  A set of a matrix's cells, which selects a part of the plane.
 */
#ifndef DE9IM_CELL_SET_H
#define DE9IM_CELL_SET_H

#include "matrix/matrix.h"

typedef unsigned CellSet;

#define CELL_BIT(cell) ((CellSet) 1 << (cell))

#define CELLS_BEFORE_EE (CELL_BIT(CELL_EE) - 1)

/* The points of a that are not in b. */
#define CELLS_A_OUTSIDE_B (CELL_BIT(CELL_IE) | CELL_BIT(CELL_BE))

#endif /* DE9IM_CELL_SET_H */
