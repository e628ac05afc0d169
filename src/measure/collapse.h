/*
 * collapse.h
 *	  Tells whether a shape is too small or too thin for a cluster tolerance.
 */
#ifndef DE9IM_COLLAPSE_H
#define DE9IM_COLLAPSE_H

#include "prepared/radius.h"

/*
 * Whether each line fits in a box whose diagonal is less than the tolerance.
 */
extern bool lines_collapse(const Prepared *lines, Radius tolerance);

/* Whether the area, which has no segment inside it, is nowhere so wide. */
extern bool area_collapses(Host *host, Prepared *area, Radius tolerance);

#endif /* DE9IM_COLLAPSE_H */
