/*
 * fingerprint.h
 *	  Recognises a fault from one check to the next.
 *
 * Exceptions hold these hashes, so each recipe is part of the stored format.
 * To change one would reopen every accepted fault.
 */
#ifndef DE9IM_FINGERPRINT_H
#define DE9IM_FINGERPRINT_H

#include "check/check.h"
#include "saved/runs/found_faults.h"

/*
 * Fills in found->identities.  No fingerprint is given twice, even to faults
 * that are alike in every way, and none of those in the reserved list.  This
 * may read the layers: call it with the check's snapshot and identity.
 */
extern void identify_faults(const Check *check, FoundFaults *found,
							const List *reserved);

/* The fingerprint of the first fault that has these ids and this location. */
extern pg_uuid_t location_fingerprint(const Check *check, const char *id,
									  const char *other_id, Datum location);

extern pg_uuid_t location_place(Datum location, bool is_bad_row);

#endif /* DE9IM_FINGERPRINT_H */
