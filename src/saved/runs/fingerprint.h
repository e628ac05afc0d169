/*
 * fingerprint.h
 *	  Recognises a fault from one run to the next.
 *
 * Exceptions hold fingerprints, so each recipe is part of the stored format.
 * To change it would reopen every accepted fault.
 */
#ifndef DE9IM_FINGERPRINT_H
#define DE9IM_FINGERPRINT_H

#include "utils/uuid.h"

#include "check/check.h"
#include "saved/runs/found_faults.h"

/*
 * Version 1, which release 1.0 wrote, hashes the ids and whole geometries of a
 * fault's rows and the vertices of its location.  Version 2 hashes the ids and
 * the location's corners, so that it needs no second scan of the layers, and
 * outlasts any edit that leaves the fault alone.  For a fault with no location
 * they are the same.
 */
typedef struct Fingerprints
{
	pg_uuid_t version_1; /* zeros unless it was asked for */
	pg_uuid_t version_2;
} Fingerprints;

/* Version 1 sums the rows that share an id, wherever in the layer they are. */
typedef enum Version1Rows
{
	VERSION_1_UNWANTED,
	VERSION_1_NEARBY_ROWS, /* enough if ids are unique */
	VERSION_1_ALL_ROWS
} Version1Rows;

typedef struct Fingerprinter Fingerprinter;

/* This may read the layers: call it with the check's snapshot and identity. */
extern Fingerprinter *fingerprinter_start(const Check *check,
										  FoundFaults *found,
										  Version1Rows version_1);
extern void fingerprinter_end(Fingerprinter *printer);

/*
 * Those of each fault in turn.  No fingerprint is given twice, even to faults
 * that are alike in every way, and none that has been reserved.
 */
extern Fingerprints *fingerprinter_take_all(Fingerprinter *printer,
											FoundFaults *found);
extern void fingerprinter_reserve(Fingerprinter *printer,
								  const pg_uuid_t *print);

/* Version 2, for the first of the faults that have these ids and location. */
extern pg_uuid_t fingerprint_location(Fingerprinter *printer, const char *id,
									  const char *other_id, Datum location);

#endif /* DE9IM_FINGERPRINT_H */
