/*
 * or_clause.h
 *	  Plans an OR of predicates on the same two shapes as one relation.
 */
#ifndef DE9IM_OR_CLAUSE_H
#define DE9IM_OR_CLAUSE_H

/* Installs the planner hook. */
extern void or_clause_register(void);

#endif /* DE9IM_OR_CLAUSE_H */
