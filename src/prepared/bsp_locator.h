/*
 * bsp_locator.h
 *	  Locates a point in a shape that has a SegmentBsp.
 */
#ifndef DE9IM_BSP_LOCATOR_H
#define DE9IM_BSP_LOCATOR_H

#include "prepared/ray_crossing.h"

/* The same answer as an endless ray's. */
extern PointLocation bsp_locate(Host *host, Prepared *shape, Vertex vertex);

#endif /* DE9IM_BSP_LOCATOR_H */
