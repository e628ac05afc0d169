/*
 * pair.h
 *	  Tests the probe row against one candidate: the refine step.
 */
#ifndef DE9IM_PAIR_H
#define DE9IM_PAIR_H

#include "pg/join/state.h"

extern void pair_init(SpatialJoin *join);

/* Fills the scan tuple.  A side that has no row is all NULLs. */
extern void pair_form(SpatialJoin *join, bool has_probe_row,
					  const BuildRow *build_row);

/*
 * Leaves the pair in the scan tuple if it meets all the join's conditions. The
 * row must be loaded.
 */
extern bool pair_matches(SpatialJoin *join, BuildRow *row);

/*
 * Raises the error that a plain plan would if a row of another SRID, however
 * far from the probe row, passes the conditions before the spatial one.
 */
extern void pair_check_srids(SpatialJoin *join);

#endif /* DE9IM_PAIR_H */
