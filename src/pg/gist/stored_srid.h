/*
 * stored_srid.h
 *	  The SRID of the rows that an index holds.
 */
#ifndef DE9IM_STORED_SRID_H
#define DE9IM_STORED_SRID_H

#include "utils/relcache.h"

/*
 * Finds the tagged SRID of one shape in a column of the index, counted from 0.
 * Returns false if all are NULL or empty.  It checks no privilege.
 */
extern bool index_stored_srid(Relation index, int column, int32 *srid);

#endif /* DE9IM_STORED_SRID_H */
