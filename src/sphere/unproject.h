/*
 * unproject.h
 *	  Takes planar shapes from a chart back to the sphere.
 *
 * A vertex that the chart projected comes back as it was, in normalized
 * degrees.  The bends that the chart put in arcs, and its frames, are left
 * out.
 */
#ifndef DE9IM_UNPROJECT_H
#define DE9IM_UNPROJECT_H

#include "sphere/chart.h"

extern Vertex chart_unproject_vertex(Chart *chart, Vertex planar);

/* The area inside a planar ring, in steradians. */
extern double chart_ring_area(const Chart *chart, const Vertex *ring,
							  size_t count);

/*
 * For a shape as the overlay writes one; the result is the simplest type that
 * holds it.  A polygon that no ring can enclose, as a belt round the globe,
 * becomes several in a collection.
 */
extern StoredShape chart_unproject(Chart *chart, StoredShape planar);

/* For a chart of the whole sphere.  The result is fit only to be projected. */
extern Prepared *chart_unproject_prepared(Chart *chart,
										  const Prepared *planar);

/* In steradians: well over the error of an area, and of a halving ring. */
#define NEAR_HALF_SPHERE 1e-9

#endif /* DE9IM_UNPROJECT_H */
