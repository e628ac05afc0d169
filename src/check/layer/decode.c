/*
 * decode.c
 *	  Reads the value of a geometry column, whatever its type, without raising.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "utils/builtins.h"

#include "metric/metric.h"
#include "pg/type/datum.h"
#include "pg/type/input.h"
#include "check/layer/decode.h"
#include "check/layer/box_set.h"

static bool
read_value(Encoding encoding, struct varlena *value, Datum *shape,
		   InputError *error)
{
	switch (encoding)
	{
		case ENCODING_TEXT:
			return input_text(text_to_cstring(value), shape, error);
		case ENCODING_BYTES:
			return input_wkb(VARDATA(value), VARSIZE(value) - VARHDRSZ, shape,
							 error);
		case ENCODING_JSONB:
			return input_geojson((Jsonb *) value, shape, error);
		default:
			*shape = PointerGetDatum(value);
			return true;
	}
}

DecodedShape
decode_shape(Encoding encoding, NullableDatum geometry)
{
	DecodedShape decoded = {0};
	InputError error;
	Datum shape;

	if (geometry.isnull)
		return decoded;
	if (!read_value(encoding, PG_DETOAST_DATUM(geometry.value), &shape,
					&error))
		decoded.problem = error.message;
	else if (shape_open(DatumGetPointer(shape),
						VARSIZE(DatumGetPointer(shape)), &decoded.shape))
		decoded.value = (struct varlena *) DatumGetPointer(shape);
	else
		decoded.problem = "stored shape is corrupt, or of an unknown type";
	return decoded;
}

Box
box_of_shape(const Shape *shape)
{
	ContextHost memory = context_host(CurrentMemoryContext);
	ShapeError fault;
	Box box;

	return metric_of_shape(shape)->compute_box(&memory.host, shape, &box,
											   &fault)
			   ? box
			   : EMPTY_BOX;
}

Box
decoded_box(const DecodedShape *decoded)
{
	const Box box =
		decoded->value != NULL ? box_of_shape(&decoded->shape) : EMPTY_BOX;

	return box_is_empty(box) ? WHOLE_PLANE : box;
}

/* False if it has none, one that may omit a bulge, or one that is cut off. */
static bool
header_box(Datum value, Box *box)
{
	struct varlena *stored = (struct varlena *) DatumGetPointer(value);
	ShortBuffer buffer;
	const struct varlena *prefix =
		varlena_is_at_hand(stored)
			? varlena_align(stored, &buffer)
			: detoast_attr_slice(stored, 0, SHAPE_PREFIX_SIZE - VARHDRSZ);
	Shape shape;

	if (!shape_peek(prefix, VARSIZE(prefix), &shape) || shape.box == NULL ||
		shape.type >= SHAPE_COLLECTION)
		return false;
	*box = (Box){shape.box[0], shape.box[2], shape.box[1], shape.box[3]};
	return -FLT_MAX < box->xmin && box->xmax < FLT_MAX &&
		   -FLT_MAX < box->ymin && box->ymax < FLT_MAX;
}

Box
source_value_rough_box(Encoding encoding, NullableDatum geometry)
{
	DecodedShape decoded;
	Box box;

	if (encoding == ENCODING_SHAPE && !geometry.isnull &&
		header_box(geometry.value, &box))
		return box;
	decoded = decode_shape(encoding, geometry);
	return decoded_box(&decoded);
}
