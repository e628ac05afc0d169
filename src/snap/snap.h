/*
 * snap.h
 *	  Makes what is within a distance coincide, for the exact engine to relate.
 *
 * docs/snap.md states what is promised.  The snap is finite and not negative.
 * A result is the original if nothing moves; otherwise it is from the host,
 * and independent of the original.  An area's collapsed parts are lines and
 * points of it, and its rings may touch themselves, or be paths.
 */
#ifndef DE9IM_SNAP_H
#define DE9IM_SNAP_H

#include "prepared/prepared.h"

extern void snap_pair(Host *host, Prepared *a, Prepared *b, double snap,
					  Prepared *snapped[2]);

/*
 * The same, but only at the vertices and crossings in the window.  Each touch
 * there becomes a shared vertex, so that it survives a change of coordinates.
 */
extern void snap_pair_in_window(Host *host, Prepared *a, Prepared *b,
								double snap, Box window, Prepared *snapped[2]);

/*
 * Like snap_pair, at a cost that does not grow with b, which may be right only
 * around a.  They are fit to be related to each other under this rule, and for
 * an overlay of the cells that lie in a, but not to be measured.
 */
extern void snap_pair_around(Host *host, Prepared *a, Prepared *b, double snap,
							 BoundaryRule rule, Prepared *snapped[2]);

/* The same, around whichever is the smaller. */
extern void snap_pair_locally(Host *host, Prepared *a, Prepared *b,
							  double snap, BoundaryRule rule,
							  Prepared *snapped[2]);

/* Snaps all of a shape's members, or paths, to each other. */
extern Prepared *snap_to_itself(Host *host, Prepared *shape, double snap);

/*
 * As snap_pair_around and snap_to_itself, for longitude and latitude.  What is
 * near is decided in metres at each place.
 */
extern void snap_pair_in_metres(Host *host, Prepared *a, Prepared *b,
								double metres, BoundaryRule rule,
								Prepared *snapped[2]);
extern Prepared *snap_to_itself_in_metres(Host *host, Prepared *shape,
										  double metres);

static inline void
snapped_free(Prepared *snapped, const Prepared *original)
{
	if (snapped != original)
		prepared_free(snapped);
}

#endif /* DE9IM_SNAP_H */
