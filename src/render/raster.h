/*
 * raster.h
 *	  The pixels that strokes touch and enclose, written out as SVG paths.
 *
 * This bounds the size of a picture that has more detail than pixels.
 */
#ifndef DE9IM_RASTER_H
#define DE9IM_RASTER_H

#include <stdint.h>

#include "geometry/box.h"
#include "render/markup.h"

/* Path data is in whole numbers, of this many to a pixel. */
#define PATH_UNITS 4

typedef struct Raster
{
	int width;
	int height;
	bool *touched;
	int32_t *turns; /* how the winding number changes from the pixel before */
} Raster;

extern Raster raster_start(Host *host, int width, int height);
extern void raster_release(Host *host, Raster *raster);

/* Coordinates are in pixels, and may lie a little outside the raster. */
extern bool raster_has(const Raster *raster, Vertex at);
extern void raster_add_segment(Raster *raster, Vertex from, Vertex to);

/* Path data: to stroke for the segments, and to fill for what they enclose. */
extern void raster_write_strokes(const Raster *raster, Markup *output);
extern void raster_write_fill(const Raster *raster, Markup *output);

#endif /* DE9IM_RASTER_H */
