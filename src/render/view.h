/*
 * view.h
 *	  Maps a part of the plane, of any size that doubles allow, onto pixels.
 */
#ifndef DE9IM_VIEW_H
#define DE9IM_VIEW_H

#include "geometry/box.h"

typedef struct View
{
	int width; /* in pixels */
	int height;

	/*
	 * The scale stays a fraction, as its value can overflow.  Coordinates are
	 * first multiplied by shrink: 1, or 1/2 if differences could overflow.
	 */
	double shrink;
	double units;
	double pixels;
	Vertex corner; /* the subject's top left, shrunk */
	Vertex offset; /* the pixel where that lies */
} View;

/* Centres a finite box, with at least margin pixels around it. */
extern View view_fit(Box subject, int width, int height, int margin);

/* These are in the shapes' units. */
extern double view_width(const View *view);
extern Vertex view_middle(const View *view);

/* In pixels from the top left; always finite. */
extern Vertex view_place(const View *view, Vertex vertex);
extern Box view_place_box(const View *view, Box box);

/* Whether anything within the box could leave a mark on the picture. */
extern bool view_shows(const View *view, Box box);

/* The picture, and a border wide enough to hide any stroke along its edge. */
extern Box view_canvas(const View *view);

#endif /* DE9IM_VIEW_H */
