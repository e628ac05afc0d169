/*
 * search_box.c
 *	  The boxes that an index is asked about, for a box filter and a distance.
 *
 * An index must return every row that passes box_filter_passes, so each margin
 * here is somewhat wider than the filter's.
 */
#include "postgres.h"

#include "access/genam.h"
#include "nodes/nodeFuncs.h"

#include "snap/condition.h"
#include "sphere/geocentric.h"
#include "pg/type/metres.h"
#include "pg/type/arguments.h"
#include "pg/gist/search_box.h"
#include "pg/gist/stored_srid.h"

#define NO_STORED_SRID (-1)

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

/* The stored form of a geodetic point, with a box that is not its own. */
typedef struct BoxedPoint
{
	int32 length_word;
	uint8 srid[3];
	uint8 flags;
	float box[6];
	uint32 type;
	uint32 count;
	Vertex place;
} BoxedPoint;

const char *const search_part_names[SEARCH_PART_COUNT] = {
	[SEARCH_NEAR] = "near",
	[SEARCH_AROUND] = "around",
	[SEARCH_LOWER] = "lower",
	[SEARCH_UPPER] = "upper",
	[SEARCH_GEOCENTRIC] = "geocentric"};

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

Datum
box_get_geography(Box degrees, double metres)
{
	BoxedPoint *point = palloc(sizeof(BoxedPoint));
	const GeocentricBox box = geocentric_box_around(degrees, metres);

	/* This covers both the rounding to floats and PostGIS's own errors. */
	const double margin = 2 * FLT_EPSILON;

	*point = (BoxedPoint){
		.srid = {0, SRID_WGS84 >> 8, SRID_WGS84 & 0xff},
		.flags = SHAPE_FLAG_VERSION_2 | SHAPE_FLAG_BOX | SHAPE_FLAG_GEODETIC,
		.box = {(float) (box.low.x - margin), (float) (box.high.x + margin),
				(float) (box.low.y - margin), (float) (box.high.y + margin),
				(float) (box.low.z - margin), (float) (box.high.z + margin)},
		.type = SHAPE_POINT,
		.count = 1,
		.place = {(degrees.xmin + degrees.xmax) / 2,
				  (degrees.ymin + degrees.ymax) / 2}};
	SET_VARSIZE(point, sizeof(BoxedPoint));
	return PointerGetDatum(point);
}

Datum
window_get_operand(Box window, KeyKind keys)
{
	if (keys == KEYS_GEOCENTRIC)
		return box_get_geography(window, 0);

	/* box_expand's margin would make a thin, endless window wide too. */
	if (keys == KEYS_OMIT_BULGES)
		window =
			(Box){window.xmin - OMITTED_BULGE, window.ymin - OMITTED_BULGE,
				  window.xmax + OMITTED_BULGE, window.ymax + OMITTED_BULGE};
	return box_get_shape(window);
}

Box
search_box(SearchWindow window, SearchPart part)
{
	const Box box = window.box;
	const double distance = window.distance;
	const double margin = 1.01 * box_cover_margin(box, distance);

	Assert(!box_is_empty(box) && distance >= 0 && part != SEARCH_GEOCENTRIC);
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
		errmsg(
			"invalid part \"%s\": expected near, around, lower, upper or geocentric",
			span_excerpt(name)));
}

/*
 * A search that must fail finds every row, so that the predicate raises its
 * error just when it would in a sequential scan.  NULL finds none.
 */
static Datum
make_search_box(FunctionCallInfo fcinfo, int32 stored_srid)
{
	double distance = PG_GETARG_FLOAT8(1);
	const SearchPart part = span_get_part(text_span(PG_GETARG_TEXT_PP(2)));
	bool not_finite;
	const ShapeHeader header =
		search_get_header(PG_GETARG_DATUM(0), &not_finite);
	const bool is_geodetic = srid_is_geodetic(header.srid);
	const bool has_wrong_srid =
		(stored_srid != NO_STORED_SRID && stored_srid != header.srid) ||
		(part == SEARCH_GEOCENTRIC && !is_geodetic);

	if (!(distance >= 0 && isfinite(distance)) ||
		(has_wrong_srid && !box_is_empty(header.box)) ||
		(not_finite && get_fn_expr_arg_stable(fcinfo->flinfo, 0)))
		return part == SEARCH_GEOCENTRIC ? box_get_geography(EVERYWHERE, 0)
										 : box_get_shape(EVERYWHERE);
	if (box_is_empty(header.box))
		PG_RETURN_NULL();
	distance = search_distance(header.srid, distance);
	if (part == SEARCH_GEOCENTRIC)
		return box_get_geography(header.box, distance);

	/* On the sphere, a box need not cover the box of what lies within. */
	if (is_geodetic && part == SEARCH_AROUND)
		return box_get_shape(EVERYWHERE);
	return box_get_shape(
		search_box(search_window(BOXES_MEET, header, distance),
				   is_geodetic ? SEARCH_NEAR : part));
}

PG_FUNCTION_INFO_V1(de9im_search_box);
Datum
de9im_search_box(PG_FUNCTION_ARGS)
{
	return make_search_box(fcinfo, NO_STORED_SRID);
}

/* Any other call could name an index that the user has no right to read. */
static int32
look_up_stored_srid(FunctionCallInfo fcinfo)
{
	const Node *call = fcinfo->flinfo->fn_expr;
	Relation index;
	int32 srid;

	if (!is_funcclause(call) ||
		((const FuncExpr *) call)->funcformat != PLANNER_CALL_FORMAT)
		return NO_STORED_SRID;
	index = index_open(PG_GETARG_OID(3), AccessShareLock);
	if (!index_stored_srid(index, PG_GETARG_INT32(4) - 1, &srid))
		srid = NO_STORED_SRID;
	index_close(index, NoLock);
	return srid;
}

PG_FUNCTION_INFO_V1(de9im_index_search_box);
Datum
de9im_index_search_box(PG_FUNCTION_ARGS)
{
	int32 *stored_srid = fcinfo->flinfo->fn_extra;

	if (stored_srid == NULL)
	{
		stored_srid =
			MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(int32));
		*stored_srid = look_up_stored_srid(fcinfo);
		fcinfo->flinfo->fn_extra = stored_srid;
	}
	return make_search_box(fcinfo, *stored_srid);
}
