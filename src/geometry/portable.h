/*
 * portable.h
 *	  Finds structures that we can read but that are unsafe to give PostGIS.
 */
#ifndef DE9IM_PORTABLE_H
#define DE9IM_PORTABLE_H

#include "geometry/shape.h"

/* If not, the reason is a lower-case phrase in static storage. */
extern bool shape_is_portable(const Shape *shape, const char **reason);

#endif /* DE9IM_PORTABLE_H */
