/*
 * spatial_index.h
 *	  Finds out whether indexes can search a source by box.
 */
#ifndef DE9IM_SPATIAL_INDEX_H
#define DE9IM_SPATIAL_INDEX_H

#include "check/layer/source.h"

/*
 * The operator "the boxes meet" if the table, or each of its partitions, has
 * an index for it on the geometry; else InvalidOid.
 */
extern Oid source_index_operator(const Source *source);

/* The planner's estimate, without regard to the filter. */
extern double source_estimate_rows(const Source *source);

#endif /* DE9IM_SPATIAL_INDEX_H */
