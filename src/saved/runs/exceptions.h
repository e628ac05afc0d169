/*
 * exceptions.h
 *	  Reads a rule's exceptions, and keeps them in step with its faults.
 */
#ifndef DE9IM_EXCEPTIONS_H
#define DE9IM_EXCEPTIONS_H

#include "check/check.h"
#include "saved/runs/match.h"

/* The faults that a check has found and identified under a saved rule. */
typedef struct RuleFaults
{
	const RuleCatalog *catalog;
	const char *rule_name;
	const Check *check;
	FoundFaults *found;
	bool is_local; /* the check read only the rows near some edits */
} RuleFaults;

/*
 * The exceptions as known faults; after a local check, just those that can
 * match.  The snapshot may be InvalidSnapshot, for the usual one.  This may
 * read the layers: call it with the check's snapshot and identity.
 */
extern KnownFaults exceptions_read(const RuleFaults *faults,
								   Snapshot snapshot);

/* Mends those that came from another database, or from an earlier release. */
extern void exceptions_adopt(const RuleCatalog *catalog,
							 const char *rule_name);

/* Has each one describe the fault that it matched.  Store the faults first. */
extern void exceptions_follow(const RuleFaults *faults, KnownFaults *known,
							  KnownFault *const *matches);

/* Makes sure that the sequence gives no number that an exception has. */
extern void exceptions_reserve_numbers(const RuleCatalog *catalog);

/* For de9im_exceptions.place, from a row with location and is_bad_row. */
extern Argument place_of_stored_fault(const SPITupleTable *rows, uint64 row);

#endif /* DE9IM_EXCEPTIONS_H */
