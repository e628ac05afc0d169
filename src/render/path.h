/*
 * path.h
 *	  SVG path data, clipped to a picture and no finer than it can show.
 */
#ifndef DE9IM_PATH_H
#define DE9IM_PATH_H

#include "render/raster.h"
#include "render/view.h"

/* The straight stroke under way, which may absorb further vertices. */
typedef struct Stroke
{
	Vertex start;
	Vertex end;
	double reach; /* the greatest distance of a vertex from the start */

	/* The directions that pass near enough to all its vertices lie between. */
	Vertex left;
	Vertex right;
} Stroke;

typedef struct Path
{
	Markup data;
	bool too_long; /* the data was given up, and the raster stands for it */
	Raster raster;
	Box canvas;
	Vertex last; /* as it was given */
	Stroke stroke;
	int pen_x; /* where the data has got to */
	int pen_y;
	bool has_moved; /* and drawn nothing since */
} Path;

/* Coordinates are in pixels.  Every path_move needs a path_end. */
extern Path *path_start(Host *host, const View *view);
extern void path_move(Path *path, Vertex to);
extern void path_draw(Path *path, Vertex to);
extern void path_end(Path *path);

/* Writes elements that inherit their colours, and frees the path. */
extern void path_finish(Path *path, bool is_area, double stroke_pixels,
						Markup *output);

#endif /* DE9IM_PATH_H */
