/*
 * gaps.h
 *	  The rule that a layer's areas enclose no ground that they do not cover.
 */
#ifndef DE9IM_GAPS_H
#define DE9IM_GAPS_H

#include "check/rules/pass.h"

/*
 * Steps through the rows, and returns all the gaps between them and the extra
 * area, which may be NULL.  They are snapped, but not yet measured against the
 * tolerance.  The result lasts for the pass.
 */
extern StoredShapeList trace_gaps(Pass *pass, const Prepared *extra_area);

/* The rows along it are each listed once. */
extern void report_crack(Pass *pass, StoredShape location, RowList sides);

/*
 * Notes that the next narrow gaps lie in this box of narrow ground, and depend
 * on the rows around all of it.  False if a re-check has no need of them.
 */
extern bool depend_on_narrow_ground(Pass *pass, Box ground);

#endif /* DE9IM_GAPS_H */
