/*
 * search_box.h
 *	  The boxes that an index is asked about, for a box filter and a distance.
 */
#ifndef DE9IM_SEARCH_BOX_H
#define DE9IM_SEARCH_BOX_H

#include "fmgr.h"

#include "geometry/box.h"

/* What is true of the key of each row that passes the filter with a shape. */
typedef enum SearchPart
{
	SEARCH_NEAR,   /* it meets this box */
	SEARCH_AROUND, /* if the shape covers the row, it lies in this box */
	SEARCH_LOWER,  /* if the row covers the shape, it meets both corners */
	SEARCH_UPPER,
	SEARCH_PART_COUNT
} SearchPart;

extern const char *const search_part_names[SEARCH_PART_COUNT];

/* The shape's box must not be empty, and the distance must be valid. */
extern Box search_box(Box box, double distance, SearchPart part);

/* A shape or geometry whose stored box is this one, rounded outward. */
extern Datum box_get_shape(Box box);

extern PGDLLEXPORT Datum de9im_search_box(PG_FUNCTION_ARGS);

#endif /* DE9IM_SEARCH_BOX_H */
