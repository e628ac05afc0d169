/*
 * row_fingerprint.h
 *	  A fingerprint of the ids and whole geometries of a fault's rows.
 *
 * It identifies a fault that has no location.  Release 1.0 used it for every
 * fault.  These functions read the layers, so call them with the check's
 * snapshot and identity.
 */
#ifndef DE9IM_ROW_FINGERPRINT_H
#define DE9IM_ROW_FINGERPRINT_H

#include "check/check.h"
#include "saved/runs/found_faults.h"

typedef struct RowDigests RowDigests;

typedef enum WantedRows
{
	ROWS_WITHOUT_LOCATION, /* those of the faults that have none */
	ROWS_OF_ALL_FAULTS,
	ROWS_AT_ALL_FAULTS /* the same if ids are unique, and found by an index */
} WantedRows;

extern RowDigests *row_digests_read(const Check *check, FoundFaults *found,
									WantedRows wanted);

/* That of the current fault, whose rows must have been wanted. */
extern pg_uuid_t row_fingerprint(const RowDigests *digests,
								 const FoundFaults *found);

/* A ctid changes with every update, and says nothing of the row. */
extern bool source_has_lasting_ids(const Source *source);

#endif /* DE9IM_ROW_FINGERPRINT_H */
