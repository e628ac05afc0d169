/*
 * search_box.h
 *	  The boxes that an index is asked about, for a box filter and a distance.
 */
#ifndef DE9IM_SEARCH_BOX_H
#define DE9IM_SEARCH_BOX_H

#include "pg/type/search.h"

/* How the keys of an index stand to the boxes of its shapes. */
typedef enum KeyKind
{
	KEYS_COVER,
	KEYS_OMIT_BULGES, /* PostGIS's, where an arc's may be too small */
	KEYS_GEOCENTRIC	  /* PostGIS's, of geographies: they have three axes */
} KeyKind;

/*
 * PostGIS boxes an arc by its ends if its chord times the offset of its middle
 * point is below 5e-9.  Of up to 270 degrees, that omits at most this much.
 */
#define OMITTED_BULGE 1e-4

/* What is true of the key of each row that passes the filter with a shape. */
typedef enum SearchPart
{
	SEARCH_NEAR,   /* it meets this box */
	SEARCH_AROUND, /* if the shape covers the row, it lies in this box */
	SEARCH_LOWER,  /* if the row covers the shape, it meets both corners */
	SEARCH_UPPER,
	SEARCH_GEOCENTRIC, /* SEARCH_NEAR, for PostGIS's keys of a geography */
	SEARCH_PART_COUNT
} SearchPart;

extern const char *const search_part_names[SEARCH_PART_COUNT];

/* A box in the plane.  The window must not be empty. */
extern Box search_box(SearchWindow window, SearchPart part);

/* A shape or geometry whose stored box is this one, rounded outward. */
extern Datum box_get_shape(Box box);

/*
 * A geography whose stored box holds all within so many metres of these
 * longitudes and latitudes.
 */
extern Datum box_get_geography(Box degrees, double metres);

/* The operand of && that finds each row whose shape meets the window. */
extern Datum window_get_operand(Box window, KeyKind keys);

/*
 * Marks a call of de9im_index_search_box as the planner's.  The parser gives
 * this format only to built-in functions.
 */
#define PLANNER_CALL_FORMAT COERCE_SQL_SYNTAX

#endif /* DE9IM_SEARCH_BOX_H */
