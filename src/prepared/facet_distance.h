/*
 * facet_distance.h
 *	  Finds the vertices of one shape that are near the facets of another.
 */
#ifndef DE9IM_FACET_DISTANCE_H
#define DE9IM_FACET_DISTANCE_H

#include "prepared/facet_index.h"

typedef struct FacetVisitor
{
	/* Returns false to stop the search. */
	bool (*visit)(struct FacetVisitor *visitor, Vertex vertex,
				  const Facet *facet);
	void *context;
	double distance; /* a visit may lower it */
	int facet_shape; /* set for each visit: 0 for a, 1 for b */
} FacetVisitor;

/*
 * Visits each vertex of either shape with each facet of the other that is
 * within the distance, perhaps more than once, and the nearer mostly first.
 * Returns false if a visit ended the search.
 */
extern bool visit_near_pairs(Host *host, Prepared *a, Prepared *b,
							 FacetVisitor *visitor);

/*
 * Visits each of a's vertices in the window with b's facets that are within
 * the distance, but not with one that it ends, if that is longer.  A visit can
 * end the search for its own vertex only.  A repeat of a vertex may be
 * skipped.
 */
extern void visit_near_vertices(Host *host, const FacetIndex *a,
								const FacetIndex *b, Box window,
								FacetVisitor *visitor);

/* The same for all the vertices of both shapes, but faster. */
extern void visit_near_vertices_of_both(Host *host,
										const FacetIndex indexes[2],
										FacetVisitor *visitor);

#endif /* DE9IM_FACET_DISTANCE_H */
