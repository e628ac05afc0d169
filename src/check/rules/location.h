/*
 * location.h
 *	  Finds where a fault is, and leaves out what the tolerance forgives.
 */
#ifndef DE9IM_LOCATION_H
#define DE9IM_LOCATION_H

#include "graph/overlay.h"
#include "check/rules/pass.h"

/* What the snapped shapes have in these cells; NO_SHAPE if that is nothing. */
extern StoredShape locate_cells(Pass *pass, Prepared *a, Prepared *b,
								CellSet cells);

#define NO_REACH (-1.0)

/* The reach of a part of a fault, or NO_REACH. */
typedef double (*ReachMeasure)(void *context, Prepared *part);

/* Drops the parts of a measured fault's location that reach less far. */
extern void trim_location(Pass *pass, Fault *fault, ReachMeasure measure,
						  void *context);

#endif /* DE9IM_LOCATION_H */
