/*
 * scale.h
 *	  Divides an axis into cells.
 *
 * The cell of a coordinate is computed with rounding, but never decreases as
 * the coordinate grows, and nothing more may be relied on.  The first and last
 * cells take all that lies beyond them.
 */
#ifndef DE9IM_SCALE_H
#define DE9IM_SCALE_H

#include "geometry/box.h"

typedef struct Scale
{
	double origin;
	double cells_per_unit;
	int cells;
} Scale;

/* False if the range is too short or too long to be divided. */
static inline bool
scale_make(double low, double high, int cells, Scale *scale)
{
	*scale = (Scale){low, cells / (high - low), cells};
	return isnormal(scale->cells_per_unit);
}

static inline int
scale_cell(Scale scale, double coordinate)
{
	const double cell = (coordinate - scale.origin) * scale.cells_per_unit;

	return (int) lesser(greater(cell, 0), scale.cells - 1);
}

/* Where doubles are coarse, it may fall outside that cell. */
static inline double
scale_middle(Scale scale, int cell)
{
	return scale.origin + (cell + 0.5) / scale.cells_per_unit;
}

#endif /* DE9IM_SCALE_H */
