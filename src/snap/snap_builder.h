/*
 * snap_builder.h
 *	  Prepares a snapped shape from the original and its routes.
 */
#ifndef DE9IM_SNAP_BUILDER_H
#define DE9IM_SNAP_BUILDER_H

#include "snap/snap_collapse.h"

/* The only part of the plane in which a shape must be right. */
typedef struct SnapClip
{
	Box box;
	BoundaryRule rule; /* by which it must have a boundary outside the box */
} SnapClip;

/*
 * Returns the original if nothing moves.  With a clip, the result is right
 * only for relating to shapes inside the clip's box.
 */
extern Prepared *snap_build(const SnapSites *sites, int shape,
							const SnapRoutes *routes,
							const CollapsedEdges *collapsed,
							const SnapClip *clip);

#endif /* DE9IM_SNAP_BUILDER_H */
