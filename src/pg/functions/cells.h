/*
 * cells.h
 *	  The function of cells.c that the planner has to know again.
 */
#ifndef DE9IM_CELLS_H
#define DE9IM_CELLS_H

#include "fmgr.h"

extern PGDLLEXPORT Datum de9im_locate(PG_FUNCTION_ARGS);

#endif /* DE9IM_CELLS_H */
