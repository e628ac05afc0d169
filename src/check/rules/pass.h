/*
 * pass.h
 *	  One pass of a rule over a layer, and the forms that a rule can take.
 */
#ifndef DE9IM_PASS_H
#define DE9IM_PASS_H

#include "relate/relate.h"
#include "overlay/derive.h"
#include "check/layer/search.h"
#include "check/rules/fault_list.h"
#include "check/rules/relation_traits.h"
#include "check/rules/rule.h"

struct Pass
{
	/* On the way back of a two-way rule, all of this is turned round. */
	Rule rule;
	Layer *layer;
	Layer *other; /* the same, for a rule within one layer */
	bool reversed;

	PatternSet relation;
	BoundaryRule boundary;
	double snap;
	double tolerance;
	double margin; /* see check_margin */
	int32 srid;
	FaultList *faults;
	MemoryContext context; /* lasts for the pass */
	Host *host;			   /* lasts for a row */

	/* The row that pass_next has reached. */
	uint32 next_item;
	Row *row;
	const CachedShape *figure;
	Prepared *shape;
};

/*
 * Checks the rule, both ways if it has a converse.  The caller fills in the
 * rule, the layers, snap, tolerance, srid and faults.
 */
extern void pass_run(Pass pass);

/* Moves on to the next row that the rule is for; false after the last. */
extern bool pass_next(Pass *pass);

/* Lists a fault, unless the tolerance hides it. */
extern void pass_report(Pass *pass, Fault fault);

static inline bool
pass_tolerates(const Pass *pass, double reach)
{
	return reach < pass->tolerance;
}

/*
 * A row that was left out can be why something seems to be missing.  Gives
 * words to end the message with if one is near, or else no words.
 */
extern const char *left_out_caveat(Layer *layer, Box place);

static inline Prepared *
pass_partner(Pass *pass, Row *partner)
{
	return layer_shape(pass->other, partner)->prepared;
}

static inline bool
pass_holds(Pass *pass, Prepared *a, Prepared *b)
{
	return relate_holds(pass->host, a, b, pass->boundary, &pass->relation);
}

/* Whether the partner shares a point with the current row. */
extern bool pass_meets(Pass *pass, Row *partner);

#endif /* DE9IM_PASS_H */
