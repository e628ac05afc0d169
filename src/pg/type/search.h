/*
 * search.h
 *	  What a search does with shapes that cannot be related.
 *
 * An index shows a search only the pairs that pass the box filter.  So that
 * all plans agree, a pair that fails the filter does not match, whatever its
 * SRIDs and coordinates; a pair that passes raises an error if it cannot be
 * related.
 */
#ifndef DE9IM_SEARCH_H
#define DE9IM_SEARCH_H

#include "relate/box_filter.h"
#include "pg/type/datum.h"

/*
 * Like datum_get_header, but a shape that has a NaN or an infinity, and no
 * finite box stored, gets the box of its finite vertices and is flagged.
 */
extern ShapeHeader search_get_header(Datum shape, bool *not_finite);

/*
 * For a pair whose SRIDs differ, or of which one cannot be prepared.  Raises
 * an error that shows the shapes if the pair passes the filter.  Returns if it
 * does not, and so is no match.
 */
extern void search_reject_pair(BoxFilter filter, Datum a, Datum b,
							   double distance);

/* A search that passes over such a pair should say so, once. */
extern void search_warn_of_srids(int32 srid_a, int32 srid_b);
extern void search_warn_not_finite(Datum shape);

#endif /* DE9IM_SEARCH_H */
