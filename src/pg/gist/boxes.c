/*
 * boxes.c
 *	  The operator that compares the boxes of two shapes.
 */
#include "postgres.h"

#include "pg/type/datum.h"
#include "pg/gist/boxes.h"

PG_FUNCTION_INFO_V1(de9im_boxes_meet);

Datum
de9im_boxes_meet(PG_FUNCTION_ARGS)
{
	const ShapeHeader a = datum_get_header(PG_GETARG_DATUM(0));
	const ShapeHeader b = datum_get_header(PG_GETARG_DATUM(1));

	PG_RETURN_BOOL(box_intersects(a.box, b.box));
}
