/*
 * validity_fault.c
 *	  The words for each way of being invalid.
 */
#include "valid/validity_fault.h"

const char *
validity_fault_reason(ValidityFaultKind kind)
{
	static const char *const reasons[] = {
		[INVALID_NOT_FINITE] = "coordinate is not finite",
		[INVALID_ARC_TOO_LARGE] = "arc is too large for double precision",
		[INVALID_TOO_MANY_CHORDS] = "arcs take too many chords",
		[INVALID_LATITUDE] = "latitude is past 90 degrees",
		[INVALID_ANTIPODAL_EDGE] = "edge joins antipodes",
		[INVALID_FULL_TURN_EDGE] = "edge goes right round the globe",
		[INVALID_HALVING_RING] = "ring halves the sphere",
		[INVALID_PARTIAL_ARC] = "circular string ends within an arc",
		[INVALID_BROKEN_CURVE] = "pieces of a compound curve do not join",
		[INVALID_UNCLOSED_RING] = "ring is not closed",
		[INVALID_SHORT_LINE] = "line has too few distinct points",
		[INVALID_SHORT_RING] = "ring has too few distinct points",
		[INVALID_RING_CROSSES_ITSELF] = "ring crosses itself",
		[INVALID_RING_TOUCHES_ITSELF] = "ring touches itself",
		[INVALID_RING_RETRACES_ITSELF] = "ring runs back over itself",
		[INVALID_RINGS_CROSS] = "rings cross",
		[INVALID_RINGS_SHARE_EDGE] = "rings share an edge",
		[INVALID_HOLE_OUTSIDE_SHELL] = "hole is outside its shell",
		[INVALID_NESTED_HOLES] = "hole is inside another hole",
		[INVALID_NESTED_SHELLS] = "part is inside another part",
		[INVALID_DISCONNECTED_INTERIOR] = "holes cut the interior apart"};

	return reasons[kind];
}
