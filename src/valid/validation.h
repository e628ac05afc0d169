/*
 * validation.h
 *	  The state that the stages of validate_shape share.
 */
#ifndef DE9IM_VALIDATION_H
#define DE9IM_VALIDATION_H

#include "valid/validate.h"

/* A place where a ring touches another of the same polygon. */
typedef struct Touch
{
	Vertex at;
	const Chain *ring;
} Touch;

typedef struct SharedEdge
{
	uint32_t member; /* members count from 1 */
	Vertex ends[2];
} SharedEdge;

typedef struct Validation
{
	Host *host;
	Prepared *shape;
	size_t limit;
	ValidityFaultList defects;
	ARRAY(uint32_t) tangled; /* members whose rings meet as they must not */
	ARRAY(Touch) touches;
	SharedEdge last_stretch;
} Validation;

static inline void
report_fault(Validation *validation, ValidityFaultKind kind, Vertex place)
{
	if (validation->defects.count < validation->limit)
		*ARRAY_PUSH(validation->host, validation->defects) =
			(ValidityFault){kind, true, place};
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
