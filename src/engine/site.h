/*
 * site.h
 *	  An exact point: a vertex, or the crossing of two segments.
 */
#ifndef DE9IM_SITE_H
#define DE9IM_SITE_H

#include <stddef.h>

#include "geometry/box.h"

typedef struct Site
{
	/*
	 * Each coordinate is either both of its bounds, or strictly between two
	 * neighbouring doubles.  So the box alone decides any comparison with a
	 * double c: x > c just if xmax > c, and x < c just if xmin < c.
	 */
	Box box;
	Vertex rounded; /* for display only */

	/* The crossing segments; NULL if both coordinates are doubles. */
	const Vertex *first;
	const Vertex *second;
} Site;

static inline Site
site_of_vertex(Vertex vertex)
{
	return (Site){box_of_vertex(vertex), vertex, NULL, NULL};
}

static inline bool
site_is(const Site *site, Vertex vertex)
{
	return site->first == NULL && vertex_equal(site->rounded, vertex);
}

/* The segments must cross, and outlive the site. */
extern Site site_of_crossing(const Vertex first[2], const Vertex second[2]);

/* As orient and vertex_compare, but for sites. */
extern int site_orient(const Vertex segment[2], const Site *site);
extern int site_compare(const Site *a, const Site *b);

#endif /* DE9IM_SITE_H */
