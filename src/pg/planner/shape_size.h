/*
 * shape_size.h
 *	  The typical size of the shapes in a column, from a few of its rows.
 */
#ifndef DE9IM_SHAPE_SIZE_H
#define DE9IM_SHAPE_SIZE_H

#include "utils/selfuncs.h"

/* The mean sides of their boxes. */
typedef struct ShapeSize
{
	double width;
	double height;
} ShapeSize;

/*
 * Returns false unless it is a column of a table, or of its partitions, in
 * which some shape was found.  The user must be allowed to read every row.
 */
extern bool sample_shape_size(PlannerInfo *root,
							  const VariableStatData *column, ShapeSize *size);

#endif /* DE9IM_SHAPE_SIZE_H */
