/*
 * inspect.h
 *	  Tells sound rows from bad ones.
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
} RowFault;

/* Also sets the row's box and dimension.  The SRID is the layer's. */
extern RowFault inspect_row(Layer *layer, Row *row, int32 srid);

#endif /* DE9IM_INSPECT_H */
