/*
 * cost.h
 *	  What a spatial join costs, and when an index does better.
 */
#ifndef DE9IM_COST_H
#define DE9IM_COST_H

#include "pg/join/clause.h"

/* Fills in the candidates and the sizes of a problem that is classified. */
extern void estimate_join(JoinProblem *join, SpecialJoinInfo *info);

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

/*
 * Raises the costs of the relation's nested loops over a spatial index to what
 * they take.  Drops those that cost more than the given path and a sort.
 */
extern void recost_index_loops(const JoinProblem *join, const Path *ours);

/* The workers that the join's own work is worth; 0 if none. */
extern int workers_for_join(const JoinProblem *join);

/* False if the relation may well have many times the rows estimated. */
extern bool row_estimate_is_firm(const RelOptInfo *rel);

/*
 * Whether the number of probes is a guess, and so low that searches of the
 * index may well be over before a worker has started.
 */
extern bool may_be_few_searches(const RelOptInfo *probes,
								const RelOptInfo *indexed);

#endif /* DE9IM_COST_H */
