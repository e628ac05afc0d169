/*
 * inspect.h
 *	  Tells sound rows from bad ones.
 */
#ifndef DE9IM_INSPECT_H
#define DE9IM_INSPECT_H

#include "qa/layer.h"

typedef enum FlawKind
{
	FLAW_NONE,
	FLAW_ABSENT,	 /* NULL or empty */
	FLAW_UNREADABLE, /* or a curve, or not finite */
	FLAW_SRID,
	FLAW_INVALID
} FlawKind;

typedef struct Flaw
{
	FlawKind kind;
	const char *complaint; /* follows the row's name */
	StoredShape location;
} Flaw;

/* Also sets the row's box and dimension.  The SRID is the layer's. */
extern Flaw inspect_row(Layer *layer, Row *row, int32 srid);

#endif /* DE9IM_INSPECT_H */
