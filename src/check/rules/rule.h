/*
 * rule.h
 *	  Topology rules, as data.
 */
#ifndef DE9IM_RULE_H
#define DE9IM_RULE_H

#include "matrix/matrix.h"

typedef enum Form
{
	FORM_FORBID, /* no pair has the relation */
	FORM_SOME,	 /* each row has it to some partner */
	FORM_ONE,	 /* ... to exactly one */
	FORM_UNION,	 /* ... to the collection of those that it meets */
	FORM_NO_GAPS,
	FORM_NO_DANGLES,
	FORM_NO_PSEUDO_NODES,
	FORM_NO_SELF_OVERLAP,
	FORM_NO_SELF_INTERSECTION,
	FORM_SINGLE_PART,
	FORM_LARGE_ENOUGH,
	FORM_VALID
} Form;

/* A bit for each dimension. */
typedef unsigned Dimensions;

#define DIMENSION_BIT(dimension) (1U << (dimension))
#define POINTS DIMENSION_BIT(0)
#define LINES DIMENSION_BIT(1)
#define AREAS DIMENSION_BIT(2)
#define ANY_DIMENSION (POINTS | LINES | AREAS)

/* What of a row's shape takes part in a rule. */
typedef enum Aspect
{
	ASPECT_WHOLE,
	ASPECT_BOUNDARY, /* of an area, as lines */
	ASPECT_ENDS		 /* of lines, as points */
} Aspect;

typedef struct Rule
{
	const char *title;
	Form form;
	Dimensions dimensions;
	Dimensions other_dimensions; /* none, for a rule within one layer */
	const char *relation;
	const char *verb; /* says in a message that the relation holds */

	/* Set if the rule also holds from the other layer to the first. */
	const char *converse_verb;

	bool by_ends; /* every line end is boundary, a closed line's too */
	Aspect aspect;
	Aspect other_aspect;
} Rule;

#define MAX_VARIANTS 2

/* The rules that share a name; no two are for the same rows. */
typedef struct RuleFamily
{
	char *name; /* in its usual spelling */
	int count;
	Rule variants[MAX_VARIANTS];
} RuleFamily;

/* Raises an error unless the text is a rule, for so many layers. */
extern RuleFamily rule_family_read(Span text, bool has_other);

/* Such as "lines or areas". */
extern const char *dimensions_name(Dimensions dimensions);

#endif /* DE9IM_RULE_H */
