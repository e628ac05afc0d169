/*
 * row_identity.h
 *	  Lets the join carry the row identity of a partitioned target table.
 *
 * When UPDATE, DELETE or MERGE targets a table with children, the columns that
 * identify a row are Vars of the pseudo-relation ROWID_VAR.  A scan may not
 * name those, and to PostgreSQL the join is a scan.  So it names the parent
 * table's columns in their place, and an Append above it gives them their true
 * names again, as the Append over the children does.  Having only one child,
 * that Append is left out of the finished plan.
 */
#ifndef DE9IM_ROW_IDENTITY_H
#define DE9IM_ROW_IDENTITY_H

#include "nodes/pathnodes.h"

/* False if a child needs more than system columns, as a foreign table may. */
extern bool row_identity_is_supported(const PlannerInfo *root);

/* Each returns its argument if that has no row identity. */
extern List *row_identity_hide(const PlannerInfo *root, List *columns);
extern PathTarget *row_identity_hide_target(const PlannerInfo *root,
											PathTarget *target);

/* The path itself, or an Append that gives the target of its relation. */
extern Path *row_identity_reveal(PlannerInfo *root, Path *path);

#endif /* DE9IM_ROW_IDENTITY_H */
