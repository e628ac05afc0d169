/*
 * distinct_segments.h
 *	  Lines without the segments that they run along again.
 */
#ifndef DE9IM_DISTINCT_SEGMENTS_H
#define DE9IM_DISTINCT_SEGMENTS_H

#include "prepared/prepared.h"

/*
 * The same set of points with the same line ends, but each segment only once.
 * So a chain may start or stop where no line ends.  The shape has no area, and
 * the result points into it.  NULL if that would not halve the segments.
 */
extern Prepared *prepare_distinct_segments(Host *host, const Prepared *lines);

#endif /* DE9IM_DISTINCT_SEGMENTS_H */
