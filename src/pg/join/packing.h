/*
 * packing.h
 *	  Orders held rows so that a tree over them has tight nodes.
 */
#ifndef DE9IM_PACKING_H
#define DE9IM_PACKING_H

#include "pg/join/table.h"

/* Moves the rows with empty boxes to the end, and counts the others. */
extern size_t pack_rows(HeldRow *rows, size_t count);

#endif /* DE9IM_PACKING_H */
