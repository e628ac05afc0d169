/*
 * validation.h
 *	  The state that the stages of validate_shape share.
 */
#ifndef DE9IM_VALIDATION_H
#define DE9IM_VALIDATION_H

#include "locate/validate.h"

/* A place where a ring touches another of the same polygon. */
typedef struct Touch
{
	Vertex at;
	const Chain *ring;
} Touch;

typedef struct Stretch
{
	uint32_t member; /* members count from 1 */
	Vertex ends[2];
} Stretch;

typedef struct Validation
{
	Host *host;
	Prepared *shape;
	size_t limit;
	DefectList defects;
	ARRAY(uint32_t) tangled; /* members whose rings meet as they must not */
	ARRAY(Touch) touches;
	Stretch last_stretch;
} Validation;

static inline void
report_defect(Validation *validation, DefectKind kind, Vertex place)
{
	if (validation->defects.count < validation->limit)
		*ARRAY_PUSH(validation->host, validation->defects) =
			(Defect){kind, true, place};
}

/* A shorter ring is reported for that alone. */
static inline bool
is_proper_ring(const Chain *chain)
{
	return chain->winding != 0 && chain->segments > 2;
}

/* In nesting.c. */
extern void check_nesting(Validation *validation);

#endif /* DE9IM_VALIDATION_H */
