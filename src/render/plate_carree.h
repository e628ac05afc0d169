/*
 * plate_carree.h
 *	  Lays shapes of the sphere flat, with longitude as x and latitude as y.
 *
 * Longitudes run on past the antimeridian, so the map repeats every full turn.
 */
#ifndef DE9IM_PLATE_CARREE_H
#define DE9IM_PLATE_CARREE_H

#include "prepared/prepared.h"
#include "render/view.h"

#define FULL_TURN 360.0

/* The box, moved by whole turns to be nearest the meridian. */
extern Box box_near_meridian(Box box, double meridian);

/*
 * A planar chain that follows the great circles of a geodetic one: to within a
 * fraction of a pixel where the view shows it, and otherwise coarsely.  The
 * view may be NULL.  The caller releases the vertices.
 */
extern Chain plate_carree_chain(Host *host, const Chain *chain,
								const View *view);

/*
 * These say where any shape is drawn on a map around the meridian, which makes
 * no difference to a planar one.
 */
extern Vertex drawn_vertex(const Prepared *shape, Vertex vertex,
						   double meridian);
extern Box drawn_chain_box(const Prepared *shape, const Chain *chain,
						   double meridian);
extern Box drawn_box(const Prepared *shape, double meridian);

#endif /* DE9IM_PLATE_CARREE_H */
