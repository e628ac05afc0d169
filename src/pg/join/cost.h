/*
 * cost.h
 *	  What a spatial join costs, and when an index does better.
 */
#ifndef DE9IM_COST_H
#define DE9IM_COST_H

#include "pg/join/clause.h"

/* The fraction of the pairs whose boxes are near and whose hashes agree. */
extern Selectivity estimate_candidates(const JoinProblem *join,
									   SpecialJoinInfo *info);

/* Fills in the costs of a path that has its rows and its target. */
extern void cost_spatial_join(const JoinProblem *join, const Path *probe,
							  const Path *build, Path *path);

/* Whether the probes are so few that the other input should not be scanned. */
extern bool index_is_better(const JoinProblem *join, const RelOptInfo *probes,
							const RelOptInfo *indexed);

#endif /* DE9IM_COST_H */
