/*
 * recheck.h
 *	  Checks again only where layers were edited, like ArcGIS's validation of
 *	  dirty areas.
 */
#ifndef DE9IM_RECHECK_H
#define DE9IM_RECHECK_H

#include "check/check.h"
#include "check/rules/fault_list.h"

typedef struct RecheckRequest
{
	/*
	 * From the last run.  With PROFILE_UNKNOWN, the first rows stand for each
	 * layer; that finds new faults, but cannot update stored ones exactly.
	 */
	int64 profile;

	/* The box of each old and new row of both layers, or else WHOLE_PLANE. */
	const Box *dirty;
	size_t dirty_count;

	/* At least the stored faults whose extents meet a dirty box. */
	const FaultScope *stored;
	size_t stored_count;
} RecheckRequest;

typedef struct Recheck
{
	CheckSummary summary; /* its counts are of the rows that were read */

	/* Its faults then replace all stored ones, and the region is the plane. */
	bool is_full;

	/* These meet each superseded fault, and cover each row that was judged. */
	const Box *regions;
	size_t region_count;

	/* These two are not set if it is full. */
	BoxSet edited; /* the dirty boxes, with the check's margin */
	FaultSelection selection;
} Recheck;

/*
 * Adds faults to the store, as check_execute does.  Together with the stored
 * ones that they do not supersede, they are those of a full check.
 */
extern Recheck *check_recheck(const Check *check,
							  const RecheckRequest *request,
							  Tuplestorestate *store, TupleDesc columns);

/* For a fault with no anchor, give EMPTY_BOX. */
static inline bool
recheck_supersedes(const Recheck *recheck, Box anchor)
{
	return recheck->is_full ||
		   fault_selection_has(&recheck->selection, anchor);
}

#endif /* DE9IM_RECHECK_H */
