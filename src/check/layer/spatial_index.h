/*
 * spatial_index.h
 *	  Finds out whether indexes can search a source by box.
 */
#ifndef DE9IM_SPATIAL_INDEX_H
#define DE9IM_SPATIAL_INDEX_H

#include "access/skey.h"
#include "utils/relcache.h"

#include "check/layer/source.h"

/*
 * Opens an index by which one of the source's tables can be searched, and
 * fills in the key for that, but for its argument.  NULL if there is none.
 */
extern Relation table_spatial_index(Relation table, const Source *source,
									ScanKey key);

/* Whether each of its tables has one. */
extern bool source_is_indexed(const Source *source);

/* The planner's estimate, without regard to the filter. */
extern double source_estimate_rows(const Source *source);

#endif /* DE9IM_SPATIAL_INDEX_H */
