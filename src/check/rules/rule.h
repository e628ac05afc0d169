/*
 * rule.h
 *	  Topology rules, as data.
 */
#ifndef DE9IM_RULE_H
#define DE9IM_RULE_H

#include "check/layer/aspect.h"
#include "check/rules/checks.h"

/* The rows that a fault depends on. */
typedef enum Locality
{
	LOCALITY_ROW,		 /* its row alone */
	LOCALITY_PAIR,		 /* its two rows */
	LOCALITY_NEIGHBOURS, /* its row, and those that the check searches for */
	LOCALITY_GAPS,		 /* the rows around it, however long the way round */
	LOCALITY_LAYER		 /* any row, however far away */
} Locality;

typedef struct Rule
{
	const char *title;
	RuleCheck check; /* NULL if bad rows are the only faults */
	Locality locality;
	Dimensions dimensions;
	Dimensions other_dimensions; /* none, for a rule within one layer */
	const char *relation;
	const char *verb; /* says in a message that the relation holds */

	/* Set if the rule also holds from the other layer to the first. */
	const char *converse_verb;

	bool by_ends;		 /* every line end is boundary, a closed line's too */
	bool seeks_boundary; /* a miss is measured to the partner's boundary */

	/* The tolerance is the greatest size of a fault, and hides none. */
	bool finds_near_misses;

	Aspect aspect;
	Aspect other_aspect;
} Rule;

extern const Rule named_rules[];
extern const size_t named_rule_count;

#define MAX_VARIANTS 2

/* The rules that share a name; no two are for the same rows. */
typedef struct RuleFamily
{
	char *name; /* in its usual spelling */
	int count;
	Rule variants[MAX_VARIANTS];
} RuleFamily;

/* Whether the rule compares rows two at a time, as pair_filter needs. */
static inline bool
rule_takes_pairs(const Rule *rule)
{
	return rule->locality != LOCALITY_ROW && rule->locality != LOCALITY_GAPS;
}

/* Whether it is must_not_overlap or must_not_overlap_with, for areas. */
extern bool rule_forbids_area_overlap(const Rule *rule);

/* Such as "lines or areas". */
extern const char *dimensions_name(Dimensions dimensions);

#endif /* DE9IM_RULE_H */
