/*
 * extents.h
 *	  Finds the stored faults of a watched rule that an edit may have changed.
 */
#ifndef DE9IM_EXTENTS_H
#define DE9IM_EXTENTS_H

#include "check/recheck.h"
#include "saved/catalog/rule_catalog.h"

/*
 * Those whose extents meet a box, and perhaps others.  The rows have fault_id,
 * fingerprint, accepted, anchor and extent.
 */
extern SPITupleTable *extents_search(const RuleCatalog *catalog,
									 const char *rule_name, const Box *boxes,
									 size_t count);

extern FaultScope extents_scope(const SPITupleTable *rows, uint64 row);

/* The value of the indexed column, for a fault with this extent. */
extern Datum extents_bounds(Box extent);

#endif /* DE9IM_EXTENTS_H */
