/*
 * explain.h
 *	  What a spatial join tells EXPLAIN.
 */
#ifndef DE9IM_EXPLAIN_H
#define DE9IM_EXPLAIN_H

#include "nodes/extensible.h"

/* ExplainCustomScan. */
extern void join_explain(CustomScanState *node, List *ancestors,
						 struct ExplainState *explain);

#endif /* DE9IM_EXPLAIN_H */
