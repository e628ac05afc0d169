/*
 * gap_strips.h
 *	  Traces the gaps of a planar layer, one strip after another if need be.
 */
#ifndef DE9IM_GAP_STRIPS_H
#define DE9IM_GAP_STRIPS_H

#include "graph/edge_sum.h"
#include "check/rules/pass.h"

/*
 * Whether a sum of the first rows has outgrown the memory, and strips can
 * help.
 */
extern bool gaps_need_strips(const Pass *pass, const EdgeSum *sum);

/* The gaps are in the context, and last until this returns. */
typedef void (*GapVisitor)(Pass *pass, StoredShapeList gaps,
						   MemoryContext context);

/* Gives the same gaps as the sum of all the rows would, some at a time. */
extern void trace_gaps_in_strips(Pass *pass, GapVisitor visit);

#endif /* DE9IM_GAP_STRIPS_H */
