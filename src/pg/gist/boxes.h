/*
 * boxes.h
 *	  The operators that compare the boxes of two shapes.
 */
#ifndef DE9IM_BOXES_H
#define DE9IM_BOXES_H

#include "index/float_box.h"
#include "pg/type/datum.h"

/* Besides PostgreSQL's for R-trees, which PostGIS's operators have. */
#define InteriorsMeetStrategyNumber 31
#define BoxWithinStrategyNumber 32

/* The operator &#& on that type, if the family has it; else InvalidOid. */
extern Oid shape_meets_operator(Oid family, Oid type);

extern PGDLLEXPORT Datum de9im_boxes_meet(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum de9im_gist_distance(PG_FUNCTION_ARGS);

#endif /* DE9IM_BOXES_H */
