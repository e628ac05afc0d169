/*
 * datum.h
 *	  From a de9im_shape (or geometry) datum to the plain C layers, and back.
 */
#ifndef DE9IM_DATUM_H
#define DE9IM_DATUM_H

#include <float.h>

#include "fmgr.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "prepared/prepared.h"
#include "geometry/builder.h"

/* These precede the text, and the WKB, of a geodetic shape. */
#define GEOGRAPHY_PREFIX "GEOGRAPHY;"
#define GEOGRAPHY_BYTE 'G'

/* A host that allocates in a memory context, and polls for interrupts. */
typedef struct ContextHost
{
	Host host;
	MemoryContext context;
} ContextHost;

extern ContextHost context_host(MemoryContext context);

/* Detoasts into the current memory context if it must. */
extern Shape datum_get_shape(Datum datum);

/* The same, into the given context. */
extern Shape datum_get_shape_in(Datum datum, MemoryContext context);

/* The view of a value that is already detoasted and aligned. */
extern Shape varlena_get_shape(const struct varlena *value);

/* Neither compressed nor out of line, though it may have a short header. */
static inline bool
varlena_is_at_hand(const struct varlena *value)
{
	return !VARATT_IS_EXTERNAL(value) && !VARATT_IS_COMPRESSED(value);
}

typedef union ShortBuffer
{
	char bytes[VARHDRSZ + VARATT_SHORT_MAX];
	double alignment;
} ShortBuffer;

/* Gives a value that is at hand its full header, in the buffer if need be. */
static inline const struct varlena *
varlena_align(const struct varlena *value, ShortBuffer *buffer)
{
	size_t size;

	Assert(varlena_is_at_hand(value));
	if (!VARATT_IS_SHORT(value))
		return value;
	size = VARSIZE_SHORT(value) - VARHDRSZ_SHORT;
	memcpy(buffer->bytes + VARHDRSZ, VARDATA_SHORT(value), size);
	SET_VARSIZE(buffer, VARHDRSZ + size);
	return (const struct varlena *) buffer;
}

/* A header, a type and count, and four ordinates. */
#define POINT_MAX_SIZE 48

/* Prepares a finite point in the given storage; false for any other shape. */
static inline bool
datum_prepare_point(Datum datum, Prepared *point)
{
	const struct varlena *value = (struct varlena *) DatumGetPointer(datum);
	ShortBuffer buffer;
	Shape shape;

	if (!varlena_is_at_hand(value) || VARSIZE_ANY(value) > POINT_MAX_SIZE)
		return false;
	value = varlena_align(value, &buffer);
	return shape_peek(value, VARSIZE(value), &shape) &&
		   prepare_point(&shape, point);
}

extern Datum stored_shape_get_datum(StoredShape stored);
extern Datum shape_with_geodetic_flag(const Shape *shape, bool geodetic);

/* Raises an error for a shape that cannot be related. */
extern Prepared *prepare_or_raise(Host *host, const Shape *shape);

/* The SRIDs are tagged, so this also keeps the sphere from the plane. */
extern void check_same_srid(int32 srid_a, int32 srid_b);

/* The box of a shape that is unfit for relating. */
#define EVERYWHERE ((Box){-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX})

/* What an index or a join needs to know of a shape. */
typedef struct ShapeHeader
{
	int32 srid; /* tagged */

	/*
	 * Rounded as a stored box is.  EMPTY_BOX for an empty shape.  A shape that
	 * is seen to be unfit for relating gets EVERYWHERE, so that it
	 * reaches the engine and raises its error there.
	 */
	Box box;
} ShapeHeader;

extern Box box_as_stored(Box box);

/* Fetches only the header when its box will do.  Leaves nothing allocated. */
extern ShapeHeader datum_get_header(Datum datum);

#endif /* DE9IM_DATUM_H */
