/*
 * pass.h
 *	  One pass of a rule over a layer.
 */
#ifndef DE9IM_PASS_H
#define DE9IM_PASS_H

#include "relate/box_filter.h"
#include "snap/condition.h"
#include "graph/derive.h"
#include "check/layer/search.h"
#include "check/rules/contact_table.h"
#include "check/rules/fault_list.h"
#include "check/rules/relation_traits.h"
#include "check/rules/rule.h"

/* What a snap can do to a relation.  The exact test is the cheaper one. */
typedef enum SnapEffect
{
	SNAP_EITHER_WAY,
	SNAP_ONLY_GRANTS, /* what is covered stays covered */
	SNAP_ONLY_DENIES  /* a snap creates no overlap of areas */
} SnapEffect;

struct Pass
{
	/* In the reverse pass of a two-way rule, the layers are swapped. */
	Rule rule;
	Layer *layer;
	Layer *other; /* the same, for a rule within one layer */
	bool reversed;

	PatternSet relation;
	BoxFilter box_filter;
	BoundaryRule boundary;
	const Metric *metric;
	double snap;
	SnapEffect snap_effect;
	double tolerance;
	double margin; /* see check_margin */
	int32 srid;
	FaultList *faults;
	ContactTable contacts;
	MemoryContext context; /* lasts for the pass */
	Host *host;			   /* lasts for a row */

	Box narrow_ground; /* the anchor of the narrow gap being reported */

	/* The row that pass_next has reached. */
	uint32 next_item;
	Row *row;
	const CachedShape *cached;
	Prepared *shape;
	double box_snap; /* at least the snap there, in the coordinates' unit */
};

/*
 * Checks the rule, both ways if it has a converse.  The caller fills in the
 * rule, the layers, metric, snap, tolerance, srid and faults.
 */
extern void pass_run(Pass pass);

/* Moves on to the next row that the rule is for; false after the last. */
extern bool pass_next(Pass *pass);

/* For a walk through the index that has reached this item. */
extern void prefetch_rows(const Layer *layer, uint32 item);

/* Lists a fault, unless the tolerance hides it. */
extern void pass_report(Pass *pass, Fault fault);

static inline bool
pass_tolerates(const Pass *pass, double reach)
{
	return reach < pass->tolerance && !pass->rule.finds_near_misses;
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

static inline Matrix
pass_matrix(Pass *pass, Prepared *a, Prepared *b)
{
	return pass->metric->matrix(pass->host, a, b, pass->boundary, pass->snap);
}

static inline bool
pass_holds_exactly(Pass *pass, Prepared *a, Prepared *b)
{
	return pass->metric->holds(pass->host,
							   (SpatialCondition){&pass->relation, 0}, a, b,
							   pass->boundary);
}

static inline bool
pass_holds_snapped(Pass *pass, Prepared *a, Prepared *b)
{
	return pass->metric->holds(pass->host,
							   (SpatialCondition){&pass->relation, pass->snap},
							   a, b, pass->boundary);
}

/* Whether the shapes have the rule's relation, under its snap. */
static inline bool
pass_holds(Pass *pass, Prepared *a, Prepared *b)
{
	switch (pass->snap_effect)
	{
		case SNAP_ONLY_GRANTS:
			/* A point is covered by whatever it meets. */
			if (a->dimension == 0 && a->point_count == 1)
				return pass->metric->within(pass->host, a, b, pass->snap);
			return pass_holds_exactly(pass, a, b) ||
				   pass_holds_snapped(pass, a, b);
		case SNAP_ONLY_DENIES:
			return pass_holds_exactly(pass, a, b) &&
				   pass_holds_snapped(pass, a, b);
		case SNAP_EITHER_WAY:
			break;
	}
	return pass_holds_snapped(pass, a, b);
}

/* As directed_hausdorff. */
static inline double
pass_reach(Pass *pass, Prepared *part, const Prepared *target)
{
	return pass->metric->reach(pass->host, part, target);
}

/* Whether the partner is within the snap of the current row. */
extern bool pass_meets(Pass *pass, Row *partner);

#endif /* DE9IM_PASS_H */
