/*
 * suspects.h
 *	  Finds the places around one area where a coverage may need repair.
 *
 * It is quicker than the checks, as it builds no location and measures no
 * reach.  It misses no fault, but not every place that it gives has one.
 */
#ifndef DE9IM_SUSPECTS_H
#define DE9IM_SUSPECTS_H

#include "repair/repair.h"

typedef struct Suspects
{
	Host *host;
	const RepairGroup *settings; /* only its metric, rules and max_move */
	Prepared *area;

	/* By segment: a neighbour has it too, or it is in a place already. */
	bool *is_settled;
	size_t *first_segments; /* by chain */
	size_t unsettled;

	RepairFaultList places;
} Suspects;

extern Suspects suspects_start(Host *host, const RepairGroup *settings,
							   Prepared *area);

/*
 * First give it each other area whose box meets its own.  Just one row of a
 * pair should report what they have between them.
 */
extern void suspects_compare(Suspects *suspects, Prepared *other,
							 bool reports);

/* Then, for narrow gaps, itself and each area in its repair_window. */
extern void suspects_look_across(Suspects *suspects, const Prepared *other);

/* Frees all but the places. */
extern RepairFaultList suspects_finish(Suspects *suspects);

/* Whether their interiors meet. */
extern bool areas_overlap(Host *host, Prepared *a, Prepared *b);

#endif /* DE9IM_SUSPECTS_H */
