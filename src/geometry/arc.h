/*
 * arc.h
 *	  Circular arcs, and the chords that stand for them.
 *
 * An arc of a radians has max(2, ceil(354 sqrt(a))) equal chords, which stray
 * from it by at most a millionth of its length.  They depend on its ends and
 * its circle alone: not on its direction, nor on the middle point given.
 */
#ifndef DE9IM_ARC_H
#define DE9IM_ARC_H

#include <stddef.h>

#include "geometry/box.h"

/* A full circle's. */
#define ARC_MAX_CHORDS 888

typedef struct Arc
{
	Vertex from;
	Vertex halfway; /* for collinear points, the middle one as given */
	Vertex to;
	int chords;
	int side; /* 1 if it bulges to the left, -1 to the right; 0 if straight */

	double half_angle; /* between the tangent and the line to the other end */
	double sine;	   /* of that angle */
	double cosine;

	/* The vector span / divisor is as long as a diameter. */
	Vertex span;
	double divisor;
} Arc;

/*
 * The arc through three finite points.  If the ends are equal, it is the whole
 * circle that has the middle point opposite them.
 */
extern Arc arc_through(Vertex from, Vertex middle, Vertex to);

/*
 * Finds a box that covers the arc and its chords.  Returns false if they come
 * too near the limits of a double to be computed.
 */
extern bool arc_compute_box(const Arc *arc, Box *box);

/*
 * A box, up to several times too large, that takes no exact arithmetic.  It is
 * endless if the points are nearly on a line and the middle one is not
 * between.
 */
extern Box arc_loose_box(Vertex from, Vertex middle, Vertex to);

/* Writes the ends of all chords but the arc's start: arc->chords vertices. */
extern void arc_write_chords(const Arc *arc, Vertex *vertices);

#endif /* DE9IM_ARC_H */
