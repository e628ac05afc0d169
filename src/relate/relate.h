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

static inline bool
relate_intersects(Host *host, Prepared *a, Prepared *b)
{
	return relate_holds(host, a, b, BOUNDARY_MOD2, &intersects_relation);
}

#endif /* DE9IM_RELATE_H */
