/*
 * or_join.h
 *	  Plans a join on an OR of spatial conditions as one join for each.
 */
#ifndef DE9IM_OR_JOIN_H
#define DE9IM_OR_JOIN_H

#include "optimizer/paths.h"

/* add_join_paths is asked for the paths of each of those joins. */
extern void add_or_join_path(PlannerInfo *root, RelOptInfo *rel,
							 RelOptInfo *outer, RelOptInfo *inner,
							 JoinType type, const JoinPathExtraData *extra,
							 set_join_pathlist_hook_type add_join_paths);

#endif /* DE9IM_OR_JOIN_H */
