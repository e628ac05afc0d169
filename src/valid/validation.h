/*
 * validation.h
 *	  The state that the stages of validate_shape share.
 */
#ifndef DE9IM_VALIDATION_H
#define DE9IM_VALIDATION_H

#include "prepared/prepared.h"
#include "valid/validity_fault.h"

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
	ValidityFaultList faults;

	/* The members whose rings cross or overlap. */
	ARRAY(uint32_t) self_intersecting;
	ARRAY(Touch) touches;
	SharedEdge last_shared;
} Validation;

static inline void
report_fault(Validation *validation, ValidityFaultKind kind, Vertex place)
{
	if (validation->faults.count < validation->limit)
		*ARRAY_PUSH(validation->host, validation->faults) =
			(ValidityFault){kind, true, place};
}

/* A shorter ring is reported for that alone. */
static inline bool
is_proper_ring(const Chain *chain)
{
	return chain->winding != 0 && chain->segments > 2;
}

#endif /* DE9IM_VALIDATION_H */
