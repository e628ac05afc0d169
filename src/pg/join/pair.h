/*
 * pair.h
 *	  Tests the probe row against one candidate: the refine step.
 */
#ifndef DE9IM_PAIR_H
#define DE9IM_PAIR_H

#include "pg/join/state.h"

extern void pair_init(SpatialJoin *join);

/* Fills the scan tuple.  A side that has no row is all NULLs. */
extern void pair_form(SpatialJoin *join, bool has_probe_row,
					  const BuildRow *build_row);

/*
 * Leaves the pair in the scan tuple if it meets all the join's conditions. The
 * row must be loaded, unless the shapes are known to be related.
 */
extern bool pair_matches(SpatialJoin *join, BuildRow *row, bool is_related);

/* What the row's signature, if it has one, says of the spatial condition. */
static inline Verdict
pair_verdict_by_signature(const SpatialJoin *join, const BuildRow *row)
{
	const OuterRow *outer = &join->outer;
	Region region;

	if (row->signature == NULL || outer->prepared != &outer->point ||
		outer->key.distance != 0 || outer->key.srid != row->srid)
		return VERDICT_UNSURE;
	region = signature_locate(row->signature, row->window,
							  outer->point.only_point.at);
	return region == BOUNDARY ? VERDICT_UNSURE : join->point_verdicts[region];
}

/*
 * Raises the error that a plain plan would if a row of another SRID, however
 * far from the probe row, passes the conditions before the spatial one.
 */
extern void pair_check_srids(SpatialJoin *join);

#endif /* DE9IM_PAIR_H */
