/*
 * box_datum.h
 *	  Boxes as values of PostgreSQL's type box.
 */
#ifndef DE9IM_BOX_DATUM_H
#define DE9IM_BOX_DATUM_H

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/geo_decls.h"

#include "geometry/box.h"

static inline Datum
box_to_datum(Box box)
{
	BOX *value = palloc(sizeof(BOX));

	*value = (BOX){.low = {box.xmin, box.ymin}, .high = {box.xmax, box.ymax}};
	return BoxPGetDatum(value);
}

/* EMPTY_BOX for a null. */
static inline Box
box_from_datum(NullableDatum datum)
{
	const BOX *value = DatumGetBoxP(datum.value);

	return datum.isnull ? EMPTY_BOX
						: (Box){value->low.x, value->low.y, value->high.x,
								value->high.y};
}

static inline Datum
boxes_to_datum(const Box *boxes, size_t count)
{
	ArrayBuildState *array =
		initArrayResult(BOXOID, CurrentMemoryContext, true);

	for (size_t i = 0; i < count; i++)
		accumArrayResult(array, box_to_datum(boxes[i]), false, BOXOID,
						 CurrentMemoryContext);
	return makeArrayResult(array, CurrentMemoryContext);
}

#endif /* DE9IM_BOX_DATUM_H */
