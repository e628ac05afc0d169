/*
 * former_faults.h
 *	  The faults that a rule has without this transaction's edits.
 */
#ifndef DE9IM_FORMER_FAULTS_H
#define DE9IM_FORMER_FAULTS_H

#include "saved/runs/fingerprint.h"

typedef struct FormerFaults FormerFaults;

/* Copies what it needs into the context.  Without a check, there are none. */
extern FormerFaults *former_faults_create(const Check *check,
										  FoundFaults *found,
										  MemoryContext context);

/* Whether a fault was there before, or lies within those that were. */
extern bool former_faults_cover(const FormerFaults *former,
								const pg_uuid_t *fingerprint,
								NullableDatum location, const Check *check);

#endif /* DE9IM_FORMER_FAULTS_H */
