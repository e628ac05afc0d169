/*
 * cost.h
 *	  What a spatial join costs, and when an index does better.
 */
#ifndef DE9IM_COST_H
#define DE9IM_COST_H

#include "pg/join/clause.h"

/* One join that the planner is considering. */
typedef struct JoinProblem
{
	PlannerInfo *root;
	RelOptInfo *rel;
	JoinType type;
	SpatialClause spatial;
	List *cheap; /* clauses, by JoinStage */
	List *implied;
	List *costly;
	List *filter;
	Selectivity meeting; /* the fraction of the pairs that are candidates */
} JoinProblem;

extern Cost clause_cost(PlannerInfo *root, Node *clause);

/* Fills in the costs of a path that has its rows and its target. */
extern void cost_spatial_join(const JoinProblem *join, const Path *streamed,
							  const Path *held, Path *path);

/* Whether the probes are so few that the other input should not be scanned. */
extern bool index_is_better(const JoinProblem *join, const RelOptInfo *probes,
							const RelOptInfo *indexed);

#endif /* DE9IM_COST_H */
