/*
 * boxes.h
 *	  The operator that compares the boxes of two shapes.
 */
#ifndef DE9IM_BOXES_H
#define DE9IM_BOXES_H

#include "index/float_box.h"
#include "pg/type/datum.h"

extern PGDLLEXPORT Datum de9im_boxes_meet(PG_FUNCTION_ARGS);

#endif /* DE9IM_BOXES_H */
