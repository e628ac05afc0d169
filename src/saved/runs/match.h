/*
 * match.h
 *	  Matches the faults that a check finds with those that are known.
 *
 * A run knows a rule's exceptions and its stored faults.  A commit knows the
 * exceptions, and the faults that the layers had before the transaction.
 */
#ifndef DE9IM_MATCH_H
#define DE9IM_MATCH_H

#include "utils/hsearch.h"

#include "saved/runs/found_faults.h"

typedef struct KnownFault
{
	int64 fault_id;
	bool is_accepted; /* it is in de9im_exceptions */
	bool is_stored;	  /* it is in de9im_faults, and is to be replaced */
	bool is_matched;
	bool is_outdated; /* it matches, though its stored fingerprint does not */
	bool has_place;
	struct KnownFault *next_at_place;
} KnownFault;

typedef struct KnownFaults
{
	HTAB *by_id; /* of KnownFault */
	HTAB *by_fingerprint;
	HTAB *by_place;
} KnownFaults;

extern KnownFaults known_faults_create(void);

/*
 * Adds a fault, or another fingerprint for one that is known.  A fingerprint
 * stays with the first fault that is given it.  With a place, which may be
 * NULL, the fault also matches one there that has other ids.
 */
extern KnownFault *known_faults_add(KnownFaults *known, int64 fault_id,
									const pg_uuid_t *fingerprint,
									const pg_uuid_t *place);

/*
 * Returns the known fault for each of these, or NULL, one for one.  Those with
 * the same fingerprint pair off first, and then those at the same place.
 */
extern KnownFault **known_faults_match(KnownFaults *known,
									   const FaultIdentity *faults,
									   size_t count);

/* One that is still unmatched, or NULL. */
extern KnownFault *known_fault_at(KnownFaults *known, const pg_uuid_t *place);

#endif /* DE9IM_MATCH_H */
