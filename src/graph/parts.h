/*
 * parts.h
 *	  Selects parts of a shape: some of its members, or its edges in a window.
 */
#ifndef DE9IM_PARTS_H
#define DE9IM_PARTS_H

#include "graph/derive.h"

/* Is given one point, line or polygon. */
typedef bool (*PartFilter)(void *context, StoredShape part);

/*
 * The members that pass the filter, as the simplest type that holds them.
 * Returns NO_SHAPE if all pass or none does.
 */
extern StoredShape select_parts(Host *host, const Shape *shape,
								PartFilter passes, void *context);

/*
 * Writes the shape's points in the window, and at least those of its edges
 * that meet it, as points and lines.  Returns how many it wrote.
 */
extern size_t append_outline(Builder *builder, const Prepared *shape,
							 Box window);

#endif /* DE9IM_PARTS_H */
