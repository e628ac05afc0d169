/*
 * raster_signature.h
 *	  A coarse raster of an area, which locates most points without the shape.
 *
 * Unlike a depth grid it has one small size, so those of a whole layer stay in
 * memory, and mostly in the processor's cache, when the shapes do not.
 */
#ifndef DE9IM_RASTER_SIGNATURE_H
#define DE9IM_RASTER_SIGNATURE_H

#include "matrix/matrix.h"
#include "index/float_box.h"
#include "index/scale.h"
#include "prepared/prepared.h"

#define SIGNATURE_SIDE 32

/* A bit for each cell of a row. */
typedef struct SignatureRow
{
	uint32_t clear;	 /* no segment's box reaches it */
	uint32_t inside; /* it is clear, and in the area */
} SignatureRow;

typedef struct RasterSignature
{
	SignatureRow rows[SIGNATURE_SIDE];
} RasterSignature;

/*
 * Divides the frame, which should be about the shape's box.  The shape is a
 * polygon or a multipolygon.  An odd one may be left with no clear cell.
 */
extern void signature_build(Host *host, Prepared *shape, FloatBox frame,
							RasterSignature *signature);

static inline Scale
signature_scale(double low, double high)
{
	return (Scale){low, SIGNATURE_SIDE / (high - low), SIGNATURE_SIDE};
}

/* BOUNDARY stands for any place that may be near it. */
static inline Region
signature_locate(const RasterSignature *signature, FloatBox frame,
				 Vertex vertex)
{
	const int column =
		scale_cell(signature_scale(frame.xmin, frame.xmax), vertex.x);
	const SignatureRow row = signature->rows[scale_cell(
		signature_scale(frame.ymin, frame.ymax), vertex.y)];
	static const Region regions[] = {BOUNDARY, EXTERIOR, INTERIOR};

	return regions[(row.clear >> column & 1) + (row.inside >> column & 1)];
}

#endif /* DE9IM_RASTER_SIGNATURE_H */
