/*
 * decode.h
 *	  Reads the value of a geometry column, whatever its type, without raising.
 */
#ifndef DE9IM_DECODE_H
#define DE9IM_DECODE_H

#include "geometry/shape.h"

typedef enum Encoding
{
	ENCODING_NONE,
	ENCODING_SHAPE, /* de9im_shape or geometry */
	ENCODING_TEXT,
	ENCODING_BYTES,
	ENCODING_JSONB
} Encoding;

typedef struct DecodedShape
{
	struct varlena *value; /* detoasted; NULL if it is null or unreadable */
	Shape shape;		   /* its view */
	const char *problem;   /* why it is unreadable, or NULL */
} DecodedShape;

/* These allocate in the current memory context. */
extern DecodedShape decode_shape(Encoding encoding, NullableDatum geometry);

/* In the plane or on the sphere.  Empty if the shape cannot be related. */
extern Box box_of_shape(const Shape *shape);

/* WHOLE_PLANE for a value that is null, empty or cannot be related. */
extern Box decoded_box(const DecodedShape *decoded);

/* A box that covers the value, from its header if that has one. */
extern Box source_value_rough_box(Encoding encoding, NullableDatum geometry);

#endif /* DE9IM_DECODE_H */
