/*
 * known_faults.h
 *	  Matches the faults that a check finds with those that have a number.
 */
#ifndef DE9IM_KNOWN_FAULTS_H
#define DE9IM_KNOWN_FAULTS_H

#include "utils/hsearch.h"

#include "saved/runs/fingerprint.h"

/* A fault of the last run, an exception, or both. */
typedef struct KnownFault
{
	int64 fault_id;
	bool is_stored; /* in de9im_faults */
	bool is_accepted;
	bool is_found; /* by this check */
} KnownFault;

typedef struct KnownFaults
{
	HTAB *by_id; /* of KnownFault */
	HTAB *by_fingerprint;
	bool has_version_1;
} KnownFaults;

extern KnownFaults known_faults_create(void);

extern void known_faults_add_exceptions(KnownFaults *known,
										const RuleCatalog *catalog,
										const char *rule_name);

/*
 * These two serve a local check, whose time must not grow with the rule's
 * exceptions.  The snapshot may be InvalidSnapshot, for the usual one.
 */
extern Version1Rows version_1_for_exceptions(const RuleCatalog *catalog,
											 Snapshot snapshot,
											 const char *rule_name);
extern void
known_faults_add_exceptions_for(KnownFaults *known, const RuleCatalog *catalog,
								Snapshot snapshot, const char *rule_name,
								const Fingerprints *prints, size_t count);

/* From a row with fault_id, fingerprint and fingerprint_version. */
extern KnownFault *known_faults_add_row(KnownFaults *known,
										const SPITupleTable *rows, uint64 row);

/* Gives a fault a second fingerprint, unless another fault has that one. */
extern void known_faults_add_alias(KnownFaults *known, KnownFault *fault,
								   const pg_uuid_t *print);

/* Returns NULL for a new fault.  A known fault is matched at most once. */
extern KnownFault *known_faults_match(const KnownFaults *known,
									  const Fingerprints *prints);

#endif /* DE9IM_KNOWN_FAULTS_H */
