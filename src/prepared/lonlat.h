/*
 * lonlat.h
 *	  Metres in a plane whose coordinates are longitude and latitude.
 *
 * Edges are straight in degrees, and nothing is joined across the
 * antimeridian.  Latitudes are within 90 degrees of the equator.
 */
#ifndef DE9IM_LONLAT_H
#define DE9IM_LONLAT_H

#include "prepared/distance.h"

/* A degree of the equator, in metres. */
#define EQUATOR_DEGREE 111319.49079327357

/* The metres in a degree of longitude (x) and of latitude (y). */
extern Vertex lonlat_scale(double latitude);

extern double lonlat_distance(Vertex a, Vertex b);

/* The step between two vertices in metres, by the scale at some place. */
extern Vertex lonlat_direction(Vertex from, Vertex to, Vertex place);

/* The segment's ends may be equal. */
extern double lonlat_segment_distance(Vertex from, Vertex to, Vertex vertex);

/*
 * At most the distance between any points of the boxes, here or on the globe
 * if the boxes are not nearer across the antimeridian.
 */
extern double lonlat_box_distance(Box a, Box b);

/*
 * The half axes, in degrees, of an ellipse that holds all within so many
 * metres of its centre, wherever in the box that is.
 */
extern Vertex lonlat_span(Box box, double metres);

/* A box that holds every point within so many metres of this one. */
extern Box lonlat_expand(Box box, double metres);

/* A distance in degrees that covers so many metres, anywhere in the box. */
extern double lonlat_degrees(Box box, double metres);

/* The latitudes of the box that are the nearest to and furthest from zero. */
static inline double
box_least_latitude(Box box)
{
	return greater(greater(box.ymin, -box.ymax), 0);
}

static inline double
box_greatest_latitude(Box box)
{
	return lesser(greater(box.ymax, -box.ymin), 90);
}

#endif /* DE9IM_LONLAT_H */
