/*
 * boxes.c
 *	  The operators that compare the boxes of two shapes.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "utils/lsyscache.h"

#include "pg/functions/catalog.h"
#include "pg/gist/boxes.h"

Oid
shape_meets_operator(Oid family, Oid type)
{
	const Oid meets =
		get_opfamily_member(family, type, type, RTOverlapStrategyNumber);

	return OidIsValid(meets) &&
				   function_has_code(get_opcode(meets), de9im_boxes_meet)
			   ? meets
			   : InvalidOid;
}

PG_FUNCTION_INFO_V1(de9im_boxes_meet);

Datum
de9im_boxes_meet(PG_FUNCTION_ARGS)
{
	const ShapeHeader a = datum_get_header(PG_GETARG_DATUM(0));
	const ShapeHeader b = datum_get_header(PG_GETARG_DATUM(1));

	PG_RETURN_BOOL(box_intersects(a.box, b.box));
}

PG_FUNCTION_INFO_V1(de9im_box_within);

Datum
de9im_box_within(PG_FUNCTION_ARGS)
{
	const ShapeHeader a = datum_get_header(PG_GETARG_DATUM(0));
	const ShapeHeader b = datum_get_header(PG_GETARG_DATUM(1));

	PG_RETURN_BOOL(!box_is_empty(a.box) && box_covers(b.box, a.box));
}
