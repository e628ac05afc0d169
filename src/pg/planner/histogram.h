/*
 * histogram.h
 *	  Estimates from the histogram that PostGIS keeps of a geometry column.
 */
#ifndef DE9IM_HISTOGRAM_H
#define DE9IM_HISTOGRAM_H

#include "utils/selfuncs.h"

#include "geometry/box.h"

/* The share of a column that is in the box; false if it has no histogram. */
extern bool histogram_box_fraction(const VariableStatData *column, Box box,
								   Selectivity *fraction);

/*
 * The chance that a point of one column is within the distance, along both
 * axes, of a point of the other.  A column with no histogram is taken to be
 * spread like the other.  Returns 0 if neither has one.
 */
extern Selectivity histogram_near_fraction(const VariableStatData *a,
										   const VariableStatData *b,
										   double distance);

/*
 * The share of the pairs whose boxes are within the distance; false unless
 * both columns have a histogram.  It is no less than the guess, as far as the
 * columns cover the same ground.
 */
extern bool histogram_meeting_fraction(PlannerInfo *root,
									   const VariableStatData *a,
									   const VariableStatData *b,
									   double distance, Selectivity guess,
									   Selectivity *fraction);

#endif /* DE9IM_HISTOGRAM_H */
