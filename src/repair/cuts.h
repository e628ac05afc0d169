/*
 * cuts.h
 *	  Lays cuts across the narrow parts of uncovered ground.
 *
 * A cut runs from a vertex to the nearest point on the other side, or across a
 * wedge where that is as wide as the tolerance.  In a graph that has the cuts
 * as one more input, a narrow strip is a row of small faces, called cells.
 * Cuts are only a guess at good places: the graph is right whatever they are.
 */
#ifndef DE9IM_CUTS_H
#define DE9IM_CUTS_H

#include "repair/gauge.h"

typedef struct GapCut
{
	Vertex ends[2]; /* a little past the edges, so that it crosses them */
	double width;	/* of the strip there */
} GapCut;

/* Where and how to look for narrow gaps. */
typedef struct GapSearch
{
	Gauge gauge;
	double tolerance;

	/* Edges that meet no box of it may lack their neighbours.  Or NULL. */
	const BoxTree *scope;
} GapSearch;

typedef struct Cuts
{
	ARRAY(GapCut) list;
	Prepared *lines; /* they point into the list; NULL if it is empty */
} Cuts;

/* The outline is any area, or the paths that wind around one. */
extern Cuts find_cuts(const GapSearch *search, Prepared *outline);

extern bool edge_is_in_scope(const GapSearch *search, const Graph *graph,
							 uint32_t half_edge);

static inline const GapCut *
cut_of_chain(const Chain *chain)
{
	return (const GapCut *) chain->vertices;
}

#endif /* DE9IM_CUTS_H */
