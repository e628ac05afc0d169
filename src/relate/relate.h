/*
 * relate.h
 *	  The exact DE-9IM matrix of two shapes.
 *
 * The host gives working memory, all of which is released before a normal
 * return.  Either shape may gain an index, from its own host.
 */
#ifndef DE9IM_RELATE_H
#define DE9IM_RELATE_H

#include "prepared/prepared.h"
#include "matrix/relation.h"

extern Matrix relate_matrix(Host *host, Prepared *a, Prepared *b,
							BoundaryRule rule);

/* Stops as soon as the answer is known. */
extern bool relate_holds(Host *host, Prepared *a, Prepared *b,
						 BoundaryRule rule, const PatternSet *relation);

/* For clipped or projected shapes, which are right only in a box. */
typedef struct RelateWindow
{
	Box box;
	int dimensions[2]; /* of the whole shapes */
	Matrix known;	   /* from what lies outside the box */
} RelateWindow;

/*
 * Adds what is seen in the window to what is known, and takes no cell for
 * granted, not even EE.  Unless the relation is NULL, the matrix is complete
 * only in the bits that it depends on.
 */
extern Matrix relate_in_window(Host *host, Prepared *a, Prepared *b,
							   BoundaryRule rule, const PatternSet *relation,
							   const RelateWindow *window);

static inline bool
relate_intersects(Host *host, Prepared *a, Prepared *b)
{
	return relate_holds(host, a, b, BOUNDARY_MOD2, &intersects_relation);
}

#endif /* DE9IM_RELATE_H */
