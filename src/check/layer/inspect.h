/*
 * inspect.h
 *	  Tells sound rows from bad ones, and mends those that are only invalid.
 */
#ifndef DE9IM_INSPECT_H
#define DE9IM_INSPECT_H

#include "check/layer/layer.h"

typedef enum RowFaultKind
{
	ROW_FAULT_NONE,
	ROW_FAULT_ABSENT,	  /* NULL or empty */
	ROW_FAULT_UNREADABLE, /* or not finite */
	ROW_FAULT_SRID,
	ROW_FAULT_INVALID
} RowFaultKind;

typedef struct RowFault
{
	RowFaultKind kind;
	const char *complaint; /* follows the row's name */
	StoredShape location;
	bool can_be_mended; /* it is only against the OGC's rules */
	bool may_be_loops;	/* the first defect is a ring that crosses itself */
} RowFault;

/* Also sets the row's box and dimension.  The SRID is the layer's. */
extern RowFault inspect_row(Layer *layer, Row *row, int32 srid);

/*
 * For a row that may_be_loops, before it is mended: finds the width of the
 * widest loop.  Returns false if the row has other defects.
 */
extern bool measure_loops(Layer *layer, Row *row, double *width);

/*
 * Has a row that can_be_mended stand for its de9im_make_valid, with the box
 * and the dimension of that.
 */
extern void mend_row(Layer *layer, Row *row);

#endif /* DE9IM_INSPECT_H */
