/*
 * measures.h
 *	  The SQL functions that measure what two shapes share.
 */
#ifndef DE9IM_MEASURES_H
#define DE9IM_MEASURES_H

#include "fmgr.h"

extern PGDLLEXPORT Datum de9im_shared_area(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum de9im_shared_length(PG_FUNCTION_ARGS);

#endif /* DE9IM_MEASURES_H */
