/*
 * operand.h
 *	  The quickest way from a joined row's shape to what the engine takes.
 */
#ifndef DE9IM_OPERAND_H
#define DE9IM_OPERAND_H

#include "pg/datum.h"

/* A header, a type and count, and four ordinates. */
#define POINT_MAX_SIZE 48

/* Prepares a finite point in the given storage; false for any other shape. */
static inline bool
operand_prepare_point(Datum datum, Prepared *point)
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

/* The view of a shape, which is fetched into the context if need be. */
static inline Shape
operand_open(Datum datum, MemoryContext context)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	const Shape shape = datum_get_shape(datum);

	MemoryContextSwitchTo(caller);
	return shape;
}

#endif /* DE9IM_OPERAND_H */
