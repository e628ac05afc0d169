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

/*
 * The cost of one search of the index, if the probes are so few that the other
 * input should not be scanned.  Otherwise 0.
 */
extern Cost cost_of_better_index(const JoinProblem *join,
								 const RelOptInfo *probes,
								 const RelOptInfo *indexed);

/* False if the relation may well have many times the rows estimated. */
extern bool row_estimate_is_firm(const RelOptInfo *rel);

#endif /* DE9IM_COST_H */
