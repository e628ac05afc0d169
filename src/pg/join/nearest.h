/*
 * nearest.h
 *	  A scan that gives a table's rows in the order of their distances.
 *
 * It is offered for ORDER BY distance with a LIMIT, as a path that is sorted
 * by that key.  So ties, further sort keys, joins and partitions are left to
 * PostgreSQL's own nodes.  One shape of the distance is the row's key; the
 * other is the target, which is fixed during a search.
 *
 * This is Hjaltason and Samet's distance browsing.  A source gives candidates,
 * each a TID with a lower bound on its distance.  They are fetched, tested and
 * measured, and wait in a queue until no bound is less.  There are three
 * sources:
 *
 *	 nearest_index.c	an ordered scan of a GiST index
 *	 nearest_pass.c		passes over the table's ordinary scan, the node's child
 *	 nearest_table.c	an R-tree of the rows' boxes, built during the query
 *
 * A subquery is planned with no knowledge of how often it will run, so the
 * node chooses as it goes.  It begins with the index, or else the ordinary
 * scan, and builds the R-tree once searches have cost as much as that will.
 * If the conditions reject too many candidates, the search falls back on the
 * ordinary scan, which may have an index for them.
 *
 * Planning is in nearest_plan.c and nearest_parallel.c.  nearest_scan.c is the
 * executor node, and nearest_search.c the search.
 */
#ifndef DE9IM_NEAREST_NODE_H
#define DE9IM_NEAREST_NODE_H

#include "nodes/extensible.h"

#define NEAREST_NODE_NAME "de9im Nearest"

/*
 * The plan's custom_scan_tlist has the table's columns that are needed, and
 * then these.  The conditions are each an AND.  They are kept here so that
 * they go on referring to the table, and not to the distance.
 */
typedef enum NearestColumn
{
	COLUMN_DISTANCE,
	COLUMN_FIXED_CONDITIONS, /* those that no search changes */
	COLUMN_OTHER_CONDITIONS,
	COLUMN_VOLATILE_CONDITIONS, /* which the ordinary scan does not test */
	NEAREST_COLUMN_COUNT
} NearestColumn;

/* The ordinary scan gives these two columns. */
#define ORDINARY_KEY 1
#define ORDINARY_TID 2

/*
 * The plan's custom_private holds these integers.  custom_exprs holds the
 * target, and then the parameters that the ordinary scan does not have.
 */
typedef enum NearestSetting
{
	NEAREST_KEY,		   /* which argument of the distance is the key */
	NEAREST_IS_SERVED,	   /* the distance is PostGIS's */
	NEAREST_TABLE_ROWS,	   /* estimated */
	NEAREST_ORDINARY_ROWS, /* about how many the ordinary scan reads */
	NEAREST_INDEX,		   /* an OID, or 0 */
	NEAREST_INDEX_KEYS,	   /* its KeyKind */
	NEAREST_INDEX_STRATEGY /* of PostGIS's <->; 0 for our own classes */
} NearestSetting;

extern const CustomPathMethods nearest_path_methods;
extern const CustomScanMethods nearest_plan_methods;

/* These hook into the planner, after the lookup scan has. */
extern void nearest_register(void);
extern void nearest_parallel_register(void);

#endif /* DE9IM_NEAREST_NODE_H */
