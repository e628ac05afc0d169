/*
 * search_box.c
 *	  The boxes that an index is asked about, for a box filter and a distance.
 *
 * An index must return every row that passes box_filter_passes, so each margin
 * here is somewhat wider than the filter's.
 */
#include "postgres.h"

#include "relate/condition.h"
#include "pg/type/arguments.h"
#include "pg/type/search.h"
#include "pg/gist/search_box.h"

/* The stored form of a box's diagonal; docs/formats.md lays it out. */
typedef struct Diagonal
{
	int32 length_word;
	uint8 srid[3];
	uint8 flags;
	float box[4];
	uint32 type;
	uint32 count;
	Box ends;
} Diagonal;

const char *const search_part_names[SEARCH_PART_COUNT] = {
	[SEARCH_NEAR] = "near",
	[SEARCH_AROUND] = "around",
	[SEARCH_LOWER] = "lower",
	[SEARCH_UPPER] = "upper"};

Datum
box_get_shape(Box box)
{
	Diagonal *diagonal = palloc(sizeof(Diagonal));
	const Box stored = box_as_stored(box);

	*diagonal = (Diagonal){.flags = SHAPE_FLAG_VERSION_2 | SHAPE_FLAG_BOX,
						   .box = {(float) stored.xmin, (float) stored.xmax,
								   (float) stored.ymin, (float) stored.ymax},
						   .type = SHAPE_LINESTRING,
						   .count = 2,
						   .ends = stored};
	SET_VARSIZE(diagonal, sizeof(Diagonal));
	return PointerGetDatum(diagonal);
}

Box
search_box(Box box, double distance, SearchPart part)
{
	const double margin = 1.01 * box_cover_margin(box, distance);

	switch (part)
	{
		case SEARCH_AROUND:
			return box_expand(box, margin);
		case SEARCH_LOWER:
			return box_expand(box_of_vertex((Vertex){box.xmin, box.ymin}),
							  margin);
		case SEARCH_UPPER:
			return box_expand(box_of_vertex((Vertex){box.xmax, box.ymax}),
							  margin);
		default:
			return box_expand(box, distance * (1 + 4 * DBL_EPSILON));
	}
}

static SearchPart
span_get_part(Span name)
{
	for (SearchPart part = 0; part < SEARCH_PART_COUNT; part++)
	{
		if (span_spells(name, search_part_names[part]))
			return part;
	}
	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg("invalid part \"%s\": expected near, around, lower or upper",
			   span_excerpt(name)));
}

PG_FUNCTION_INFO_V1(de9im_search_box);

/*
 * An invalid distance finds every row, so that the predicate raises its error
 * just when it would in a sequential scan.  NULL finds none.
 */
Datum
de9im_search_box(PG_FUNCTION_ARGS)
{
	const double distance = PG_GETARG_FLOAT8(1);
	const SearchPart part = span_get_part(text_span(PG_GETARG_TEXT_PP(2)));
	bool not_finite;
	Box box;

	if (!(distance >= 0 && isfinite(distance)))
		return box_get_shape(EVERYWHERE);
	box = search_get_header(PG_GETARG_DATUM(0), &not_finite).box;
	if (box_is_empty(box))
		PG_RETURN_NULL();
	return box_get_shape(search_box(box, distance, part));
}
