/*
 * lookup.h
 *	  A scan that indexes its table in memory when it is repeated often.
 *
 * A correlated subquery is a nested loop that the planner cannot turn into a
 * join.  The lookup node stands above the subquery's ordinary scan, and at
 * first passes its rows on.  Once the rescans have cost more than reading the
 * table would, it builds a packed Hilbert R-tree of the rows' TIDs, and
 * searches that instead: the rule of the ski-rental problem.
 *
 * Planning is in lookup_plan.c, and execution in lookup_scan.c.
 */
#ifndef DE9IM_LOOKUP_H
#define DE9IM_LOOKUP_H

#include "nodes/extensible.h"

#define LOOKUP_NODE_NAME "de9im Lookup"

/* An entry, its share of the tree, and the room to sort it. */
#define LOOKUP_BYTES_PER_ROW 100

/* The plan's custom_private holds integers; custom_exprs, its conditions. */
typedef enum LookupSetting
{
	LOOKUP_CLAUSE,	 /* the place of the spatial one among the conditions */
	LOOKUP_KEY,		 /* which of its shapes is the table's column */
	LOOKUP_ROWS,	 /* the estimated size of the table */
	LOOKUP_HAS_INDEX /* whether the ordinary scan uses one */
} LookupSetting;

extern const CustomScanMethods lookup_plan_methods;

/* Its one child is the ordinary scan, with the same columns. */
extern bool path_is_lookup(const Path *path);

/*
 * Whether a parameter comes from the row of an enclosing query.  The context
 * is the PlannerInfo.
 */
extern bool is_correlated(Node *node, void *context);

/* Hooks into the planner. */
extern void lookup_register(void);

#endif /* DE9IM_LOOKUP_H */
