/*
 * snap_crossings.h
 *	  Finds the crossings that a third segment passes close to.
 */
#ifndef DE9IM_SNAP_CROSSINGS_H
#define DE9IM_SNAP_CROSSINGS_H

#include "snap/snap_sites.h"

/* Adds them, rounded, as near vertices. */
extern void snap_find_crossings(SnapSites *sites);

#endif /* DE9IM_SNAP_CROSSINGS_H */
