/*
 * validity_fault.h
 *	  The ways in which a shape can be invalid under the OGC's rules.
 */
#ifndef DE9IM_VALIDITY_FAULT_H
#define DE9IM_VALIDITY_FAULT_H

#include "geometry/box.h"
#include "geometry/host.h"

typedef enum ValidityFaultKind
{
	INVALID_NOT_FINITE,
	INVALID_ARC_TOO_LARGE,
	INVALID_TOO_MANY_CHORDS,
	INVALID_LATITUDE,
	INVALID_ANTIPODAL_EDGE,
	INVALID_FULL_TURN_EDGE,
	INVALID_HALVING_RING,
	INVALID_PARTIAL_ARC,
	INVALID_BROKEN_CURVE,
	INVALID_UNCLOSED_RING,
	INVALID_SHORT_LINE,
	INVALID_SHORT_RING,
	INVALID_RING_CROSSES_ITSELF,
	INVALID_RING_TOUCHES_ITSELF,
	INVALID_RING_RETRACES_ITSELF,
	INVALID_RINGS_CROSS,
	INVALID_RINGS_SHARE_EDGE,
	INVALID_HOLE_OUTSIDE_SHELL,
	INVALID_NESTED_HOLES,
	INVALID_NESTED_SHELLS,
	INVALID_DISCONNECTED_INTERIOR
} ValidityFaultKind;

typedef struct ValidityFault
{
	ValidityFaultKind kind;
	bool has_place;
	Vertex place;
} ValidityFault;

typedef ARRAY(ValidityFault) ValidityFaultList;

/* A phrase in lower case, such as "ring is not closed". */
extern const char *validity_fault_reason(ValidityFaultKind kind);

#endif /* DE9IM_VALIDITY_FAULT_H */
