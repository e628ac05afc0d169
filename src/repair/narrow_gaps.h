/*
 * narrow_gaps.h
 *	  Finds the narrow gaps and cracks of a graph that has cuts.
 *
 * The rule and the repair both use this, so they agree on what a crack is.
 */
#ifndef DE9IM_NARROW_GAPS_H
#define DE9IM_NARROW_GAPS_H

#include "repair/cuts.h"

/* A crack is at least so many times as long as it is wide. */
#define CRACK_ASPECT 10

/* In tolerances: a narrow gap that has no cut across it is no longer. */
#define NARROW_GAP_MARGIN 8

#define NO_OWNER UINT32_MAX

/* A graph, and what its caller knows of the rows in it. */
typedef struct CutGraph
{
	Graph *graph;
	const Prepared *cuts;	/* one of its inputs, or NULL */
	const bool *is_covered; /* by face */

	/*
	 * The row on the right of a half-edge that has uncovered ground on its
	 * left.
	 */
	uint32_t (*owner)(void *context, uint32_t half_edge);
	void *context;
} CutGraph;

typedef struct NarrowGap
{
	uint32_t first; /* in cells */
	uint32_t count;
	bool is_crack; /* it opens to the outside, or to a wide gap */
} NarrowGap;

typedef struct NarrowGaps
{
	ARRAY(NarrowGap) list;
	NumberList cells; /* faces, by gap */

	/* By face. */
	uint32_t *gap_of; /* or GRAPH_NONE */
	double *widths;	  /* infinite unless it is uncovered and narrow */
} NarrowGaps;

/* Its working memory is left to the host. */
extern NarrowGaps find_narrow_gaps(const GapSearch *search,
								   const CutGraph *ground);

#endif /* DE9IM_NARROW_GAPS_H */
