/*
 * sketch.h
 *	  Any number of shapes, drawn in one style.
 *
 * Its memory and its SVG are bounded by the picture's size, not the shapes'.
 */
#ifndef DE9IM_SKETCH_H
#define DE9IM_SKETCH_H

#include "prepared/prepared.h"
#include "render/path.h"

/* Blue, amber and crimson stay apart in the common colour blindnesses. */
#define COLOUR_A "#1f6fd0"
#define COLOUR_B "#d98a00"
#define COLOUR_HIGHLIGHT "#d1124f"

/* Widths in pixels. */
typedef struct Pen
{
	double outline;
	double line;
	double point;
} Pen;

typedef struct Sketch
{
	Host *host;
	View view;
	Path *areas; /* each NULL until it has something to show */
	Path *lines;
	Path *points;
} Sketch;

static inline Sketch
sketch_start(Host *host, View view)
{
	return (Sketch){host, view, NULL, NULL, NULL};
}

/* A geodetic shape is drawn as in plate_carree.h. */
extern void sketch_add(Sketch *sketch, const Prepared *shape);
extern void sketch_add_point(Sketch *sketch, Vertex vertex);

/*
 * Writes a group, with these attributes, for use within a picture, and frees
 * the sketch's memory.
 */
extern void sketch_finish(Sketch *sketch, Pen pen, const char *attributes,
						  Markup *output);

/*
 * An svg element, with further attributes, in which sketches can be written.
 */
extern void picture_open(const View *view, const char *attributes,
						 Markup *output);
extern void picture_close(Markup *output);

/* Draws a ring around the box if it is small enough to be overlooked. */
extern void picture_point_out(const View *view, Box box, Markup *output);

#endif /* DE9IM_SKETCH_H */
