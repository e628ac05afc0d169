/*
 * datum.h
 *	  From a de9im_shape (or geometry) datum to the plain C layers, and back.
 */
#ifndef DE9IM_DATUM_H
#define DE9IM_DATUM_H

#include "fmgr.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "engine/prepared.h"
#include "geometry/builder.h"

/* A host that allocates in a memory context, and polls for interrupts. */
typedef struct ContextHost
{
	Host host;
	MemoryContext context;
} ContextHost;

extern ContextHost context_host(MemoryContext context);

/* Detoasts into the current memory context if it must. */
extern Shape datum_get_shape(Datum datum);

/* The view of a value that is already detoasted and aligned. */
extern Shape varlena_get_shape(const struct varlena *value);

extern Datum stored_shape_get_datum(StoredShape stored);

/* Raises an error for a shape that cannot be related. */
extern Prepared *prepare_or_raise(Host *host, const Shape *shape);
extern void check_same_srid(int32 srid_a, int32 srid_b);

/* What an index or a join needs to know of a shape. */
typedef struct Outline
{
	int32 srid;

	/*
	 * Rounded as a stored box is.  EMPTY_BOX for an empty shape.  A shape that
	 * is seen to be unfit for relating gets the box of everything, so that it
	 * reaches the engine and raises its error there.
	 */
	Box box;
} Outline;

/* Fetches only the header when that has a box.  Leaves nothing allocated. */
extern Outline datum_get_outline(Datum datum);

#endif /* DE9IM_DATUM_H */
