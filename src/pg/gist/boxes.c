/*
 * boxes.c
 *	  A linear order for boxes, and the operator that compares them.
 */
#include "postgres.h"

#include "pg/type/datum.h"
#include "pg/gist/boxes.h"

#define SIGN_BIT 0x80000000U

/* The position of the nearest float among all floats. */
static uint32
float_rank(double value)
{
	const float rounded = (float) value;
	uint32 bits;

	memcpy(&bits, &rounded, sizeof(bits));
	return (bits & SIGN_BIT) ? ~bits : bits | SIGN_BIT;
}

static uint64
curve_position(uint16 x, uint16 y)
{
	const Box grid = {0, 0, PG_UINT16_MAX, PG_UINT16_MAX};

	return hilbert_key(grid, box_of_vertex((Vertex){x, y}));
}

/*
 * The curve runs over the ranks of the floats, so it needs no extent, and an
 * outlier cannot crowd the other boxes into one cell.
 */
uint64
box_sort_key(Box box)
{
	uint32 x;
	uint32 y;

	if (box_is_empty(box))
		return 0;
	x = float_rank((box.xmin + box.xmax) / 2);
	y = float_rank((box.ymin + box.ymax) / 2);
	return curve_position(x >> 16, y >> 16) << 32 |
		   curve_position((uint16) x, (uint16) y);
}

PG_FUNCTION_INFO_V1(de9im_boxes_meet);

Datum
de9im_boxes_meet(PG_FUNCTION_ARGS)
{
	const ShapeHeader a = datum_get_header(PG_GETARG_DATUM(0));
	const ShapeHeader b = datum_get_header(PG_GETARG_DATUM(1));

	PG_RETURN_BOOL(box_intersects(a.box, b.box));
}
