/*
 * validate.h
 *	  Finds what makes a shape invalid under the OGC's rules, and where.
 */
#ifndef DE9IM_VALIDATE_H
#define DE9IM_VALIDATE_H

#include "engine/prepared.h"

typedef enum DefectKind
{
	DEFECT_UNSUPPORTED_TYPE,
	DEFECT_NOT_FINITE,
	DEFECT_UNCLOSED_RING,
	DEFECT_SHORT_LINE,
	DEFECT_SHORT_RING,
	DEFECT_RING_CROSSES_ITSELF,
	DEFECT_RING_TOUCHES_ITSELF,
	DEFECT_RING_RETRACES_ITSELF,
	DEFECT_RINGS_CROSS,
	DEFECT_RINGS_SHARE_EDGE,
	DEFECT_HOLE_OUTSIDE_SHELL,
	DEFECT_NESTED_HOLES,
	DEFECT_NESTED_SHELLS,
	DEFECT_DISCONNECTED_INTERIOR
} DefectKind;

typedef struct Defect
{
	DefectKind kind;
	bool has_place;
	Vertex place;
} Defect;

typedef ARRAY(Defect) DefectList;

/* A phrase in lower case, such as "ring is not closed". */
extern const char *defect_reason(DefectKind kind);

/*
 * Lists the shape's defects, and stops looking once it has found limit.  The
 * caller releases the items.  prepared is the shape's, or NULL to have it
 * prepared here.
 */
extern DefectList validate_shape(Host *host, const Shape *shape,
								 Prepared *prepared, size_t limit);

#endif /* DE9IM_VALIDATE_H */
