/*
 * operands.h
 *	  From the first two arguments of a call to prepared shapes.
 */
#ifndef DE9IM_OPERANDS_H
#define DE9IM_OPERANDS_H

#include "snap/condition.h"
#include "pg/cache/call_site.h"

/* Not to be copied. */
typedef struct Operands
{
	Prepared *shapes[2];
	ContextHost memory; /* for the work of this call */
	Prepared points[2]; /* storage, since a point is not worth keeping */
} Operands;

/*
 * Raises an error unless the two shapes can be related.  If a condition is
 * given, may instead return false when their boxes show that it does not hold;
 * its distance must have been checked.
 */
extern bool operands_fetch(FunctionCallInfo fcinfo,
						   const SpatialCondition *condition,
						   Operands *operands);

/*
 * For a test that another engine can make.  Returns false if the boxes are
 * over the distance apart.  It raises no error: the shapes are NULL unless
 * both are finite and not empty, in the same plane or on WGS 84.
 */
extern bool operands_fetch_ordinary(FunctionCallInfo fcinfo, double distance,
									Operands *operands);

#endif /* DE9IM_OPERANDS_H */
