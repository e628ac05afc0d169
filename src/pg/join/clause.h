/*
 * clause.h
 *	  Sorts the conditions of a join by the part they play in a spatial join.
 */
#ifndef DE9IM_CLAUSE_H
#define DE9IM_CLAUSE_H

#include "nodes/pathnodes.h"

#include "pg/join/join.h"

/* The outer or the inner side of a join, and the makings of its rows' keys. */
typedef struct JoinOperand
{
	RelOptInfo *rel;
	Expr *shape;
	bool shape_is_first; /* in the arguments of the spatial clause */
	Expr *distance;		 /* NULL unless it is computed from this side */
	List *hashed;		 /* an expression for each clause of STAGE_HASH */
	List *hash_functions;
	double inline_size;	 /* of an average shape, in bytes */
	double toasted_size; /* what it has out of line besides */
} JoinOperand;

/* One join that the planner is considering. */
typedef struct JoinProblem
{
	PlannerInfo *root;
	RelOptInfo *rel;
	JoinType type;
	JoinOperand outer;
	JoinOperand inner;
	RestrictInfo *spatial; /* true only where two boxes are near each other */
	Oid shape_type;		   /* of its arguments */
	bool has_distance;
	List *stages[STAGE_COUNT]; /* of bare clauses */
	List *hash_collations;
	List *filter;			/* on the rows that an outer join gives */
	Selectivity candidates; /* the fraction of the pairs that are tried */
	Selectivity cheap_selectivity; /* the fraction of those that are related */
	Cost index_probe_cost; /* for each build row; 0 if a scan is expected */
} JoinProblem;

/*
 * Takes a problem that has its relations and type, and fills in the rest but
 * for the estimates.  Returns false if no condition can drive a spatial join.
 */
extern bool classify_join_clauses(JoinProblem *join, List *restrictions);

/* Whether the clause is a spatial test, or a comparison of boxes. */
extern bool clause_is_spatial(Node *clause);

extern Cost clause_cost(PlannerInfo *root, Node *clause);

#endif /* DE9IM_CLAUSE_H */
