/*
 * checks.h
 *	  The functions that find faults, which the rows of rule.c name.
 */
#ifndef DE9IM_CHECKS_H
#define DE9IM_CHECKS_H

typedef struct Pass Pass;

/* Steps through the rows with pass_next, and calls pass_report for faults. */
typedef void (*RuleCheck)(Pass *pass);

/* These take the rule's relation. */
extern void check_forbidden_pairs(Pass *pass);
extern void check_some_partner(Pass *pass);
extern void check_one_partner(Pass *pass);
extern void check_union(Pass *pass);

extern void check_gaps(Pass *pass);
extern void check_narrow_gaps(Pass *pass);
extern void check_dangles(Pass *pass);
extern void check_overshoots(Pass *pass);
extern void check_undershoots(Pass *pass);
extern void check_pseudo_nodes(Pass *pass);
extern void check_matching_vertices(Pass *pass);
extern void check_connected(Pass *pass);
extern void check_self_overlaps(Pass *pass);
extern void check_self_intersections(Pass *pass);
extern void check_spikes(Pass *pass);
extern void check_single_part(Pass *pass);
extern void check_large_enough(Pass *pass);

#endif /* DE9IM_CHECKS_H */
